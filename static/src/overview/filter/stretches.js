// Works out which rows of one file to fold. All offsets are unified rows.

/** @import { Span } from "../../viewer/types.js" */
/** @import { Analysis } from "../analysis.js" */
/** @import { Cause, LinesByCause } from "./fold-labels.js" */
import { causeOf } from "./fold-labels.js";

export const CONTEXT_ROWS = 3;

/**
 * @typedef {Span & {lines: number, cause: Cause}} FoldSpan
 * @typedef {Span & {deleted: number, added: number, folds: FoldSpan[]}} EditSpan
 * @typedef {{edits: EditSpan[], unchanged: Span[]}} Outline Unchanged has the context rows whose meaning changed.
 * @typedef {Span & {lines: LinesByCause}} Stretch
 */

/**
 * @param {Analysis} analysis
 * @param {number} file
 * @param {number} rows
 */
export async function outlineOf(analysis, file, rows) {
  /** @type {Outline} */
  const { edits, unchanged } = { edits: [], unchanged: [] };
  let foldedTo = 0;
  // What crosses the end of one answer comes again in the next.
  for (let at = 0; at < rows;) {
    const marks = await analysis.call("marks", { file, offset: at, end: rows });
    for (const edit of marks.edits) {
      if (edit.offset >= (edits.at(-1)?.to ?? 0)) {
        edits.push({ ...spanOf(edit), deleted: edit.deleted, added: edit.added, folds: [] });
      }
    }
    for (const fold of marks.folds) {
      if (fold.offset < foldedTo) continue;
      foldedTo = fold.offset + fold.rows;
      edits[firstPast(edits, fold.offset)]?.folds.push({
        ...spanOf(fold),
        lines: fold.lines,
        cause: causeOf(fold, marks.patterns),
      });
    }
    unchanged.push(...marks.open.filter((run) => run.unchanged).map(spanOf));
    at = Math.max(marks.end, at + 1);
  }
  return { edits, unchanged };
}

/** @param {{offset: number, rows: number}} run */
const spanOf = ({ offset, rows }) => ({ from: offset, to: offset + rows });

/**
 * The position of the first span that ends after an offset.
 * @param {Span[]} spans in order, and apart
 * @param {number} offset
 */
export function firstPast(spans, offset) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].to > offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** @type {(spans: Span[], span: Span) => boolean} */
const touches = (spans, { from, to }) => (spans[firstPast(spans, from)]?.from ?? Infinity) < to;

/** @param {Span[]} spans */
export function mergeSpans(spans) {
  /** @type {Span[]} */
  const result = [];
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else result.push({ from, to });
  }
  return result;
}

/**
 * Joins the folds between two things to read into one stretch, with the unchanged rows among them.
 * @param {Outline} outline
 * @param {number} rows
 * @param {Span[]} kept rows that must show
 * @param {boolean} split side by side, where half of a row cannot fold
 * @returns {{stretches: Stretch[], left: Span[], mixed: EditSpan[]}} Mixed has the edits that only fold in part, and
 *   are left whole here because they stand side by side.
 */
export function sift({ edits, unchanged }, rows, kept, split) {
  kept = mergeSpans(kept);
  const folded = [];
  const mixed = [];
  const left = [...unchanged];
  for (const edit of edits) {
    const paired = edit.deleted > 0 && edit.added > 0;
    let folds = edit.folds.filter((fold) => !touches(kept, fold));
    if (paired && folds.length < edit.folds.length) folds = []; // one side says little without the other
    const lines = folds.reduce((sum, fold) => sum + fold.lines, 0);
    if (lines > 0 && lines === edit.deleted + edit.added) {
      folded.push(...folds.map((fold) => ({ ...fold, from: edit.from, to: edit.to }))); // with any note on a line's end
    } else if (split && paired && lines > 0) {
      mixed.push(edit);
      left.push(edit);
    } else {
      folded.push(...folds);
      left.push(...without(edit, folds));
    }
  }
  const shown = mergeSpans([...left, ...kept]);
  /** @type {Map<number, Stretch>} by the position of what is shown after it */
  const stretches = new Map();
  for (const { from, to, lines, cause } of folded) {
    const next = firstPast(shown, from);
    const stretch = stretches.get(next) ?? {
      from: next > 0 ? Math.min(from, shown[next - 1].to + CONTEXT_ROWS) : 0,
      to: next < shown.length ? shown[next].from - CONTEXT_ROWS - 1 : rows, // one more for a hunk's header
      lines: {},
    };
    stretch.to = Math.max(stretch.to, to);
    stretch.lines[cause] = (stretch.lines[cause] ?? 0) + lines;
    stretches.set(next, stretch);
  }
  return { stretches: [...stretches.values()], left, mixed };
}

/**
 * @param {Span} span
 * @param {Span[]} holes
 */
export function without({ from, to }, holes) {
  const parts = [];
  for (let i = firstPast(holes, from); i < holes.length && holes[i].from < to; from = holes[i++].to) {
    if (holes[i].from > from) parts.push({ from, to: holes[i].from });
  }
  return from < to ? [...parts, { from, to }] : parts;
}
