/** @import { Scale } from "./geometry.js" */
/** @import { Sheet } from "../rows/row-window.js" */
import { find } from "../../dom/elements.js";
import { endPosition, startPosition } from "./geometry.js";

const RUNWAY_PIXELS = 3000; // the least room to leave below the sheet while rows follow it

/**
 * Places the sheet on the tall, empty track that gives the scrollbar its length. Rows have their real heights and
 * the rest of the track is an estimate, so the sheet drifts from its ideal place until align puts it back.
 */
export class Track {
  #viewport;
  #element;
  #sheet;
  #scale;
  #height = 0;
  #sheetTop = 0;
  #seenScrollTop = 0;

  /**
   * @param {HTMLElement} viewport
   * @param {Sheet} sheet
   * @param {Scale} scale
   */
  constructor(viewport, sheet, scale) {
    this.#viewport = viewport;
    this.#element = find(viewport, ".track");
    this.#sheet = sheet;
    this.#scale = scale;
    this.#seenScrollTop = viewport.scrollTop;
  }

  /** How far the reader has scrolled since the last call. The track's own corrections do not count. */
  takeScroll() {
    const from = this.#seenScrollTop;
    this.#seenScrollTop = this.#viewport.scrollTop;
    return this.#seenScrollTop - from;
  }

  /** How many pixels of the sheet lie above and below the viewport. Negative where it leaves a gap. */
  margins() {
    const above = this.#viewport.scrollTop - this.#sheetTop;
    return { above, below: this.#sheet.root.offsetHeight - above - this.#viewport.clientHeight };
  }

  /** The room that the rows before and after the sheet deserve. It is 0 only where there are none. */
  room() {
    const start = this.#sheet.start();
    const end = this.#sheet.end();
    const before = startPosition(start.file, start.offset);
    const after = Math.max(0, this.#scale.length - endPosition(end.file, end.offset)); // rows can be ahead of growing totals
    return { before: this.#scale.pixelsAt(before), after: this.#scale.pixelsAt(after) };
  }

  /** @param {Element} inside */
  offsetInSheet(inside) {
    return inside.getBoundingClientRect().top - this.#sheet.root.getBoundingClientRect().top;
  }

  /**
   * Moves the sheet so that the viewport starts this many pixels into it. The scroll offset stays as it is unless the
   * sheet would not fit, because setting it cuts smooth scrolling short.
   * @param {number} above
   */
  show(above) {
    const { before } = this.room();
    const sheetTop = Math.round(this.#viewport.scrollTop - above);
    this.#place(before === 0 || sheetTop <= 0 ? before : sheetTop, above, Infinity);
  }

  /**
   * As show, but also moves the scrollbar to where the sheet's rows belong.
   * @param {number} above
   */
  align(above = this.margins().above) {
    this.#place(this.room().before, above, this.#height / 100);
  }

  /**
   * @param {number} sheetTop
   * @param {number} above
   * @param {number} slack How wrong the track's height may stay. Each change makes a dragged thumb lag the pointer.
   */
  #place(sheetTop, above, slack) {
    const { root } = this.#sheet;
    const { after } = this.room();
    const sheetBottom = sheetTop + root.offsetHeight;
    const spare = this.#height - sheetBottom;
    if (after === 0 || spare < Math.min(after, RUNWAY_PIXELS) || Math.abs(spare - after) > slack) {
      this.#height = sheetBottom + after;
      this.#element.style.height = `${this.#height}px`;
    }
    this.#sheetTop = sheetTop;
    root.style.top = `${sheetTop}px`;
    if (Math.abs(this.#viewport.scrollTop - sheetTop - above) >= 1) this.#viewport.scrollTop = sheetTop + above;
    this.#seenScrollTop = this.#viewport.scrollTop;
  }
}
