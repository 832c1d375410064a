/** @import { Surface } from "../viewer/types.js" */
/** @import { Desk } from "./controller.js" */
/** @import { Item, ThreadPlace } from "./types.js" */
import { count, element, find, findAll, numberAt, several } from "../dom/elements.js";
import { isFolded } from "../viewer/rows/row-window.js";
import { placeOfItem } from "./controller.js";
import { button, setChildren } from "./templates.js";

const STEP_THREADS = 20; // in one spot; more wait behind a button
const LEAD_ROWS = 4; // shown above a thread's first line
const RANGE_ROWS = 12; // and at most this many of its own

/** Shows threads among the rows: under their last line, or under their file's heading. */
export class Inline {
  #surface;
  #desk;
  /** @type {WeakMap<Element, HTMLElement>} by the row or heading that they follow */
  #holders = new WeakMap();
  /** @type {WeakSet<Element>} the sections that have shown any comment */
  #touched = new WeakSet();
  /** @type {Set<string>} threads that are shown however many stand before them */
  #wanted = new Set();

  /**
   * @param {Surface} surface
   * @param {Desk} desk
   */
  constructor(surface, desk) {
    this.#surface = surface;
    this.#desk = desk;
    surface.on("file", (section, { index, path }) => {
      const place = {
        view: surface.root.dataset.view ?? "",
        path,
        file: index,
        side: "",
        line: 0,
        end_line: 0,
        offset: 0,
        end_offset: 0,
        outside: false,
      };
      const attributes = { class: "quiet bubble", title: "Comment on this file", "aria-label": `Comment on ${path}` };
      const control = desk.store.writable
        ? button("comment-file", "", () => void desk.write({ place }), attributes)
        : element("span", { class: "bubble" });
      find(section, ".heading").insertBefore(control, section.querySelector(".heading > .viewed"));
      this.#fill(section);
    });
    surface.on("block", (block) => this.#fill(/** @type {HTMLElement} */ (block.parentElement)));
  }

  draw() {
    const sections = findAll(this.#surface.root, "[data-scroller] .file").filter((section) =>
      this.#touched.has(section) || this.#itemsIn(section).length > 0
    );
    if (sections.length > 0) this.#surface.hold(() => sections.forEach((section) => this.#fill(section)));
  }

  /**
   * @param {Item} item
   * @param {ThreadPlace} place
   */
  async bring(item, { file, line, offset, end_offset }) {
    if ("id" in item) this.#wanted.add(item.id);
    await this.#surface.goTo({ file, offset: line ? Math.max(0, offset - LEAD_ROWS, end_offset - RANGE_ROWS) : 0 });
    this.draw();
  }

  /**
   * @param {HTMLElement} section
   * @returns {Item[]}
   */
  #itemsIn(section) {
    const file = numberAt(section, "file");
    return [
      ...this.#desk.book.inFile(file),
      ...this.#desk.loose().filter(({ writing }) => writing.place?.file === file),
    ];
  }

  /** @param {HTMLElement} section */
  #fill(section) {
    const items = this.#itemsIn(section);
    if (items.length === 0 && !this.#touched.has(section)) return;
    this.#touched.add(section);
    this.#count(section);
    const holders = [...(isFolded(section) ? [] : spotsOf(section, items))].map(([spot, here]) =>
      this.#hold(spot, here)
    );
    for (const old of findAll(section, ".threads[data-near]")) if (!holders.includes(old)) old.remove();
    this.#desk.sweep();
  }

  /** @param {HTMLElement} section */
  #count(section) {
    const total = this.#desk.book.inFile(numberAt(section, "file")).reduce((sum, { comments }) => sum + comments.length,
      0);
    const bubble = section.querySelector(".heading > .bubble");
    bubble?.replaceChildren(...(total > 0 ? [count(total)] : []));
    if (bubble?.matches("button")) {
      bubble.ariaLabel = `Comment on ${section.dataset.path}, which has ${several(total, "comment")}`;
    }
    section.querySelector("[data-folded-comments]")?.remove();
    if (total > 0) {
      section.querySelector("[data-unfold]")?.before(
        element("b", { "data-folded-comments": "" }, `It has ${several(total, "comment")}.`),
      );
    }
  }

  /**
   * @param {Element} spot
   * @param {Item[]} items
   */
  #hold(spot, items) {
    const holder = this.#holders.get(spot)
      ?? element("div", { class: "threads", "data-near": placeOfItem(items[0])?.end_offset ?? 0 });
    this.#holders.set(spot, holder);
    const waiting = items.slice(STEP_THREADS, -1).flatMap((
      item,
    ) => ("id" in item && !this.#wanted.has(item.id) ? item : []));
    const showMore = () => {
      for (const { id } of waiting.slice(0, STEP_THREADS)) this.#wanted.add(id);
      this.draw();
      this.#desk.rest(waiting[0].id);
    };
    /** @type {Set<Item>} */
    const left = new Set(waiting);
    const drawn = items.filter((item) => !left.has(item)).map((item) => this.#desk.draw(item));
    setChildren(holder,
      waiting.length > 0
        ? [...drawn, button("more", `Show more: ${several(waiting.length, "thread")} left`, showMore)]
        : drawn);
    if (!holder.isConnected) spot.after(holder);
    return holder;
  }
}

/**
 * Groups items by the element that they follow, and marks their lines. Those whose row is not drawn are left out.
 * @param {HTMLElement} section
 * @param {Item[]} items
 */
function spotsOf(section, items) {
  const rows = new Map(
    findAll(section, "[data-kind][data-row], [data-line]").map((
      row,
    ) => [Number(row.dataset.line ?? row.dataset.row), row]),
  );
  const [first, last] = [Math.min(...rows.keys()), Math.max(...rows.keys())];
  const top = find(section, ".block");
  const start = numberAt(top, "offset") === 0 ? find(section, ".heading") : undefined;
  for (const line of findAll(section, ".commented")) line.classList.remove("commented");
  /** @type {Map<Element, Item[]>} */
  const spots = new Map();
  for (const item of items) {
    const { side, line, end_line, offset, end_offset, outside } = /** @type {ThreadPlace} */ (placeOfItem(item));
    const row = rows.get(end_offset);
    const expanded = row && outside ? section.querySelector(`[data-expanded][data-${side}="${end_line}"]`) : null;
    const spot = line && section.dataset.rows !== "0" ? (expanded ?? row) : start;
    const after = spot?.closest(".pair") ?? spot;
    if (after && !spots.get(after)?.push(item)) spots.set(after, [item]);
    if (!line || outside || ("id" in item && (item.resolved || item.outdated))) continue;
    for (let at = Math.max(offset, first); at <= Math.min(end_offset, last); at++) {
      const covered = rows.get(at);
      if (covered?.dataset.kind === "context" || covered?.dataset[side]) covered.classList.add("commented");
    }
  }
  return spots;
}
