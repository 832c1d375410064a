// A position counts rows from the start of a review, with HEADING_ROWS for each file's heading.

/** @import { Extent, Totals } from "../../engine/types.js" */

export const HEADING_ROWS = 3;
export const ROW_PIXELS = 20; // of a row that does not wrap, and the estimate for those that are not in the DOM
const MAX_PIXELS = 4_000_000; // browsers cap heights, and scroll offsets lose precision well before the cap
const EDGE_ROWS = 2000;

/**
 * The position at which a file's rows from offset start. Offset 0 includes the heading.
 * @param {Extent} file
 * @param {number} offset
 */
export const startPosition = (file, offset) => endPosition(file, offset) - (offset === 0 ? HEADING_ROWS : 0);

/**
 * The position at which a file's rows up to end stop.
 * @param {Extent} file
 * @param {number} end
 */
export const endPosition = (file, end) => file.first_row + (file.index + 1) * HEADING_ROWS + end;

/**
 * Maps positions onto a track of bounded height. A long review is squeezed in its middle only, so that there is
 * always real room to scroll into near the ends.
 */
export class Scale {
  #review;

  /** @param {{totals: Pick<Totals, "files" | "rows">}} review whose totals may grow */
  constructor(review) {
    this.#review = review;
  }

  get length() {
    const { rows, files } = this.#review.totals;
    return rows + files * HEADING_ROWS;
  }

  get height() {
    return Math.min(this.length * ROW_PIXELS, MAX_PIXELS);
  }

  /** @param {number} position */
  pixelsAt(position) {
    return Math.round(remap(position, [this.length, EDGE_ROWS], [this.height, EDGE_ROWS * ROW_PIXELS]));
  }

  /** @param {number} fraction of the track's height */
  positionAt(fraction) {
    const position = remap(fraction * this.height, [this.height, EDGE_ROWS * ROW_PIXELS], [this.length, EDGE_ROWS]);
    return Math.max(0, Math.min(Math.floor(position), this.length - 1));
  }
}

/**
 * Maps x between two lines, each given by its length and that of its edges: edge to edge, and middle to middle.
 * @param {number} x
 * @param {[number, number]} from
 * @param {[number, number]} to
 */
function remap(x, [fromLength, fromEdge], [toLength, toEdge]) {
  if (x <= fromEdge) return (x * toEdge) / fromEdge;
  if (x >= fromLength - fromEdge) return toLength - ((fromLength - x) * toEdge) / fromEdge;
  return toEdge + ((x - fromEdge) * (toLength - 2 * toEdge)) / (fromLength - 2 * fromEdge);
}
