/** @import { Desk } from "./controller.js" */
/** @import { Item } from "./types.js" */
import { element, numberAt, visible } from "../dom/elements.js";
import { badges, gistOf, setChildren, whereOf } from "./templates.js";
import { statesOf } from "./thread-view.js";

const ENTRY_PIXELS = 76; // as in commenting.css
const SPARE_ENTRIES = 6;

/** The panel's list. Only the entries near the screen are in the page. */
export class Index {
  root = element("div", { class: "comment-index", tabindex: 0, role: "group", "aria-label": "Threads" });
  #track = this.root.appendChild(element("div", {}));
  #desk;
  /** @type {Item[]} */
  #items = [];
  /** @type {Map<number, HTMLElement>} by position */
  #entries = new Map();

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
    this.root.addEventListener("scroll", () => this.#draw(false), { passive: true });
    new ResizeObserver(() => this.#draw(false)).observe(this.root);
    this.root.addEventListener("click", ({ target }) => {
      const entry = target instanceof Element && target.closest("[data-listed]");
      if (entry) void desk.show(this.#items[numberAt(entry, "listed")]);
    });
    this.root.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const from = event.target === this.root
        ? Math.ceil(this.root.scrollTop / ENTRY_PIXELS) - 1
        : numberAt(/** @type {Element} */ (event.target), "listed");
      if (!step) return;
      event.preventDefault();
      this.#entries.get(from + step)?.focus();
    });
  }

  /** @param {Item[]} items */
  list(items) {
    this.#items = items;
    this.#track.style.height = `${items.length * ENTRY_PIXELS}px`;
    this.#track.dataset.empty = this.#desk.book.complete ? "No comments here." : "Reading…";
    this.#draw(true);
  }

  /** @param {boolean} anew */
  #draw(anew) {
    const { scrollTop, clientHeight } = this.root;
    const from = Math.max(0, Math.floor(scrollTop / ENTRY_PIXELS) - SPARE_ENTRIES);
    const to = Math.min(this.#items.length, Math.ceil((scrollTop + clientHeight) / ENTRY_PIXELS) + SPARE_ENTRIES);
    const old = this.#entries;
    this.#entries = new Map();
    for (let at = from; at < to; at++) {
      const entry = old.get(at) ?? element("button", { "data-listed": at });
      entry.style.top = `${at * ENTRY_PIXELS}px`;
      if (anew || !old.has(at)) entry.replaceChildren(...this.#describe(this.#items[at]));
      this.#entries.set(at, entry);
    }
    setChildren(this.#track, [...this.#entries.values()]);
  }

  /** @param {Item} item */
  #describe(item) {
    const unsaved = ("id" in item ? this.#desk.composersIn(item) : [item]).slice(0, 1).map((
      { writing },
    ) => (writing.key ? "unsaved" : "unfinished"));
    if (!("id" in item)) return lines(whereOf(item.writing.place, true), item.writing.body, "You", unsaved);
    const { comments, place, origin } = item;
    const first = comments.find(({ deleted }) => !deleted) ?? comments[0];
    const latest = comments.filter(({ state }) => state !== "posted").at(-1);
    const author = first.author.name + (comments.length > 1 ? ` +${comments.length - 1}` : "");
    return lines(whereOf(place ?? origin, true), first.body || (first.attachments?.[0]?.name ?? ""), author, [
      ...unsaved,
      ...statesOf(item),
      latest?.state ?? "",
    ]);
  }
}

/** @type {(where: string, body: string, author: string, states: string[]) => HTMLElement[]} */
const lines = (
  where,
  body,
  author,
  states,
) => [
  element("span", { class: "where" }, element("bdi", {}, ...visible(where))),
  element("span", { class: "gist" }, gistOf(body)),
  element("span", { class: "by" }, element("b", {}, ...visible(author)), ...badges(...states)),
];
