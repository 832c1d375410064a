// The notes above rows: hints, moves, and why a row is left to read.

/** @import { Excerpt, Hint, MarkedMove, OpenRun, Run } from "../../engine/types.js" */
/** @import { Review } from "../../viewer/review.js" */
import { element, find, findAll, visible } from "../../dom/elements.js";
import { several } from "../../dom/text.js";
import { drawRows } from "../excerpt.js";
import { placeLink } from "../parts.js";

/** @typedef {[offset: number, row: HTMLElement][]} Rows */

const QUOTED_ROWS = 6;

/**
 * @param {HTMLElement} row
 * @param {string} kind
 * @param {...(Node | string)} words
 */
function noteAbove(row, kind, ...words) {
  const below = row.closest(".pair") ?? row;
  const note = element("p", { class: "row-note", "data-note": kind }, ...words);
  // Side by side, both halves of a row can have the same reason.
  if (!note.isEqualNode(below.previousElementSibling)) below.before(note);
  return note;
}

/**
 * @param {Rows} rows
 * @param {Hint} hint
 */
export function noteHint(rows, { rule, offset, reason }) {
  if (rule === "edited_move") return; // the row's own reason says so
  const row = rows.find(([at]) => at === offset)?.[1];
  if (row) noteAbove(row, "hint", element("b", {}, "Hint: "), ...visible(reason));
}

/**
 * @param {Review} review
 * @param {Rows} rows those of this end
 * @param {MarkedMove} move
 */
export function noteMove(review, rows, move) {
  if (rows.length === 0) return;
  const [here, there] = move.side === "from" ? [move.from, move.to] : [move.to, move.from];
  const [offset, first] = rows[0];
  // Where the start is folded, the first row that shows takes the link.
  if (offset !== here.offset && !first.closest(".block")?.previousElementSibling?.matches("[data-passed]")) return;
  const direction = move.side === "from" ? "to" : "here from";
  const outcome = move.edited > 0 ? `, with ${several(move.edited, "line")} edited` : "";
  noteAbove(first, "move", `${several(here.rows, "line")} moved ${direction} `, placeLink(review, there), outcome);
}

/**
 * @param {Rows} rows those of the run
 * @param {OpenRun} run
 */
export function noteReason(rows, { offset, before, after, reason }) {
  const followsItsOldSide = before && before.file === after?.file && before.offset + before.rows === offset;
  if (rows[0]?.[0] === offset && !followsItsOldSide) noteAbove(rows[0][1], "reason", ...visible(reason));
}

/**
 * Marks the words that differ from the other end of a move, and quotes that end.
 * @param {Review} review
 * @param {Rows} rows those of the run
 * @param {OpenRun & {before: Run, after: Run}} run
 * @param {Excerpt} excerpt
 */
export function compareWithOtherEnd(review, rows, run, excerpt) {
  if (rows.length === 0) return;
  const [offset, first] = rows[0];
  const [here, there] =
    /** @type {("before" | "after")[]} */ (first.dataset.kind === "deleted"
      ? ["before", "after"]
      : ["after", "before"]);
  const marked = drawRows(run[here].file, excerpt[here].html);
  for (const [at, row] of rows) {
    const code = marked.querySelector(`[data-row="${at}"] > code`);
    if (code) find(row, "code").replaceChildren(...code.childNodes);
  }
  if (offset !== run.offset) return;

  const note = noteAbove(first, "reason", ...visible(run.reason), there === "before" ? ". Before, at " : ". After, at ",
    placeLink(review, run[there]), ":");
  const quoted = findAll(drawRows(run[there].file, excerpt[there].html), "[data-kind] > code").slice(0, QUOTED_ROWS);
  for (const code of quoted) {
    for (const link of findAll(code, ".part")) link.replaceWith("…");
    code.dataset.quote = there;
  }
  note.append(...quoted);
  if (run[there].rows > quoted.length) note.append(`and ${several(run[there].rows - quoted.length, "more line")}`);
}
