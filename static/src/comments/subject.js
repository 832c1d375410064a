// Turns rows into the subject of a comment.

/** @import { Chosen } from "../viewer/types.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { UnsentComment } from "./types.js" */
import { element, findAll, numberAt } from "../dom/elements.js";
import { count } from "../dom/text.js";
import { extentOf, lineOf } from "../viewer/rows/row-window.js";

const MAX_ROWS = 5000;
const READ_ROWS = 200;

/**
 * Reads the rows from the engine, since a long range is not all drawn.
 * @param {Viewer} viewer
 * @param {Chosen} chosen
 */
export async function subjectOfRows({ root, review }, { file, from, to }) {
  if (to - from >= MAX_ROWS) throw new Error(`choose at most ${count(MAX_ROWS)} lines, or comment on the file`);
  const rows = element("div", {});
  const { path, rows: total } = await review.call("file", { file });
  for (let offset = from; offset <= Math.min(to, total - 1);) {
    const limit = Math.min(to + 1 - offset, READ_ROWS);
    const { end, html } = await review.call("rows", { file, offset, limit, link: review.link, layout: "unified" });
    rows.insertAdjacentHTML("beforeend", html);
    offset = Math.max(end, offset + 1);
  }
  const lines = findAll(rows, "[data-before], [data-after]");
  if (lines.length === 0) throw new Error("choose a line of code");
  const side = sideOf(lines);
  return subjectOf(root, file, path, side, lines.filter((line) => line.dataset[side]));
}

/**
 * @param {Viewer} viewer
 * @param {HTMLElement[]} lines drawn ones of one side, of which the first or the last is outside every hunk
 */
export function subjectOfExpanded({ root }, lines) {
  const { index, path } = extentOf(lines[0]);
  const copies = lines.map((line) => {
    const copy = /** @type {HTMLElement} */ (line.cloneNode(true));
    copy.dataset.row = String(lineOf(line).offset);
    return copy;
  });
  return subjectOf(root, index, path, lines[0].dataset.after ? "after" : "before", copies);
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
 * @param {HTMLElement[]} lines
 * @returns {Partial<UnsentComment>}
 */
function subjectOf(root, file, path, side, lines) {
  const [first, last] = [lines[0], lines[lines.length - 1]];
  const place = {
    view: root.dataset.view ?? "",
    path,
    file,
    side,
    line: numberAt(first, side),
    end_line: numberAt(last, side),
    offset: numberAt(first, "row"),
    end_offset: numberAt(last, "row"),
    outside: first.hasAttribute("data-expanded") || last.hasAttribute("data-expanded"),
  };
  return { place };
}
