import { element } from "../../dom/elements.js";

/** Each mark's name, the selector that finds it among the rows, and what it means. */
const MARKS = [
  ["rule", "[data-in-pattern]:not([data-ticked])", "Formatting or a rule"],
  ["ticked", "[data-ticked]", "Viewed rule"],
  ["near", ".tag.near", "Nearly a rule"],
  ["moved", '[data-moved="same"]', "Moved"],
  ["open", '[data-open], [data-moved="edited"]', "Look closely"],
];

/** Explains the marks that have been drawn so far. It stands below the rows, so that they hold still when it grows. */
export class Legend {
  root = element("ul", { class: "mark-legend", "aria-label": "What the marks mean", "data-legend": "", hidden: "" });
  #items = MARKS.map(([name, selector, words]) => ({
    selector,
    item: element("li", { "data-mark": name, hidden: "" }, words),
  }));

  constructor() {
    this.root.append(...this.#items.map(({ item }) => item));
  }

  /** @param {Element} rows */
  explain(rows) {
    for (const { selector, item } of this.#items) {
      if (!item.hidden || !rows.querySelector(selector)) continue;
      item.hidden = false;
      this.root.hidden = false;
    }
  }
}
