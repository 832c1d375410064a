// Folds part of an edit whose two sides stand beside each other. A row folds only if all its lines do.

/** @import { Layout } from "../../engine/types.js" */
/** @import { Review } from "../../viewer/review.js" */
/** @import { Filtered, Span } from "../../viewer/types.js" */
/** @import { EditSpan } from "./stretches.js" */
import { wordsForRows } from "./fold-labels.js";
import { CONTEXT_ROWS, mergeSpans, without } from "./stretches.js";

/** Fewer rows are not worth a fold's own line. */
const LEAST_ROWS = 4;

/** @typedef {Span & {filtered: Filtered, stop?: number}} InnerFold It spans side-by-side rows. Stop is the unified row below it. */

/**
 * @param {Review} review
 * @param {number} file
 * @param {EditSpan} edit
 * @returns {Promise<InnerFold[]>}
 */
export async function innerFoldsOf(review, file, edit) {
  if (Math.max(edit.deleted, edit.added) <= LEAST_ROWS + CONTEXT_ROWS) return [];
  /** @type {(offset: number, to: Layout, edge?: boolean) => Promise<number>} */
  const convert = async (offset, to, edge) => (await review.call("convert", { file, offset, to, edge })).offset;

  // Each side's lines keep their order, so the rows of a run lie between those of its first and its last line.
  const firstAdded = edit.from + edit.deleted;
  const border = firstAdded + 1; // the row between may be a note on the last deleted line's end
  const parts = [{ from: edit.from, to: firstAdded }, { from: firstAdded, to: border }, { from: border, to: edit.to }];
  const runs = parts.flatMap((part) => without(part, edit.folds));
  const shown = await Promise.all(runs.map(async ({ from, to }) => {
    const [first, last] = await Promise.all([convert(from, "split"), convert(to - 1, "split")]);
    return { from: first - CONTEXT_ROWS, to: last + 1 + CONTEXT_ROWS };
  }));

  const whole = { from: await convert(edit.from, "split", true), to: await convert(edit.to, "split", true) };
  const gaps = without(whole, mergeSpans(shown)).filter(({ from, to }) => to - from >= LEAST_ROWS);
  const causes = edit.folds.map(({ cause }) => cause);
  return Promise.all(gaps.map(async ({ from, to }) => {
    const [top, below] = await Promise.all([convert(from, "unified"), convert(to, "unified")]);
    const filtered = { from: top, to: edit.to, except: mergeSpans(runs), label: wordsForRows(to - from, causes) };
    return { from, to, filtered, stop: below < firstAdded ? below : undefined };
  }));
}
