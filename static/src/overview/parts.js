// Small pieces that the Overview and the rows share. views/overview.templ draws the same without scripts.

/** @import { Slice } from "../engine/operations.js" */
/** @import { AnalysisStatus, LineCounts, List, Pattern } from "../engine/types.js" */
/** @import { Review } from "../viewer/review.js" */
import { actionButton, element, failureNote, visible } from "../dom/elements.js";
import { count, messageOf, several } from "../dom/text.js";
import { permalink } from "../viewer/permalinks.js";

/** @type {[keyof LineCounts, string][]} */
export const SHARES = [
  ["unique", "Code changes"],
  ["patterns", "Formatting and rules"],
  ["moved", "Moved"],
  ["generated", "Generated"],
];

/** @param {LineCounts} lines */
export const sumOf = (lines) => SHARES.reduce((sum, [name]) => sum + lines[name], 0);

export const RULE_KINDS = { formatting: "Formatting", imports: "Import order", rename: "Rename", rewrite: "Rewrite" };

/**
 * What a rule replaces. Formatting and import order have no label beyond their kind.
 * @param {Pattern} pattern
 */
export const labelOf = ({ rule, label }) => (rule === "rename" || rule === "rewrite" ? label : "");

/** @param {Pattern} pattern */
export const nameOf = (pattern) => `${RULE_KINDS[pattern.rule]} ${labelOf(pattern)}`.trimEnd();

/** @param {Pattern} pattern */
export const placesOf = ({ uses, files }) => `${several(uses, "place")} in ${several(files, "file")}`;

/** @param {AnalysisStatus} status */
export function statusWords({ state, fraction, failure }) {
  if (state === "failed") return `The analysis failed: ${failure}.`;
  return state === "ready"
    ? "Reading the analysis…"
    : `The analysis is still running${fraction ? `: ${Math.floor(fraction * 100)}%` : "…"}`;
}

/**
 * @param {Review} review
 * @param {{file: number, path: string, offset: number | null, line?: number | null, outside?: boolean}} place a
 *   whole file without an offset. The line may lie outside the patch, beside that offset.
 */
export function placeLink(review, { file, path, offset, line, outside }, label = line ? `${path}:${line}` : path) {
  const unshown = outside && line ? line : undefined;
  const href = permalink(review.link, { index: file, path }, offset ?? 0, unshown) + (offset === null ? "" : "#line");
  const target = { "data-to-file": file, "data-to-row": offset ?? "", ...(unshown && { "data-to-line": unshown }) };
  return element("a", { class: "place", href, ...target }, ...visible(label));
}

/**
 * @param {LineCounts} lines
 * @param {number} whole the lines that would fill it
 */
export function drawBar(lines, whole) {
  const shares = SHARES.filter(([name]) => lines[name] > 0).map(([name, label]) => {
    const share = element("span", { "data-share": name, title: `${label}: ${several(lines[name], "line")}` });
    share.style.width = `${(100 * lines[name]) / whole}%`;
    return share;
  });
  return element("div", { class: "shares", "aria-hidden": "true" }, ...shares);
}

/**
 * @param {unknown} error
 * @param {() => void} retry
 */
export const retryNote = (error, retry) =>
  failureNote(`This could not be read: ${messageOf(error)}.`, actionButton("Try again", retry));

/**
 * A list of any length, of which one page is in the DOM.
 * @template Item
 */
export class PagedList {
  root;
  #items = element("ul", { class: "items" });
  #label = element("span", { role: "status" });
  #pager;
  #buttons;
  #size;
  #read;
  #draw;
  #from = 0;
  #total = 0;
  #turn = 0;

  /**
   * @param {string} name
   * @param {number} size
   * @param {(slice: Slice) => Promise<List<Item>>} read
   * @param {(item: Item) => Node[] | Promise<Node[]>} draw
   */
  constructor(name, size, read, draw) {
    this.#size = size;
    this.#read = read;
    this.#draw = draw;
    const targets = {
      First: () => 0,
      Previous: () => this.#from - size,
      Next: () => this.#from + size,
      Last: () => this.#total - 1,
    };
    this.#buttons = Object.entries(targets).map(([label, target]) =>
      actionButton(label, () => void this.#turnTo(target()))
    );
    this.#pager = element("div", { class: "pages", role: "group", "aria-label": `Pages of ${name}`, hidden: "" },
      this.#label, ...this.#buttons);
    this.root = element("div", {}, this.#items, this.#pager);
  }

  /** Shows the page that holds a position. */
  async show(position = 0) {
    const [turn, from] = [++this.#turn, position - (position % this.#size)];
    try {
      const { items, total } = await this.#read({ from, limit: this.#size });
      const drawn = await Promise.all(items.map(async (item) => element("li", {}, ...(await this.#draw(item)))));
      if (turn !== this.#turn) return;
      [this.#from, this.#total] = [from, total];
      this.#items.replaceChildren(...drawn);
      this.#pager.hidden = total <= this.#size;
      this.#label.textContent = `${count(from + 1)}–${count(from + items.length)} of ${count(total)}`;
      this.#buttons.forEach((
        button,
        i,
      ) => (button.ariaDisabled = (i < 2 ? from === 0 : from + items.length >= total) ? "true" : null));
    } catch (error) {
      if (turn === this.#turn) {
        this.#items.replaceChildren(element("li", {}, retryNote(error, () => void this.show(position))));
      }
    }
  }

  /** @param {number} position */
  async #turnTo(position) {
    await this.show(Math.max(0, Math.min(position, this.#total - 1)));
    this.#items.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
}

/**
 * Lets PagedList read a list that is at hand.
 * @template Item
 * @param {Item[]} items
 * @returns {(slice: Slice) => Promise<List<Item>>}
 */
export const slicesOf = (items) => async ({ from, limit }) => ({
  items: items.slice(from, from + limit),
  total: items.length,
});

/**
 * Content that is read only once it is opened.
 * @param {string} label
 * @param {() => {root: Element, show: () => unknown}} make
 */
export function disclosure(label, make) {
  const details = element("details", {}, element("summary", {}, label));
  details.addEventListener("toggle", () => {
    const pages = make();
    details.append(pages.root);
    pages.show();
  }, { once: true });
  return details;
}

/**
 * A part of the Overview, or nothing if it has no items.
 * @param {string} name
 * @param {string} title
 * @param {number} total
 * @param {string} about
 * @param {{root: Element, show: () => Promise<void>}} pages
 */
export async function section(name, title, total, about, pages) {
  if (total === 0) return [];
  await pages.show();
  const heading = element("h2", {}, title, " ", element("span", {}, count(total)));
  return [
    element("section", { "data-part": name }, element("header", {}, heading, element("p", { class: "about" }, about)),
      pages.root),
  ];
}
