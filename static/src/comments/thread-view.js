/** @import { Desk } from "./controller.js" */
/** @import { Comment, Thread } from "./types.js" */
import { element, several, visible } from "../dom/elements.js";
import { localizeTimes } from "../dom/times.js";
import { drawAttachments } from "./attachments.js";
import { badges, button, carefulButton, drawQuote, gistOf, setChildren, whereOf } from "./templates.js";

const QUIET = { class: "quiet" };

/** @param {Thread} thread */
export const statesOf = (
  { resolved, outdated, place, origin },
) => [resolved ? "resolved" : "", outdated ? "outdated" : !place && origin.path ? "elsewhere" : ""];

/**
 * The lines that a suggestion in this thread would replace, if one can.
 * @param {Thread} thread
 */
function replaceable({ origin, outdated, quote }) {
  const whole = quote?.length === origin.end_line - origin.line + 1;
  return origin.side === "after" && whole && !outdated
    ? quote?.map(({ text }) => text.replace(/\r$/, "")).join("\n")
    : undefined;
}

/** One thread. A part is drawn again only if it has changed, so that news takes neither the focus nor a selection. */
export class ThreadView {
  root = element("article", { class: "thread", tabindex: -1 });
  #desk;
  /** @type {Map<string, HTMLElement>} by what they were drawn from */
  #parts = new Map();
  /** @type {unknown[]} */
  #drawnFrom = [];

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
  }

  /** @param {Thread} thread */
  draw(thread) {
    const { root } = this;
    const composers = this.#desk.composersIn(thread);
    const open = !thread.resolved || this.#desk.opened.has(thread.id) || composers.length > 0;
    const sources = [thread, open, ...composers];
    if (sources.length === this.#drawnFrom.length && sources.every((source, i) => source === this.#drawnFrom[i])) {
      return root;
    }
    this.#drawnFrom = sources;
    Object.assign(root.dataset, { thread: thread.id, side: thread.place?.side ?? "" });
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
    const parts = [part([statesOf(thread), place, open, open || comments], () => this.#header(thread, open))];
    if (open) {
      if (quote?.length && (outdated || !place || place.outside)) parts.push(part("quote", () => drawQuote(quote)));
      const editors = comments.map(({ id }) => composers.find(({ writing }) => writing.edits === id));
      parts.push(
        ...comments.map((comment, i) => editors[i]?.form ?? part(comment, () => this.#comment(thread, comment))),
      );
      const replies = composers.filter((composer) => !editors.includes(composer));
      parts.push(...replies.map(({ form }) => form));
      if (replies.length === 0 && this.#desk.store.writable) {
        parts.push(part([thread.resolved], () => this.#footer(thread)));
      }
    }
    setChildren(root, parts);
    return root;
  }

  /**
   * @param {Thread} thread
   * @param {boolean} open
   */
  #header(thread, open) {
    const desk = this.#desk;
    const header = element("header", {},
      element("span", { class: "where" }, ...visible(whereOf(thread.place ?? thread.origin, !thread.place))),
      ...badges(...statesOf(thread)));
    if (!thread.resolved) return header;
    const toggle = () => {
      if (!desk.opened.delete(thread.id)) desk.opened.add(thread.id);
      desk.changed();
      desk.rest(thread.id);
    };
    if (!open) header.append(element("span", { class: "gist" }, gistOf(thread.comments[0].body)));
    header.append(
      element("span", { class: "actions" },
        button("toggle", open ? "Hide" : `Show ${several(thread.comments.length, "comment")}`, toggle, {
          ...QUIET,
          "aria-expanded": String(open),
        })),
    );
    return header;
  }

  /**
   * @param {Thread} thread
   * @param {Comment} comment
   */
  #comment(thread, comment) {
    const { id, author, html, body, created_at } = comment;
    const drawn = element("div", { class: "comment", id: `comment-${id}`, "data-author": author.kind });
    if (comment.deleted) {
      drawn.append(element("header", {}, "This comment was deleted."));
      return drawn;
    }
    const when = element("a", { href: `#comment-${id}` }, element("time", { datetime: created_at }, created_at));
    localizeTimes(when);
    const notes = [author.kind === "owner" ? "" : author.kind, comment.edited_at ? "edited" : ""].filter(Boolean).map((
      note,
    ) => element("span", {}, note));
    const actions = element("span", { class: "actions" },
      ...(this.#desk.store.writable ? this.#actions(thread, comment) : []));
    const text = element("div", { class: html ? "prose" : "plain" });
    if (html) text.innerHTML = html;
    else text.textContent = body;
    drawn.append(
      element("header", {}, element("b", {}, ...visible(author.name)), when, ...notes, ...badges(comment.state),
        actions),
      text,
      drawAttachments(comment.attachments ?? []),
    );
    return drawn;
  }

  /**
   * @param {Thread} thread
   * @param {Comment} comment
   */
  #actions(thread, { id, version, mine, state, body, attachments }) {
    const desk = this.#desk;
    const { store } = desk;
    const forward = () =>
      void desk.alter(thread.id, "The comment was not forwarded", () => store.forward?.(id, version));
    const edit = () =>
      void desk.write({
        thread: thread.id,
        edits: id,
        body,
        attachments: [...(attachments ?? [])],
        lines: replaceable(thread),
      });
    const remove = () => void desk.alter(thread.id, "The comment was not deleted", () => store.remove(id));
    return [
      ...(state === "held" && store.forward
        ? [button("forward", "Forward to the agent", forward, { class: "quiet forward" })]
        : []),
      ...(mine ? [button("edit", "Edit", edit, QUIET)] : []),
      ...(mine || store.moderates ? [carefulButton("delete", "Delete", remove, QUIET)] : []),
    ];
  }

  /** @param {Thread} thread */
  #footer(thread) {
    const desk = this.#desk;
    const { id, resolved } = thread;
    const footer = element("footer", {},
      button("reply", "Reply…", () => void desk.write({ thread: id, lines: replaceable(thread) }), {
        class: "button reply",
      }));
    const toggle = () => {
      desk.opened.delete(id);
      void desk.alter(id, `The thread was not ${resolved ? "reopened" : "resolved"}`,
        () => desk.store.resolve?.(id, !resolved));
    };
    if (desk.store.resolve) {
      footer.append(button(resolved ? "reopen" : "resolve", resolved ? "Reopen" : "Resolve", toggle));
    }
    return footer;
  }
}
