/** @import { Extent } from "../engine/types.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { CommentController } from "./controller.js" */
/** @import { Item, Thread, ThreadPlace } from "./types.js" */
import { element, find, findAll, numberAt } from "../dom/elements.js";
import { count, several } from "../dom/text.js";
import { spotInForm } from "../readable/draw.js";
import { isFolded } from "../viewer/rows/row-window.js";
import { Composer } from "./composer.js";
import { cloneButton, setChildren } from "./templates.js";
import { addToGroup } from "./thread-cache.js";

const STEP_THREADS = 20; // under one row; more wait behind a button
const LEAD_ROWS = 4; // shown above a thread's first line
const RANGE_ROWS = 12; // and at most this many of its own

/** Shows threads among the rows: under their last line, or under their file's heading. */
export class InlineThreads {
  #viewer;
  #controller;
  /** @type {WeakMap<Element, HTMLElement>} by the row or heading that they follow */
  #groups = new WeakMap();
  /** @type {WeakSet<Element>} the sections that have shown any comment */
  #touched = new WeakSet();
  /** @type {Set<string>} threads that are shown however many stand before them */
  #revealed = new Set();

  /**
   * @param {Viewer} viewer
   * @param {CommentController} controller
   */
  constructor(viewer, controller) {
    this.#viewer = viewer;
    this.#controller = controller;
    viewer.drawn.onFile((section, file) => {
      find(section, ".heading").insertBefore(this.#fileControl(file), section.querySelector(".heading > .viewed"));
      this.#fill(section);
    });
    viewer.drawn.onBlock((block) => this.#fill(/** @type {HTMLElement} */ (block.parentElement)));
  }

  draw() {
    const drawn = findAll(this.#viewer.root, "[data-scroller] .file");
    const sections = drawn.filter((section) => this.#touched.has(section) || this.#itemsIn(section).length > 0);
    if (sections.length > 0) this.#viewer.keepPosition(() => sections.forEach((section) => this.#fill(section)));
  }

  /**
   * @param {Item} item
   * @param {ThreadPlace} place
   */
  async reveal(item, { file, line, offset, end_offset }) {
    if (!(item instanceof Composer)) this.#revealed.add(item.id);
    await this.#viewer.goTo({ file, offset: line ? Math.max(0, offset - LEAD_ROWS, end_offset - RANGE_ROWS) : 0 });
    this.draw();
  }

  /** @param {Extent} file */
  #fileControl({ index, path }) {
    if (!this.#controller.store.writable) return element("span", { class: "bubble" });
    const view = this.#viewer.root.dataset.view ?? "";
    const place = { view, path, file: index, side: "", line: 0, end_line: 0, offset: 0, end_offset: 0, outside: false };
    const button = cloneButton("comment-file", () => this.#controller.compose({ place }));
    button.ariaLabel = `Comment on ${path}`;
    return button;
  }

  /** @param {HTMLElement} section */
  #itemsIn(section) {
    const file = numberAt(section, "file");
    const composers = this.#controller.threadlessComposers().filter(({ place }) => place?.file === file);
    return [...this.#controller.cache.inFile(file), ...composers];
  }

  /** @param {HTMLElement} section */
  #fill(section) {
    const items = this.#itemsIn(section);
    if (items.length === 0 && !this.#touched.has(section)) return;
    this.#touched.add(section);
    showCount(section, this.#controller.cache.inFile(numberAt(section, "file")));
    const byRow = isFolded(section) ? [] : [...groupByRow(section, items)];
    const groups = byRow.map(([row, itemsOfRow]) => this.#drawGroup(row, itemsOfRow));
    for (const old of findAll(section, ".threads[data-near]")) if (!groups.includes(old)) old.remove();
    this.#controller.forgetRemovedElements();
  }

  /**
   * @param {Element} row
   * @param {Item[]} items
   */
  #drawGroup(row, items) {
    const near = items[0].place?.end_offset ?? 0;
    const group = this.#groups.get(row) ?? element("div", { class: "threads", "data-near": near });
    this.#groups.set(row, group);
    const waiting = items.slice(STEP_THREADS, -1).flatMap((
      item,
    ) => (item instanceof Composer || this.#revealed.has(item.id) ? [] : item));
    /** @type {Set<Item>} */
    const leftOut = new Set(waiting);
    const children = items.filter((item) => !leftOut.has(item)).map((item) => this.#controller.elementOf(item));
    if (waiting.length > 0) children.push(this.#moreButton(waiting));
    setChildren(group, children);
    if (!group.isConnected) row.after(group);
    return group;
  }

  /** @param {Thread[]} waiting */
  #moreButton(waiting) {
    const button = cloneButton("more", () => {
      for (const { id } of waiting.slice(0, STEP_THREADS)) this.#revealed.add(id);
      this.draw();
      this.#controller.returnFocus(waiting[0].id);
    });
    button.textContent = `Show more: ${several(waiting.length, "thread")} left`;
    return button;
  }
}

/**
 * @param {HTMLElement} section
 * @param {Thread[]} threads
 */
function showCount(section, threads) {
  const total = threads.reduce((sum, { comments }) => sum + comments.length, 0);
  const words = several(total, "comment");
  const bubble = section.querySelector(".heading > .bubble");
  if (bubble) bubble.textContent = total > 0 ? count(total) : "";
  if (bubble?.matches("button")) bubble.ariaLabel = `Comment on ${section.dataset.path}, which has ${words}`;
  section.querySelector("[data-folded-comments]")?.remove();
  if (total === 0) return;
  section.querySelector("[data-unfold]")?.before(element("b", { "data-folded-comments": "" }, `It has ${words}.`));
}

/**
 * Groups items by the row or heading that they follow, and marks their lines. Those without a drawn row are left out.
 * @param {HTMLElement} section
 * @param {Item[]} items
 */
function groupByRow(section, items) {
  const drawn = findAll(section, "[data-kind][data-row], [data-line]");
  const rows = new Map(drawn.map((row) => [Number(row.dataset.line ?? row.dataset.row), row]));
  const first = Math.min(...rows.keys());
  const last = Math.max(...rows.keys());
  const heading = numberAt(find(section, ".block"), "offset") === 0 ? find(section, ".heading") : undefined;
  for (const line of findAll(section, ".commented")) line.classList.remove("commented");
  /** @type {Map<Element, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const { side, line, end_line, offset, end_offset, outside } = /** @type {ThreadPlace} */ (item.place);
    const row = (line > 0 && spotInForm(section, end_offset)) || rows.get(end_offset);
    const expanded = row && outside ? section.querySelector(`[data-expanded][data-${side}="${end_line}"]`) : null;
    const above = line && section.dataset.rows !== "0" ? (expanded ?? row) : heading;
    if (above) addToGroup(groups, above.closest(".pair") ?? above, item);
    const settled = !(item instanceof Composer) && (item.resolved || item.outdated);
    if (!line || outside || settled) continue;
    for (let at = Math.max(offset, first); at <= Math.min(end_offset, last); at++) {
      const covered = rows.get(at);
      if (covered?.dataset.kind === "context" || covered?.dataset[side]) covered.classList.add("commented");
    }
  }
  return groups;
}
