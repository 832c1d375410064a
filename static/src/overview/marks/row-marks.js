// Marks among the rows what rules and moves explain, and what is left to read for a reason.

/** @import { Excerpt, Extent, MarkedMove, OpenRun, Pattern, RowMarks } from "../../engine/types.js" */
/** @import { Review } from "../../viewer/review.js" */
/** @import { Viewer } from "../../viewer/viewer.js" */
/** @import { Analysis } from "../analysis.js" */
/** @import { ViewedRules } from "../viewed-rules.js" */
/** @import { Rows } from "./row-notes.js" */
import { element, find, findAll } from "../../dom/elements.js";
import { isInForm } from "../../readable/file-forms.js";
import { permalink } from "../../viewer/permalinks.js";
import { readExcerpt } from "../excerpt.js";
import { nameOf, placesOf } from "../parts.js";
import { Legend } from "./legend.js";
import { compareWithOtherEnd, noteHint, noteMove, noteReason } from "./row-notes.js";

/** These reasons need no note: a hint has its own, and the others say nothing about the line. */
const PLAIN_CODES = new Set(["hinted", "in_hinted_file", "example", "changed", "uncompared"]);

/** @typedef {RowMarks & {excerpts: Map<OpenRun, Excerpt>}} ComparedMarks It has both ends of each edit inside a move. */

/**
 * @param {Viewer} viewer
 * @param {Analysis} analysis
 * @param {ViewedRules} viewedRules
 */
export function markRows(viewer, analysis, viewedRules) {
  const scroller = viewer.viewport;
  const legend = new Legend();
  /** @type {WeakSet<Element>} */
  const marked = new WeakSet();

  /** @param {Element} part */
  function showTicks(part) {
    for (const row of findAll(part, "[data-patterns]")) {
      const indexes = String(row.dataset.patterns).split(" ").map(Number);
      row.toggleAttribute("data-ticked", indexes.every((index) => viewedRules.has(index)));
    }
    legend.explain(part);
  }

  /**
   * @param {HTMLElement} block
   * @param {Extent} file
   */
  async function mark(block, file) {
    const runs = adjacentRowsOf(block);
    const found = await Promise.all(runs.map((rows) => readMarks(viewer.review, analysis, file.index, rows)));
    if (!block.isConnected || !found.some(hasMarks)) return;
    viewer.keepPosition(() => found.forEach((marks, i) => draw(viewer.review, file, runs[i], marks)));
    showTicks(block);
    if (found.some(({ excerpts }) => excerpts.size > 0)) viewer.drawn.announce(block);
  }

  find(viewer.root, ".reader").append(legend.root);
  viewer.drawn.onBlock((block, file) => {
    if (marked.has(block) || isInForm(block.parentElement)) return;
    marked.add(block);
    mark(block, file).catch((error) => block.isConnected && viewer.fail(error));
  });
  viewedRules.addEventListener("change", () => showTicks(scroller));
}

/**
 * Side by side, a block can show two far parts of one edit, so each run of rows is asked for alone.
 * @param {HTMLElement} block
 */
function adjacentRowsOf(block) {
  /** @type {Rows} */
  const rows = findAll(block, "[data-kind][data-row], [data-line]").map((
    row,
  ) => [Number(row.dataset.line ?? row.dataset.row), row]);
  rows.sort(([a], [b]) => a - b);
  const starts = rows.flatMap(([offset], i) => (i === 0 || offset > rows[i - 1][0] + 1 ? i : []));
  return starts.map((start, i) => rows.slice(start, starts[i + 1]));
}

/**
 * @param {Review} review
 * @param {Analysis} analysis
 * @param {number} file
 * @param {Rows} rows
 * @returns {Promise<ComparedMarks>}
 */
async function readMarks(review, analysis, file, rows) {
  const marks = await analysis.call("marks", { file, offset: rows[0][0], end: rows[rows.length - 1][0] + 1 });
  const editedInMoves = new Set(marks.moves.flatMap(({ changed }) => changed));
  const compared = marks.open.filter((run) =>
    run.before && run.after && (run.code === "in_move" || editedInMoves.has(run.offset))
  );
  const excerpts = await Promise.all(compared.map((run) => readExcerpt(review, run)));
  return { ...marks, excerpts: new Map(compared.map((run, i) => [run, excerpts[i]])) };
}

/** @param {RowMarks} marks */
const hasMarks = ({ patterns, moves, hints, open }) => patterns.length + moves.length + hints.length + open.length > 0;

/** @type {(rows: Rows, span: {offset: number, rows: number}) => Rows} */
const within = (rows, { offset, rows: length }) => rows.filter(([at]) => offset <= at && at < offset + length);

/**
 * @param {Review} review
 * @param {Extent} file
 * @param {Rows} rows
 * @param {ComparedMarks} marks
 */
function draw(review, file, rows, { folds, open, patterns, moves, hints, excerpts }) {
  const examples = open.filter(({ code }) => code === "example");
  for (const run of [...folds, ...examples]) {
    markRules(review, file, within(rows, run), patterns.filter(({ index }) => run.patterns.includes(index)));
  }
  for (const move of moves) markMove(review, within(rows, move[move.side]), move);
  for (const hint of hints) noteHint(rows, hint);
  for (const run of open) {
    const own = within(rows, run);
    const { before, after } = run;
    const excerpt = excerpts.get(run);
    if (excerpt && before && after) compareWithOtherEnd(review, own, { ...run, before, after }, excerpt);
    if (PLAIN_CODES.has(run.code) || own.length === 0) continue;
    if (!excerpt) noteReason(own, run);
    for (const [, row] of own) row.dataset.open = run.code;
    if (run.pattern !== null) addTag(review, file, own[0], run.pattern, run.reason).classList.add("near");
  }
}

/**
 * @param {Review} review
 * @param {Extent} file
 * @param {Rows} rows
 * @param {Pattern[]} rules all that explain the rows, largest first
 */
function markRules(review, file, rows, rules) {
  const rarest = rules.at(-1);
  if (!rarest || rows.length === 0) return;
  for (const [, row] of rows) {
    row.dataset.inPattern = String(rarest.index);
    row.dataset.patterns = rules.map(({ index }) => index).join(" ");
  }
  addTag(review, file, rows[0], rarest.index, rules.map((rule) => `${nameOf(rule)}, ${placesOf(rule)}`).join("; "));
}

/**
 * @param {Review} review
 * @param {Extent} file
 * @param {Rows[number]} row
 * @param {number} pattern the one that it leads to
 * @param {string} label
 */
function addTag(review, file, [offset, row], pattern, label) {
  const href = `${permalink(review.link, file, offset)}&overview=pattern-${pattern}`;
  const link = element("a", { href, title: label, "aria-label": label, "data-to-pattern": pattern });
  return row.appendChild(element("span", { class: "tag" }, link));
}

/**
 * @param {Review} review
 * @param {Rows} rows those of this end
 * @param {MarkedMove} move
 */
function markMove(review, rows, move) {
  const kind = move.side === "from" ? "deleted" : "added";
  const own = rows.filter(([, row]) => row.dataset.kind === kind);
  const changed = new Set(move.changed);
  for (const [offset, row] of own) row.dataset.moved = changed.has(offset) ? "edited" : "same";
  noteMove(review, own, move);
}
