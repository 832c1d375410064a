// The keys that step through hunks and files.

/** @import { Place } from "../../engine/types.js" */
/** @import { Viewer } from "../viewer.js" */
import { topOf } from "../../dom/elements.js";
import { headingHeight, isFileStart } from "../rows/row-window.js";

const PAGE_ROWS = 500;

/** @param {Viewer} viewer */
export function attachEdgeKeys(viewer) {
  viewer.key(["Home", "Mod+ArrowUp"], "First row", () => viewer.goToEdge("start"));
  viewer.key(["End", "Mod+ArrowDown"], "Last row", () => viewer.goToEdge("end"));
}

/** @param {Viewer} viewer */
export function attachStepKeys(viewer) {
  let steps = Promise.resolve();
  /**
   * Each step starts where the one before it ended, however fast the keys come.
   * @param {(from: Place) => Place | undefined | Promise<Place | undefined>} next
   */
  const step = (next) => () => {
    const take = async () => {
      const from = viewer.place;
      const to = await next(from);
      if (to && viewer.place === from) await viewer.goTo(to, { unfold: false });
    };
    steps = steps.then(take).catch(viewer.fail);
  };
  viewer.key(["]", "n"], "Next file", step(({ file }) => startOf(viewer, neighbour(viewer, file, 1), 1)));
  viewer.key(["[", "p"], "Previous file", step((from) => {
    const previous = isFileStart(from) ? neighbour(viewer, from.file, -1) : -1;
    return startOf(viewer, previous < 0 ? from.file : previous, -1);
  }));
  viewer.key("j", "Next hunk", step((from) => viewer.review.folds.rowFilter?.stop(from, 1) ?? nextHunk(viewer, from)));
  viewer.key("k", "Previous hunk",
    step((from) => viewer.review.folds.rowFilter?.stop(from, -1) ?? previousHunk(viewer, from)));
}

/**
 * The file beside one in the order that is shown. Past either end it is one that does not exist.
 * @param {Viewer} viewer
 * @param {number} file
 * @param {1 | -1} direction
 */
function neighbour({ fileOrder }, file, direction) {
  return fileOrder ? fileOrder[fileOrder.indexOf(file) + direction] ?? -1 : file + direction;
}

/**
 * The start of a file, or of the nearest one that has something left to read if only that is shown.
 * @param {Viewer} viewer
 * @param {number} file
 * @param {1 | -1} direction
 */
function startOf(viewer, file, direction) {
  const { folds, totals } = viewer.review;
  const exists = () => file >= 0 && file < totals.files;
  for (let steps = 0; steps < totals.files && exists() && folds.rowFilter?.passes(file); steps++) {
    file = neighbour(viewer, file, direction);
  }
  return exists() ? { file, offset: 0 } : undefined;
}

/**
 * A file without hunks to show is one stop, so that stepping passes over nothing.
 * @param {Viewer} viewer
 * @param {Place} from
 */
async function nextHunk(viewer, from) {
  if (scrollsPastContext(viewer, from)) return undefined;
  const { file } = from;
  const rows = await rowsToScan(viewer, file);
  for (let offset = from.offset + 1; offset < rows && viewer.place === from;) {
    const { hunks, end } = await scan(viewer, file, offset);
    if (hunks.length > 0) return { file, offset: hunks[0] };
    offset = end;
  }
  return file + 1 < viewer.review.totals.files ? { file: file + 1, offset: 0 } : undefined;
}

/**
 * @param {Viewer} viewer
 * @param {Place} from
 */
async function previousHunk(viewer, from) {
  if (from.file === 0 && from.offset === 0) return undefined;
  const file = from.offset > 0 ? from.file : from.file - 1;
  let before = Math.min(from.offset || Infinity, await rowsToScan(viewer, file));
  while (before > 0 && viewer.place === from) {
    const start = Math.max(before - PAGE_ROWS, 0);
    let last;
    for (let offset = start; offset < before;) {
      const { hunks, end } = await scan(viewer, file, offset);
      last = hunks.findLast((hunk) => hunk < before) ?? last;
      offset = end;
    }
    if (last !== undefined) return { file, offset: last };
    before = start;
  }
  return { file, offset: 0 };
}

/**
 * Expanded lines have the place of the hunk below them, so among them the next hunk is that one.
 * @param {Viewer} viewer
 * @param {Place} place
 */
function scrollsPastContext(viewer, { file, offset }) {
  const row = viewer.rowWindow.row({ file, offset });
  const section = row?.closest(".file");
  if (!row || !section || !(row.closest(".pair") ?? row).previousElementSibling?.matches(".expanded")) return false;
  const scroller = viewer.viewport;
  const distance = topOf(row) - topOf(scroller) - headingHeight(section);
  const from = scroller.scrollTop;
  if (distance > 1) scroller.scrollTop += distance;
  return scroller.scrollTop > from;
}

/**
 * An added or a deleted file is one hunk, however long.
 * @param {Viewer} viewer
 * @param {number} index
 */
async function rowsToScan({ review }, index) {
  if (review.forms.shows(index)) return 0;
  const file = await review.call("file", { file: index });
  return file.status === "added" || file.status === "deleted" || (await review.folds.reason(file)) ? 0 : file.rows;
}

/**
 * Lists the hunks that start in one page of unified rows.
 * @param {Viewer} viewer
 * @param {number} file
 * @param {number} offset
 */
async function scan({ review }, file, offset) {
  const { lines, nextOffset } = await review.call("page", { file, offset });
  return { hunks: lines.flatMap(({ kind }, i) => (kind === "hunk" ? offset + i : [])), end: nextOffset ?? Infinity };
}
