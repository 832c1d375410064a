/** @import { Surface } from "../viewer/types.js" */
/** @import { Desk } from "./controller.js" */
/** @import { Item, Thread } from "./types.js" */
import { count, element, find } from "../dom/elements.js";
import { Index } from "./panel-list.js";
import { button, setChildren } from "./templates.js";

/** @type {[name: string, label: string, keeps: (thread: Thread) => boolean][]} */
const FILTERS = [
  ["all", "All", () => true],
  ["open", "Open", ({ resolved }) => !resolved],
  ["resolved", "Resolved", ({ resolved }) => resolved],
  ["outdated", "Outdated", ({ outdated }) => outdated],
];

/** Lists every thread beside the rows, and shows those that have no place among them. */
export class Panel {
  #surface;
  #desk;
  #root = element("aside", { class: "comment-panel", "aria-label": "Comments", "data-comment-panel": "", hidden: "" });
  #toggle = button("comments", "Comments", () => this.toggle(), {
    class: "button comments-toggle",
    "aria-expanded": "false",
    title: "All comments (l)",
  });
  #detail = element("div", { class: "threads" });
  #filters = FILTERS.map(([name], i) => button(`filter-${name}`, "", () => this.#setFilter(i), { class: "" }));
  #filter = 0;
  #index;
  /** @type {Item | undefined} */
  #shown;

  /**
   * @param {Surface} surface
   * @param {Desk} desk
   */
  constructor(surface, desk) {
    this.#surface = surface;
    this.#desk = desk;
    this.#index = new Index(desk);
    const write = desk.store.writable
      ? [button("comment-review", "Comment on the review", () => void desk.write({}))]
      : [];
    const close = button("close-comments", "×", () => this.toggle(), {
      class: "quiet",
      "aria-label": "Close the comments",
    });
    const filters = element("div", { class: "switch", role: "group", "aria-label": "Filter" }, ...this.#filters);
    this.#root.append(element("header", {}, element("h2", {}, "Comments"), ...write, close), this.#detail, filters,
      this.#index.root);
    this.#root.addEventListener("keydown",
      (event) => event.key === "Escape" && !event.defaultPrevented && this.toggle());
    find(surface.root, ".reader").after(this.#root);
    surface.tools.append(this.#toggle);
  }

  get open() {
    return !this.#root.hidden;
  }

  toggle() {
    this.#setOpen(!this.open);
    if (this.open) this.#index.root.focus();
    else this.#desk.rest();
  }

  /** Closes it where it lies over the rows. */
  uncover() {
    if (this.open && getComputedStyle(find(this.#surface.root, ".reader")).marginRight === "0px") this.#setOpen(false);
  }

  /** @param {Item} item one without a place */
  bring(item) {
    this.#shown = item;
    this.#setOpen(true);
  }

  draw() {
    const desk = this.#desk;
    const { threads } = desk.book;
    this.#toggle.replaceChildren(element("span", {}, "Comments"),
      ...(threads.size > 0 ? [element("b", {}, count(threads.size))] : []));
    if (!this.open) return;
    const kept = FILTERS.map(([, , keeps]) => [...threads.values()].filter(keeps));
    this.#filters.forEach((filter, i) =>
      Object.assign(filter, {
        textContent: `${FILTERS[i][1]} ${count(kept[i].length)}`,
        ariaPressed: String(i === this.#filter),
      })
    );
    const loose = desk.loose();
    this.#index.list([
      ...(FILTERS[this.#filter][0].match(/all|open/) ? loose : []),
      ...kept[this.#filter].sort(inReadingOrder),
    ]);
    const shown = this.#shown
      && ("id" in this.#shown ? threads.get(this.#shown.id) : loose.find((each) => each === this.#shown));
    setChildren(this.#detail, shown && !("id" in shown && shown.place) ? [desk.draw(shown)] : []);
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#root.hidden = !open;
    this.#toggle.ariaExpanded = String(open);
    this.#surface.root.classList.toggle("with-comments", open);
    this.#desk.changed();
  }

  /** @param {number} filter */
  #setFilter(filter) {
    this.#filter = filter;
    this.#index.root.scrollTop = 0;
    this.draw();
  }
}

/** @type {(a: Thread, b: Thread) => number} */
const inReadingOrder = ({ place: a }, { place: b }) =>
  (a?.file ?? -1) - (b?.file ?? -1) || (a?.end_offset ?? 0) - (b?.end_offset ?? 0);
