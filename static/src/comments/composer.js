/** @import { CommentController } from "./controller.js" */
/** @import { UnsentComment } from "./types.js" */
import { find, visible } from "../dom/elements.js";
import { messageOf } from "../dom/text.js";
import { AttachmentList } from "./attachments.js";
import { locationLabel } from "./labels.js";
import { randomID } from "./stored-items.js";
import { Unreachable } from "./stores.js";
import { fenceFor, replacedCode } from "./suggestion.js";
import { badges, bindButtons, clone, fill, findButton, setChildren } from "./templates.js";

export const OTHER_TURN = "another turn or revision";

const MAX_KIB = 64; // as in internal/model
const RETRY_MS = 3000;
const PAUSE_MS = 400; // in typing, after which the panel and the send bar follow

/** The form for one comment. It outlives the rows that it stands under, and tries again until the store has its text. */
export class Composer {
  form = clone("composer");
  /** Whether its text would outlast the page. */
  kept = true;
  #frame = clone("thread");
  #header = find(this.#frame, "header");
  #text = /** @type {HTMLTextAreaElement} */ (find(this.form, "textarea"));
  #problem = find(this.form, ".trouble");
  #controller;
  #attachments;
  #elsewhere;
  #saving = false;
  #suggesting = false;
  #retryTimer = 0;
  #pauseTimer = 0;

  /**
   * @param {UnsentComment} unsent
   * @param {CommentController} controller
   */
  constructor(unsent, controller) {
    this.unsent = unsent;
    this.#controller = controller;
    this.#elsewhere = controller.otherPlaceOf(unsent);
    /** Its rows in this view. */
    this.place = this.#elsewhere ? null : unsent.place;
    const { attach } = controller.store;
    this.#attachments = new AttachmentList(this.form, unsent, attach, (problem) => this.#changed(problem || undefined));
    this.#frame.removeAttribute("id");
    this.#frame.dataset.side = unsent.place?.side;
    fill(this.#header, ".where", this.#whereWords());
    this.#header.replaceChildren(find(this.#header, ".where"));
    this.#text.value = unsent.body;
    if (unsent.edits) findButton(this.form, "save").textContent = "Save";
    bindButtons(this.form, {
      suggest: () => this.#suggest(),
      cancel: () => this.#close(),
      discard: () => this.#close(),
      save: () => this.save(),
    });
    this.#text.addEventListener("input", () => {
      unsent.body = this.#text.value;
      this.#changed("");
    });
    this.form.addEventListener("keydown", (event) => this.#handleKey(event));
    this.updateControls();
  }

