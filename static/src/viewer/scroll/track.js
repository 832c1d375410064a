/** @import { RowWindow } from "../rows/row-window.js" */
/** @import { Scale } from "./geometry.js" */
import { find, topOf } from "../../dom/elements.js";
import { endPosition, startPosition } from "./geometry.js";

const RUNWAY_PIXELS = 3000; // the least room to leave below the window while rows follow it

/**
 * Places the window on the tall, empty track that gives the scrollbar its length. Rows have their real heights and
 * the rest of the track is an estimate, so the window drifts from its ideal place until align puts it back.
 */
export class Track {
  #viewport;
  #element;
  #rowWindow;
  #scale;
  #height = 0;
  #windowTop = 0;
  #seenScrollTop = 0;

  /**
   * @param {HTMLElement} viewport
   * @param {RowWindow} rowWindow
   * @param {Scale} scale
   */
  constructor(viewport, rowWindow, scale) {
    this.#viewport = viewport;
    this.#element = find(viewport, ".track");
    this.#rowWindow = rowWindow;
    this.#scale = scale;
    this.#seenScrollTop = viewport.scrollTop;
  }

  /**
   * How far the reader has scrolled since the last call. The track's own corrections do not count, and nor does the
   * browser's step back when the end of the track has come nearer.
   */
  takeScroll() {
    const { scrollTop, scrollHeight, clientHeight } = this.#viewport;
    const step = scrollTop - this.#seenScrollTop;
    this.#seenScrollTop = scrollTop;
    return step < 0 && scrollTop > scrollHeight - clientHeight - 1 ? 0 : step;
  }

  /** How many pixels of the window lie above and below the viewport. Negative where it leaves a gap. */
  margins() {
    const above = this.#viewport.scrollTop - this.#windowTop;
    return { above, below: this.#rowWindow.root.offsetHeight - above - this.#viewport.clientHeight };
  }

  /** The room that the rows before and after the window deserve. It is 0 only where there are none. */
  room() {
    const start = this.#rowWindow.start();
    const end = this.#rowWindow.end();
    const before = startPosition(start.file, start.offset);
    const after = Math.max(0, this.#scale.length - endPosition(end.file, end.offset)); // rows can be ahead of growing totals
    return { before: this.#scale.pixelsAt(before), after: this.#scale.pixelsAt(after) };
  }

  /** @param {Element} inside */
  offsetInWindow(inside) {
    return topOf(inside) - topOf(this.#rowWindow.root);
  }

  /**
   * Moves the window so that the viewport starts this many pixels into it. The scroll offset stays as it is unless the
   * sheet would not fit, because setting it cuts smooth scrolling short.
   * @param {number} above
   */
  show(above) {
    const { before } = this.room();
    const windowTop = Math.round(this.#viewport.scrollTop - above);
    this.#place(before === 0 || windowTop <= 0 ? before : windowTop, above, Infinity);
  }

  /**
   * As show, but also moves the scrollbar to where the window's rows belong.
   * @param {number} above
   */
  align(above = this.margins().above) {
    this.#place(this.room().before, above, this.#height / 100);
  }

  /**
   * @param {number} windowTop
   * @param {number} above
   * @param {number} slack How wrong the track's height may stay. Each change makes a dragged thumb lag the pointer.
   */
  #place(windowTop, above, slack) {
    const { root } = this.#rowWindow;
    const { after } = this.room();
    const windowBottom = windowTop + root.offsetHeight;
    const spare = this.#height - windowBottom;
    if (after === 0 || spare < Math.min(after, RUNWAY_PIXELS) || Math.abs(spare - after) > slack) {
      this.#height = windowBottom + after;
      this.#element.style.height = `${this.#height}px`;
    }
    this.#windowTop = windowTop;
    root.style.top = `${windowTop}px`;
    if (Math.abs(this.#viewport.scrollTop - windowTop - above) >= 1) this.#viewport.scrollTop = windowTop + above;
    this.#seenScrollTop = this.#viewport.scrollTop;
  }
}
