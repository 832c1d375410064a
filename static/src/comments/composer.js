/** @import { Desk } from "./controller.js" */
/** @import { Writing } from "./types.js" */
import { element, messageOf, visible } from "../dom/elements.js";
import { Tray } from "./attachments.js";
import { Unreachable } from "./stores.js";
import { badges, button, carefulButton, randomID, setChildren, whereOf } from "./templates.js";

const MAX_KIB = 64;
const RETRY_MS = 3000;
const PAUSE_MS = 400; // in typing, after which the panel and the send bar follow

/** The form for one comment. It outlives the rows that it stands under, and tries again until the store has its text. */
export class Composer {
  writing;
  form = element("form", { class: "composer" });
  /** What to show where no thread holds the form. */
  #card = element("article", { class: "thread" });
  #header;
  #desk;
  #text =
    /** @type {HTMLTextAreaElement} */ (element("textarea", {
      "aria-label": "Comment",
      placeholder: "Write in Markdown",
    }));
  #trouble = element("p", { class: "trouble", role: "alert" });
  #save = element("button", { class: "button primary", "data-action": "save", title: "Ctrl or Cmd, and Enter" });
  #cancel = button("cancel", "Cancel", () => this.#close());
  #discard = carefulButton("discard", "Discard", () => this.#close());
  #tray;
  #saving = false;
  #retry = 0;
  #pause = 0;

  /**
   * @param {Writing} writing
   * @param {Desk} desk
   */
  constructor(writing, desk) {
    this.writing = writing;
    this.#desk = desk;
    const { attach } = desk.store;
    this.#tray = attach && new Tray(writing, attach.bind(desk.store), (trouble) => this.#keep(trouble || undefined));
    this.#header = element("header", {},
      element("span", { class: "where" },
        ...visible(writing.thread ? "Its thread was deleted" : whereOf(writing.place, false))));
    const suggest = writing.lines === undefined
      ? []
      : [button("suggest", "Suggest a change", () => this.#suggest(), { class: "quiet" })];
    const footer = element("footer", {}, ...suggest, ...(this.#tray?.serve(this.form) ?? []),
      element("span", { class: "actions" }, this.#cancel, this.#discard, this.#save));
    this.form.append(this.#text, this.#tray?.list ?? "", this.#trouble, footer);
    this.#text.value = writing.body;
    this.#listen();
    this.#show();
  }

  /** The form under a heading of its own. */
  card() {
    this.#card.dataset.side = this.writing.place?.side;
    setChildren(this.#card, [this.#header, this.form]);
    return this.#card;
  }

  focus() {
    this.#text.focus({ preventScroll: true });
    this.form.scrollIntoView({ block: "nearest" });
  }

  get blank() {
    return !this.writing.body.trim() && this.writing.attachments.length === 0;
  }

  async save() {
    if (this.#saving) return;
    this.#saving = true;
    clearTimeout(this.#retry);
    if ((await this.#tray?.settled()) ?? true) await this.#submit();
    this.#saving = false;
  }

  #listen() {
    this.#text.addEventListener("input", () => {
      this.writing.body = this.#text.value;
      this.#keep("");
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.save();
    });
    this.form.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void this.save();
      else if (event.key !== "Escape") return;
      else if (this.blank) this.#close();
      else this.#desk.rest();
      event.preventDefault();
    });
  }

  async #submit() {
    const { writing } = this;
    const { store, book } = this.#desk;
    if (this.blank) return this.#keep("Write something first.");
    if (new Blob([writing.body]).size > MAX_KIB * 1024) {
      return this.#keep(`A comment holds at most ${MAX_KIB} KiB of text. Attach the rest as a file.`);
    }
    writing.key ||= randomID(); // the text is fixed from here on, since the store may have it though no answer came
    this.#keep();
    try {
      const { place, quote, body, attachments, edits, key } = writing;
      let { thread } = writing;
      if (edits) await store.edit(edits, body, attachments);
      else ({ thread } = await store.add({ place, quote, replyTo: thread, body, attachments }, key));
      await book.read(thread).catch((error) => Promise.reject(new Unreachable(messageOf(error))));
      this.#close(thread);
    } catch (error) {
      this.#fail(error);
    }
  }

  /** @param {unknown} error */
  #fail(error) {
    if (!this.#desk.composers.has(this)) return;
    if (error instanceof Unreachable) {
      const kept = this.#desk.unsent.keep(this.writing) ? "It is kept in this browser" : "Keep this page open";
      this.#trouble.replaceChildren(...badges("unsaved"), ` ${kept}: ${error.message}. Trying again…`);
      this.#retry = window.setTimeout(() => void this.save(), RETRY_MS);
    } else {
      this.writing.key = "";
      this.#keep(`This comment was not saved: ${messageOf(error)}.`);
    }
    this.#desk.changed();
  }

  /** @param {string} [trouble] */
  #keep(trouble) {
    if (this.#desk.composers.has(this)) this.#desk.unsent.keep(this.writing);
    if (trouble !== undefined) this.#trouble.replaceChildren(...visible(trouble).filter(Boolean));
    this.#show();
    clearTimeout(this.#pause);
    this.#pause = window.setTimeout(this.#desk.changed, PAUSE_MS);
  }

  #show() {
    const { key, edits } = this.writing;
    this.#text.readOnly = Boolean(key);
    this.#save.textContent = edits ? "Save" : "Save draft";
    this.#cancel.hidden = !this.blank && !edits;
    this.#discard.hidden = !this.#cancel.hidden;
  }

  #suggest() {
    const { lines = "", key } = this.writing;
    if (key) return;
    const text = this.#text;
    const fence = "`".repeat((lines.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
    const opening = `${/(^|\n)$/.test(text.value.slice(0, text.selectionEnd)) ? "" : "\n"}${fence}suggestion\n`;
    const start = text.selectionEnd + opening.length;
    text.setRangeText(`${opening}${lines}\n${fence}\n`, text.selectionEnd, text.selectionEnd);
    text.focus();
    text.setSelectionRange(start + lines.length, start + lines.length);
    text.dispatchEvent(new Event("input"));
  }

  /** @param {string} thread takes over the focus */
  #close(thread = this.writing.thread) {
    clearTimeout(this.#retry);
    this.#desk.close(this, thread);
  }
}