  /** The form under a heading of its own, for where no thread holds it. */
  drawAsThread() {
    setChildren(this.#frame, [this.#header, this.form]);
    return this.#frame;
  }

  /**
   * Takes what another tab has made of it.
   * @param {UnsentComment} unsent
   */
  take(unsent) {
    Object.assign(this.unsent, unsent);
    this.#text.value = unsent.body;
    this.#attachments.draw();
  }

  focus() {
    this.#text.focus({ preventScroll: true });
    this.form.scrollIntoView({ block: "nearest" });
  }

  get blank() {
    return !this.unsent.body.trim() && this.unsent.attachments.length === 0;
  }

  async save() {
    if (this.#saving || !this.#open) return;
    this.#saving = true;
    clearTimeout(this.#retryTimer);
    if (await this.#attachments.allUploaded()) await this.#submit();
    this.#saving = false;
  }

  #whereWords() {
    const { thread, place } = this.unsent;
    if (!thread) {
      return this.#elsewhere ? `${locationLabel(place, true)}, in ${this.#elsewhere}` : locationLabel(place, false);
    }
    return this.#elsewhere === OTHER_TURN ? `Its thread is in ${OTHER_TURN}` : "Its thread was deleted";
  }

  #keep() {
    const { id, body, attachments } = this.unsent;
    const empty = !body && attachments.length === 0;
    this.kept = this.#controller.store.unsent.set(id, empty ? undefined : this.unsent);
  }

  get #open() {
    return this.#controller.composers.includes(this);
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const saves = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (event.isComposing || !(saves || event.key === "Escape")) return;
    event.preventDefault();
    if (saves) void this.save();
    else if (this.blank) this.#close();
    else this.#controller.returnFocus();
  }

  async #submit() {
    const { store, cache } = this.#controller;
    const { body, attachments, edits } = this.unsent;
    if (this.blank) return this.#changed("Write something first.");
    if (new Blob([body]).size > MAX_KIB * 1024) {
      return this.#changed(`A comment holds at most ${MAX_KIB} KiB of text. Attach the rest as a file.`);
    }
    // Every tab has the same id, so the store takes it once. The text is fixed from here on, since the store may have
    // it though no answer came.
    this.unsent.key ||= this.unsent.id;
    this.#changed();
    try {
      let { thread } = this.unsent;
      if (edits) await store.edit(edits, body, attachments);
      else thread = (await store.add(this.unsent)).thread;
      await cache.read(thread).catch((error) => Promise.reject(new Unreachable(messageOf(error))));
      this.#close(thread);
    } catch (error) {
      if (this.#open) this.#fail(error);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    if (error instanceof Unreachable) {
      const advice = this.kept ? "It is kept in this browser" : "Keep this page open";
      this.#problem.replaceChildren(...badges("unsaved"), ` ${advice}: ${error.message}. Trying again…`);
      this.#retryTimer = window.setTimeout(() => void this.save(), RETRY_MS);
    } else {
      // Its key may be spent, so it goes on as a new comment.
      this.#controller.store.unsent.set(this.unsent.id, undefined);
      Object.assign(this.unsent, { id: randomID(), key: "" });
      this.#changed(`This comment was not saved: ${messageOf(error)}.`);
    }
    this.#controller.redraw();
  }

  /** @param {string} [problem] without one, the one that is shown stays */
  #changed(problem) {
    if (this.#open) this.#keep();
    if (problem !== undefined) this.#problem.replaceChildren(...visible(problem).filter(Boolean));
    this.updateControls();
    clearTimeout(this.#pauseTimer);
    this.#pauseTimer = window.setTimeout(() => this.#controller.redraw(), PAUSE_MS);
  }

  updateControls() {
    const wouldLoseText = !this.blank && !this.unsent.edits;
    this.#text.readOnly = Boolean(this.unsent.key);
    findButton(this.form, "suggest").hidden = !this.#replaceable;
    findButton(this.form, "cancel").hidden = wouldLoseText;
    findButton(this.form, "discard").hidden = !wouldLoseText;
  }

  /** The lines that a suggestion would replace, if one can. */
  get #replaceable() {
    const thread = this.#controller.cache.threads.get(this.unsent.thread);
    const place = thread ? thread.place : this.place;
    return place?.line && place.side === "after" && !thread?.outdated ? place : undefined;
  }

  async #suggest() {
    const place = this.#replaceable;
    if (!place || this.#suggesting) return;
    this.#suggesting = true;
    try {
      const code = await replacedCode(this.#controller.review.call, place);
      if (!this.unsent.key) this.#insertSuggestion(code);
    } catch (error) {
      this.#changed(`No change can be suggested here: ${messageOf(error)}.`);
    }
    this.#suggesting = false;
  }

  /** @param {string} lines */
  #insertSuggestion(lines) {
    const text = this.#text;
    const caret = text.selectionEnd;
    const fence = fenceFor(lines);
    const atLineStart = caret === 0 || text.value[caret - 1] === "\n";
    const opened = `${atLineStart ? "" : "\n"}${fence}suggestion\n${lines}`;
    text.setRangeText(`${opened}\n${fence}\n`, caret, caret);
    text.focus();
    text.setSelectionRange(caret + opened.length, caret + opened.length);
    text.dispatchEvent(new Event("input"));
  }

  /** @param {string} thread takes over the focus */
  #close(thread = this.unsent.thread) {
    clearTimeout(this.#retryTimer);
    this.#controller.close(this, thread);
  }
}
