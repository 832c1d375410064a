// Marks patterns, moves and hints among the rows.

/** @import { Surface } from "../types.js" */
/** @import { Analysis, Edit, MarkedMove, Marks } from "./analysis.js" */
/** @import { Ticks } from "./ticks.js" */
import { element, find, findAll, numberAt, onLink, several, visible } from "../dom.js";
import { permalink } from "../permalinks.js";
import { placeLink, timesOf } from "./parts.js";

/** @typedef {[offset: number, row: HTMLElement][]} Rows */

/**
 * @param {Surface} surface
 * @param {Analysis} analysis
 * @param {Ticks} ticks
 * @param {(pattern: number) => void} openPattern
 */
export function markRows(surface, analysis, ticks, openPattern) {
  const scroller = find(surface.root, "[data-scroller]");
  /** @type {WeakSet<Element>} */
  const marked = new WeakSet();
  /** @param {Element} within */
  const showTicks = (within) => findAll(within, "[data-in-pattern]").forEach((row) => row.toggleAttribute("data-ticked", ticks.has(numberAt(row, "in-pattern"))));

  /**
   * @param {HTMLElement} block
   * @param {number} file
   */
  async function mark(block, file) {
    /** @type {Rows} */
    const rows = findAll(block, "[data-kind][data-row], [data-line]").map((row) => [Number(row.dataset.line ?? row.dataset.row), row]);
    rows.sort(([a], [b]) => a - b);
    // Side by side, a block can show two far parts of one edit, so each run of rows is asked for alone.
    const starts = rows.flatMap(([offset], i) => (i === 0 || offset > rows[i - 1][0] + 1 ? i : []));
    const runs = starts.map((start, i) => rows.slice(start, starts[i + 1]));
    const found = await Promise.all(runs.map((run) => analysis.marks(file, run[0][0], run[run.length - 1][0] + 1)));
    if (!block.isConnected || !found.some(({ edits, moves, hints }) => moves.length + hints.length > 0 || edits.some(patternOf))) return;
    surface.hold(() => found.forEach((marks, i) => draw(surface, runs[i], marks)));
    showTicks(block);
  }

  surface.on("block", (block, { index }) => {
    if (marked.has(block)) return;
    marked.add(block);
    mark(block, index).catch((error) => block.isConnected && surface.fail(error));
  });
  ticks.addEventListener("change", () => showTicks(scroller));
  onLink(scroller, "[data-to-pattern]", (link) => openPattern(numberAt(link, "to-pattern")));
}

/** @param {Edit} edit */
const patternOf = ({ pattern, near }) => pattern !== null || near !== null;

/** @type {(rows: Rows, span: {offset: number, rows: number}) => Rows} */
const within = (rows, { offset, rows: length }) => rows.filter(([at]) => offset <= at && at < offset + length);

/**
 * @param {HTMLElement} row
 * @param {string} kind
 * @param {...(Node | string)} words
 */
function noteAbove(row, kind, ...words) {
  (row.closest(".pair") ?? row).before(element("p", { class: "row-note", "data-note": kind }, ...words));
}

/**
 * @param {Surface} surface
 * @param {Rows} rows
 * @param {Marks} marks
 */
function draw(surface, rows, { edits, patterns, moves, hints }) {
  for (const edit of edits.filter(patternOf)) {
    const [own, index] = [within(rows, edit).map(([, row]) => row), edit.pattern ?? edit.near ?? 0];
    const pattern = patterns.find((each) => each.index === index);
    const name = pattern ? `: ${pattern.label}, ${timesOf(pattern)}` : "";
    const label = (edit.pattern === null ? "Differs from a pattern" : "Pattern") + name;
    const href = `${permalink(surface.review.link, { index: edit.file, path: edit.path }, edit.offset)}&overview=pattern-${index}`;
    const link = element("a", { href, title: label, "aria-label": label, "data-to-pattern": index });
    own[0]?.append(element("span", { class: edit.pattern === null ? "tag near" : "tag" }, link));
    if (edit.pattern !== null) for (const row of own) row.dataset.inPattern = String(index);
  }
  for (const move of moves) drawMove(surface, within(rows, move[move.side]), move);
  for (const { offset, reason } of hints) {
    const row = rows.find(([at]) => at === offset)?.[1];
    if (row) noteAbove(row, "hint", element("b", {}, "Hint: "), ...visible(reason));
  }
}

/**
 * @param {Surface} surface
 * @param {Rows} rows those of this end
 * @param {MarkedMove} move
 */
function drawMove({ review }, rows, move) {
  const [here, there, kind] = move.side === "from" ? [move.from, move.to, "deleted"] : [move.to, move.from, "added"];
  const own = rows.filter(([, row]) => row.dataset.kind === kind);
  const changed = new Set(move.changed);
  for (const [offset, row] of own) row.dataset.moved = changed.has(offset) ? "edited" : "same";
  if (own.length === 0) return;
  const [offset, first] = own[0];
  // Where the start is folded, the first row that shows takes the link.
  if (offset !== here.offset && !first.closest(".block")?.previousElementSibling?.matches("[data-passed]")) return;
  const outcome = move.edited > 0 ? `, with ${several(move.edited, "line")} edited (✎)` : ", unchanged";
  noteAbove(first, "move", `${several(here.rows, "line")} moved ${move.side === "from" ? "to" : "here from"} `, placeLink(review, there), outcome);
}
