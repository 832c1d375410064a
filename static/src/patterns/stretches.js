// Works out which rows of one file to fold. All offsets are unified rows.

/** @import { Analysis, Fold } from "./analysis.js" */
import { count } from "../dom.js";

const CONTEXT_ROWS = 3;
const REASONS = { pattern: "in patterns", moved: "moved unchanged", generated: "generated" };

/**
 * @typedef {{from: number, to: number}} Span
 * @typedef {Span & {paired: boolean}} EditSpan Paired if it has both sides.
 * @typedef {{edits: EditSpan[], folds: Fold[]}} Outline
 * @typedef {Span & {lines: Record<Fold["reason"], number>}} Stretch
 */

/**
 * @param {Analysis} analysis
 * @param {number} file
 * @param {number} rows
 */
export async function outlineOf(analysis, file, rows) {
  /** @type {Outline} */
  const { edits, folds } = { edits: [], folds: [] };
  for (let at = 0; at < rows; ) {
    const marks = await analysis.marks(file, at, rows);
    for (const { offset, rows: length, added, deleted } of marks.edits) {
      if (offset >= (edits.at(-1)?.to ?? 0)) edits.push({ from: offset, to: offset + length, paired: added > 0 && deleted > 0 });
    }
    for (const fold of marks.folds) if (fold.offset > (folds.at(-1)?.offset ?? -1)) folds.push(fold);
    at = Math.max(marks.end, at + 1);
  }
  return { edits, folds };
}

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

/** @type {(spans: Span[], from: number, to: number) => boolean} */
const touches = (spans, from, to) => (spans[firstPast(spans, from)]?.from ?? Infinity) < to;

/** @param {Span[]} spans */
function joined(spans) {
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
 * @returns {{stretches: Stretch[], left: Span[]}}
 */
export function sift({ edits, folds }, rows, kept, split) {
  kept = joined(kept);
  const cuts = (/** @type {number} */ at) => edits[firstPast(edits, at)]?.paired && touches(edits, at, at);
  const folded = folds.flatMap(({ offset: from, rows: length, lines, reason }) => {
    const to = from + length;
    return touches(kept, from, to) || (split && (cuts(from) || cuts(to))) ? [] : { from, to, lines, reason };
  });
  const left = edits.flatMap((edit) => without(edit, folded));
  const shown = joined([...left, ...kept]);
  /** @type {Map<number, Stretch>} by the position of what is shown after it */
  const stretches = new Map();
  for (const { from, to, lines, reason } of folded) {
    const next = firstPast(shown, from);
    const stretch = stretches.get(next) ?? {
      from: next > 0 ? Math.min(from, shown[next - 1].to + CONTEXT_ROWS) : 0,
      to: next < shown.length ? shown[next].from - CONTEXT_ROWS - 1 : rows, // one more for a hunk's header
      lines: { pattern: 0, moved: 0, generated: 0 },
    };
    stretch.to = Math.max(stretch.to, to);
    stretch.lines[reason] += lines;
    stretches.set(next, stretch);
  }
  return { stretches: [...stretches.values()], left };
}

/**
 * @param {Span} span
 * @param {Span[]} holes
 */
function without({ from, to }, holes) {
  const parts = [];
  for (let i = firstPast(holes, from); i < holes.length && holes[i].from < to; from = holes[i++].to) {
    if (holes[i].from > from) parts.push({ from, to: holes[i].from });
  }
  return from < to ? [...parts, { from, to }] : parts;
}

/** @param {Stretch} stretch */
export function wordsFor({ lines }) {
  const parts = /** @type {Fold["reason"][]} */ (Object.keys(REASONS)).filter((reason) => lines[reason] > 0);
  return `Folded: ${parts.map((reason) => `${count(lines[reason])} ${lines[reason] === 1 ? "line" : "lines"} ${REASONS[reason]}`).join(", ") || "a note on a line's end"}.`;
}
