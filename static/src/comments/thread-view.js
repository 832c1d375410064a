/** @import { CommentController } from "./controller.js" */
/** @import { Attachment, Comment, QuotedLine, Thread } from "./types.js" */
import { element, find, visible } from "../dom/elements.js";
import { several } from "../dom/text.js";
import { localizeTimes } from "../dom/times.js";
import { gistOf, isUnforwarded, locationLabel, sizeLabel, statesOf } from "./labels.js";
import { badges, bindButtons, clone, fill, findButton, setChildren } from "./templates.js";

/** One thread. A part is drawn again only if it has changed, so that news takes neither the focus nor a selection. */
export class ThreadView {
  root = clone("thread");
  #controller;
  /** @type {Map<string, HTMLElement>} by what they were drawn from */
  #parts = new Map();
  /** @type {unknown[]} */
  #drawnFrom = [];

  /** @param {CommentController} controller */
  constructor(controller) {
    this.#controller = controller;
    this.root.tabIndex = -1;
  }

  /** @param {Thread} thread */
  draw(thread) {
    const { root } = this;
    const composers = this.#controller.composersIn(thread);
    const open = !thread.resolved || this.#controller.opened.has(thread.id) || composers.length > 0;
    const sources = [thread, open, ...composers];
    const before = this.#drawnFrom;
    if (sources.length === before.length && sources.every((source, i) => source === before[i])) return root;
    this.#drawnFrom = sources;
    root.id = `thread-${thread.id}`;
    root.dataset.thread = thread.id;
    root.dataset.side = thread.place?.side ?? "";
    root.toggleAttribute("data-resolved", thread.resolved);
    root.toggleAttribute("data-outdated", thread.outdated);

    const old = this.#parts;
    this.#parts = new Map();
    /** @type {(source: unknown, draw: () => HTMLElement) => HTMLElement} */
    const part = (source, draw) => {
      const key = JSON.stringify(source);
      const drawn = old.get(key) ?? draw();
      this.#parts.set(key, drawn);
      return drawn;
    };
    const { comments, place, outdated, quote } = thread;
    const parts = [part([statesOf(thread), place, open || comments], () => this.#header(thread, open))];
    if (open) {
      if (quote?.length && (outdated || !place || place.outside)) parts.push(part("quote", () => drawQuote(quote)));
      const editors = comments.map(({ id }) => composers.find(({ unsent }) => unsent.edits === id));
      for (const [i, comment] of comments.entries()) {
        parts.push(editors[i]?.form ?? part(comment, () => this.#comment(thread, comment)));
      }
      if (this.#controller.store.forward && comments.some(isUnforwarded)) {
        parts.push(part("unforwarded", () => clone("thread", "[data-unforwarded]")));
      }
      const replies = composers.filter((composer) => !editors.includes(composer));
      if (replies.length > 0) parts.push(...replies.map(({ form }) => form));
      else if (this.#controller.store.writable) parts.push(part([thread.resolved], () => this.#footer(thread)));
    }
    setChildren(root, parts);
    return root;
  }

  /**
   * @param {Thread} thread
   * @param {boolean} open
   */
  #header(thread, open) {
    const controller = this.#controller;
    const header = clone("thread", "header");
    const inCommit = thread.commit && (!thread.place || thread.outdated)
      ? `, from commit ${thread.commit.slice(0, 7)}`
      : "";
    fill(header, ".where", locationLabel(thread.place ?? thread.origin, !thread.place) + inCommit);
    find(header, ".where").after(...badges(...statesOf(thread)));
    if (open) {
      find(header, ".gist").remove();
    } else {
      find(header, ".gist").textContent = gistOf(thread.comments[0]);
      findButton(header, "toggle").textContent = `Show ${several(thread.comments.length, "comment")}`;
      findButton(header, "toggle").ariaExpanded = "false";
    }
    const toggle = () => {
      if (!controller.opened.delete(thread.id)) controller.opened.add(thread.id);
      controller.redraw();
      controller.returnFocus(thread.id);
    };
    bindButtons(header, { toggle: thread.resolved && toggle });
    return header;
  }

  /**
   * @param {Thread} thread
   * @param {Comment} comment
   */
  #comment(thread, comment) {
    const drawn = drawComment(comment);
    if (comment.deleted) return drawn;
    const controller = this.#controller;
    const { store } = controller;
    const { id, version, mine, body } = comment;
    const forward = (/** @type {"now" | "queue"} */ when) =>
      controller.showChange(thread.id, store.forward?.(id, when, version), "The comment was not forwarded");
    const edit = () => {
      const attachments = [...(comment.attachments ?? [])];
      void controller.compose({ thread: thread.id, edits: id, body, attachments });
    };
    const remove = () => controller.showChange(thread.id, store.remove(id), "The comment was not deleted");
    bindButtons(drawn, {
      "forward": () => forward("now"),
      "forward-queue": () => forward("queue"),
      "decline": () => controller.showChange(thread.id, store.decline?.(id, version), "The comment was not declined"),
      "edit": store.writable && mine && edit,
      "delete": store.writable && (mine || store.moderates) && remove,
    });
    findButton(drawn, "decline").toggleAttribute("disabled", comment.state === "declined");
    if (!store.writable || !store.forward || !isUnforwarded(comment)) find(drawn, ".actions form").remove();
    return drawn;
  }

  /** @param {Thread} thread */
  #footer(thread) {
    const controller = this.#controller;
    const { id, resolved } = thread;
    const toggle = () => {
      controller.opened.delete(id);
      const failure = `The thread was not ${resolved ? "reopened" : "resolved"}`;
      void controller.showChange(id, controller.store.resolve(id, !resolved), failure);
    };
    const footer = clone("thread", "footer");
    bindButtons(footer, {
      reply: () => controller.compose({ thread: id }),
      resolve: !resolved && toggle,
      reopen: resolved && toggle,
    });
    return footer;
  }
}

/** @param {QuotedLine[]} lines */
function drawQuote(lines) {
  const quote = clone("thread", ".quote");
  quote.replaceChildren(...lines.map(({ kind, text }) => {
    const line = clone("thread", "[data-quoted]");
    line.dataset.quoted = kind;
    const parts = text.replace(/\r$/, "").split(/(\t)/);
    line.replaceChildren(...parts.flatMap((part) => (part === "\t" ? part : visible(part))));
    return line;
  }));
  return quote;
}

/** @param {Comment} comment */
function drawComment({ id, author, html, body, state, attachments, created_at, edited_at, deleted }) {
  const drawn = clone("thread", deleted ? ".comment[data-deleted]" : ".comment");
  drawn.id = `comment-${id}`;
  drawn.dataset.author = author.kind;
  if (deleted) return drawn;

  fill(drawn, "header > b", author.name);
  find(drawn, "header > a").setAttribute("href", `#comment-${id}`);
  find(drawn, "time").setAttribute("datetime", created_at);
  fill(drawn, "time", created_at);
  localizeTimes(drawn);
  if (author.kind && author.kind !== "owner") fill(drawn, "[data-author-kind]", author.kind);
  else find(drawn, "[data-author-kind]").remove();
  if (!edited_at) find(drawn, "[data-edited]").remove();
  find(drawn, ".actions").before(...badges(state));
  find(drawn, ".attachments").replaceChildren(...(attachments ?? []).map(drawAttachment));

  const text = find(drawn, ".prose");
  if (html) text.innerHTML = html;
  else text.replaceWith(element("div", { class: "plain" }, body));
  return drawn;
}

/** @param {Attachment} attachment */
function drawAttachment({ name, size, url, image }) {
  const item = clone("thread", image ? "li[data-image]" : "li:not([data-image])");
  const link = find(item, "a");
  link.setAttribute("href", url);
  if (image) {
    link.title = name;
    Object.assign(find(item, "img"), { src: url, alt: name });
    return item;
  }
  link.setAttribute("download", name);
  fill(item, "a", name);
  fill(item, "small", sizeLabel(size));
  if (!url) link.replaceWith(element("span", {}, ...link.childNodes));
  return item;
}
