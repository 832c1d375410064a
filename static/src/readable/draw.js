// The markup of a readable form. An archive's may be a stranger's.

/** @import { Extent } from "../engine/types.js" */
import { onlyAllowed } from "../dom/allowed.js";
import { element, findAll, numberAt } from "../dom/elements.js";
import { permalink } from "../viewer/permalinks.js";

/** What internal/explain/readable writes. */
const TAGS = "div p code span ins del b blockquote details summary figure figcaption img";
const NUMBER = /^\d{1,9}$/;
const ATTRIBUTES = {
  class: /^(form|form-(label|title|gap)|note|note warning|rendered|images|word|part|cr|mark)$/,
  src: /^data:image\/(png|jpeg|gif|webp|svg\+xml);base64,/,
  alt: /^/,
  "data-kind": /^(added|deleted|changed|context)$/,
  "data-change": /^\w*$/,
  "data-side": /^\w+$/,
  "data-style": /^[\w ]+$/,
  "data-depth": NUMBER,
  "data-old": NUMBER,
  "data-new": NUMBER,
  "data-line": NUMBER,
  "data-span": /^\d+ \d+$/,
};

/**
 * @param {unknown} html
 * @param {Extent} file
 * @param {string} link the URL of the view
 */
export function drawForm(html, file, link) {
  if (typeof html !== "string") throw new Error("the review lacks its readable form");
  const form = onlyAllowed(html, TAGS, ATTRIBUTES).querySelector(".form");
  if (!form?.querySelector(".form-label")) throw new Error("its readable form is damaged");
  for (const row of findAll(form, "[data-line]")) {
    const href = permalink(link, file, numberAt(row, "line"));
    const label = row.dataset.new ? `Line ${row.dataset.new}` : `Deleted line ${row.dataset.old}`;
    row.prepend(element("a", { href, tabindex: -1, "aria-label": label }));
  }
  return form;
}

/**
 * Finds where something about a raw row stands in a file's form, and opens the fold around it. That is the row that
 * shows its line, or else the form's label. It gives nothing if the file is shown raw.
 * @param {Element} section
 * @param {number} offset
 */
export function spotInForm(section, offset) {
  const label = section.querySelector(".form-label");
  if (!(label instanceof HTMLElement)) return undefined;
  const row = findAll(section, `[data-line="${offset}"]`).at(-1) ?? findAll(section, "[data-span]").find((each) => {
    const [first, last] = String(each.dataset.span).split(" ").map(Number);
    return first <= offset && offset <= last;
  });
  row?.closest("details")?.setAttribute("open", "");
  return row ?? label;
}
