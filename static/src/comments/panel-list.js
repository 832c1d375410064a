/** @import { CommentController } from "./controller.js" */
/** @import { Item, Location } from "./types.js" */
import { find, numberAt } from "../dom/elements.js";
import { Composer } from "./composer.js";
import { gistOf, locationLabel, statesOf } from "./labels.js";
import { badges, clone, fill, setChildren } from "./templates.js";

const ENTRY_PIXELS = 76; // as in commenting.css
const SPARE_ENTRIES = 6;

/** The panel's list. Only the entries near the screen are in the page. */
export class PanelList {
  #track;
  #controller;
  /** @type {Item[]} */
  #items = [];
  /** @type {Map<number, HTMLElement>} by position */
  #entries = new Map();

  /**
   * @param {HTMLElement} root
   * @param {CommentController} controller
   */
  constructor(root, controller) {
    this.root = root;
    this.#track = find(root, "div");
    this.#controller = controller;
    this.#track.replaceChildren();
    root.addEventListener("scroll", () => this.#draw(false), { passive: true });
    new ResizeObserver(() => this.#draw(false)).observe(root);
    root.addEventListener("click", ({ target }) => {
      const entry = target instanceof Element && target.closest("[data-listed]");
      if (entry) void controller.show(this.#items[numberAt(entry, "listed")]);
    });
    root.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || !(event.target instanceof Element)) return;
      event.preventDefault();
      const aboveScreen = Math.ceil(root.scrollTop / ENTRY_PIXELS) - 1;
      const from = event.target === root ? aboveScreen : numberAt(event.target, "listed");
      this.#entries.get(from + step)?.focus();
    });
  }

  /** @param {Item[]} items */
  show(items) {
    this.#items = items;
    this.#track.style.height = `${items.length * ENTRY_PIXELS}px`;
    this.#track.dataset.empty = this.#controller.cache.complete ? "No comments here." : "Reading…";
    this.#draw(true);
  }

  /** @param {boolean} itemsChanged */
  #draw(itemsChanged) {
    const { scrollTop, clientHeight } = this.root;
    const from = Math.max(0, Math.floor(scrollTop / ENTRY_PIXELS) - SPARE_ENTRIES);
    const to = Math.min(this.#items.length, Math.ceil((scrollTop + clientHeight) / ENTRY_PIXELS) + SPARE_ENTRIES);
    const old = this.#entries;
    this.#entries = new Map();
    for (let at = from; at < to; at++) {
      const entry = old.get(at) ?? clone("panel", "[data-listed]");
      entry.dataset.listed = String(at);
      entry.style.top = `${at * ENTRY_PIXELS}px`;
      if (itemsChanged || !old.has(at)) fillEntry(entry, this.#summaryOf(this.#items[at]));
      this.#entries.set(at, entry);
    }
    setChildren(this.#track, [...this.#entries.values()]);
  }

  /** @param {Item} item */
  #summaryOf(item) {
    if (item instanceof Composer) {
      return { location: item.unsent.place, gist: gistOf(item.unsent), author: "You", states: [unsentState(item)] };
    }
    const { comments } = item;
    const first = comments.find(({ deleted }) => !deleted) ?? comments[0];
    const unsent = this.#controller.composersIn(item).slice(0, 1).map(unsentState);
    const latest = comments.findLast(({ state }) => state !== "posted");
    return {
      location: item.place ?? item.origin,
      gist: gistOf(first) || (first.attachments?.[0]?.name ?? ""),
      author: first.author.name + (comments.length > 1 ? ` +${comments.length - 1}` : ""),
      states: [...unsent, ...statesOf(item), latest?.state ?? ""],
    };
  }
}

/** @param {Composer} composer */
const unsentState = ({ unsent }) => (unsent.key ? "unsaved" : "unfinished");

/**
 * @param {HTMLElement} entry
 * @param {{location: Location | null, gist: string, author: string, states: string[]}} summary
 */
function fillEntry(entry, { location, gist, author, states }) {
  fill(entry, "bdi", locationLabel(location, true));
  find(entry, ".gist").textContent = gist;
  fill(entry, "b", author);
  find(entry, ".by").replaceChildren(find(entry, "b"), ...badges(...states));
}
