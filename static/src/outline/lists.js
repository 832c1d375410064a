// The two lists that can stand in for the file tree.

/** @import { ChangedSymbol, Entry, Group, Outline } from "./types.js" */
/** @import { Review } from "../viewer/review.js" */
import { element, visible } from "../dom/elements.js";
import { count } from "../dom/text.js";
import { permalink } from "../viewer/permalinks.js";
import { drawHeads, titleOf } from "./symbols.js";

/** @type {Record<string, [letter: string, status: string]>} */
const MARKS = {
  added: ["+", "added"],
  removed: ["−", "deleted"],
  signature: ["ƒ", "modified"],
  changed: ["~", "modified"],
  renamed: ["=", "renamed"],
  moved: ["→", "renamed"],
};

/**
 * @param {Review} review
 * @param {Outline} outline
 */
export function drawOrder(review, { order }) {
  return order.flatMap((group) => [
    drawTitle(group),
    ...group.files.map((entry) => {
      const reason = entry.reason ? [element("p", { class: "about" }, ...visible(entry.reason))] : [];
      return element("section", {}, drawEntry(review, entry), ...reason);
    }),
  ]);
}

/** @param {Group} group */
const drawTitle = ({ title, files }) =>
  element("h3", {}, ...visible(title), " ", element("span", {}, count(files.length)));

/**
 * @param {Review} review
 * @param {Pick<Entry, "file" | "path">} entry
 */
function drawEntry(review, { file, path }) {
  const slash = path.lastIndexOf("/");
  const folder = element("small", {}, ...visible(path.slice(0, Math.max(slash, 0))));
  const href = permalink(review.link, { index: file, path }, 0);
  return element("a", { class: "entry", href, title: path, "data-entry": file },
    element("span", { class: "name" }, ...visible(path.slice(slash + 1)), folder));
}

/**
 * The symbols whose titles hold some text, under their files.
 * @param {Review} review
 * @param {Outline} outline
 * @param {string} filter
 */
export function drawOutline(review, { symbols }, filter) {
  /** @type {HTMLElement[]} */
  const sections = [];
  let file = -1;
  for (const [index, symbol] of symbols.entries()) {
    if (!`${titleOf(symbol)} ${symbol.previous_name ?? ""}`.toLowerCase().includes(filter.toLowerCase())) continue;
    if (symbol.file !== file) sections.push(element("section", {}, drawEntry(review, symbol)));
    file = symbol.file;
    sections.at(-1)?.append(drawSymbol(review, symbol, index));
  }
  return sections;
}

/**
 * @param {Review} review
 * @param {ChangedSymbol} symbol
 * @param {number} index
 */
function drawSymbol(review, symbol, index) {
  const { change, file, path, offset, origin, attention, reason } = symbol;
  const [letter, status] = MARKS[change] ?? MARKS.changed;
  const link = element("a", {
    href: `${permalink(review.link, { index: file, path }, offset)}#line`,
    title: [`${titleOf(symbol)}: ${change}`, origin, reason].filter(Boolean).join(". "),
    "aria-expanded": "false",
  }, element("span", { class: `change ${status}`, role: "img", "aria-label": change }, letter),
    element("span", { class: "name" }, ...visible(titleOf(symbol)), element("small", {}, ...visible(origin))));
  if (attention === "stale_uses") link.append(element("small", { class: "differs" }, "check uses"));
  return element("div", { class: "symbol", "data-symbol": index }, link,
    ...(change === "signature" ? drawHeads(symbol) : []));
}
