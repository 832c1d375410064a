// Turns rows into the subject of a comment.

/** @import { Chosen, Surface } from "../viewer/types.js" */
/** @import { Writing } from "./types.js" */
import { count, element, find, findAll, numberAt } from "../dom/elements.js";
import { restoreCharacters } from "../viewer/rows/copy.js";
import { extentOf } from "../viewer/rows/row-window.js";

const MAX_ROWS = 5000;
const READ_ROWS = 200;

/**
 * Reads the rows from the engine, since a long range is not all drawn.
 * @param {Surface} surface
 * @param {Chosen} chosen
 */
export async function subjectOfRows({ root, review }, { file, from, to }) {
  if (to - from >= MAX_ROWS) throw new Error(`choose at most ${count(MAX_ROWS)} lines, or comment on the file`);
  const rows = element("div", {});
  const { path, rows: total } = /** @type {{path: string, rows: number}} */ (await review.call("file", { file }));
  for (let offset = from; offset <= Math.min(to, total - 1);) {
    /** @type {{end: number, html: string}} */
    const { end, html } = await review.call("rows", {
      file,
      offset,
      limit: Math.min(to + 1 - offset, READ_ROWS),
      link: review.link,
      layout: "unified",
    });
    rows.insertAdjacentHTML("beforeend", html);
    offset = Math.max(end, offset + 1);
  }
  const lines = findAll(rows, "[data-before], [data-after]");
  if (lines.length === 0) throw new Error("choose a line of code");
  const side = sideOf(lines);
  return subjectOf(root, file, path, side, lines.filter((line) => line.dataset[side]));
}

/**
 * @param {Surface} surface
 * @param {HTMLElement} line one outside every hunk
 */
export function subjectOfExpanded({ root }, line) {
  const { index, path } = extentOf(line);
  const copy = /** @type {HTMLElement} */ (line.cloneNode(true));
  copy.dataset.row = String(numberAt(line, "near"));
  return subjectOf(root, index, path, line.dataset.after ? "after" : "before", [copy]);
}

/**
 * A range is about the new code, unless it is bounded by old lines or holds no others.
 * @param {HTMLElement[]} lines
 */
function sideOf(lines) {
  const kinds = lines.map((line) => line.dataset.kind);
  const deciding = kinds.includes("added") ? [kinds[0], kinds.at(-1)] : kinds;
  return deciding.includes("deleted") && !deciding.includes("added") ? "before" : "after";
}

/**
 * @param {HTMLElement} root
 * @param {number} file
 * @param {string} path
 * @param {string} side
 * @param {HTMLElement[]} lines copies, which it changes
 * @returns {Partial<Writing>}
 */
function subjectOf(root, file, path, side, lines) {
  const [first, last] = [lines[0], lines[lines.length - 1]];
  const [line, end_line] = [numberAt(first, side), numberAt(last, side)];
  // A suggestion made of less than the whole lines would drop code.
  const whole = lines.length === end_line - line + 1 && !lines.some((each) => each.querySelector(".part"));
  for (const each of lines) restoreCharacters(each);
  const quote = lines.map((each) => ({
    line: numberAt(each, side),
    kind: each.dataset.kind ?? "",
    text: find(each, "code").textContent ?? "",
  }));
  const [offset, end_offset, outside] = [
    numberAt(first, "row"),
    numberAt(last, "row"),
    first.hasAttribute("data-expanded"),
  ];
  return {
    place: { view: root.dataset.view ?? "", path, file, side, line, end_line, offset, end_offset, outside },
    quote,
    lines: side === "after" && whole ? quote.map(({ text }) => text).join("\n") : undefined,
  };
}
