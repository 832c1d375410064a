/** @import { RowWindow } from "../rows/row-window.js" */
/** @import { LinePlace } from "../types.js" */
import { topOf } from "../../dom/elements.js";
import { headingHeight, isFileStart } from "../rows/row-window.js";

/** A place that the reader went to, and where on the screen it is to stay. Its row may be drawn later, or drawn anew. */
export class HeldPlace {
  #rowWindow;
  #top;

  /**
   * @param {RowWindow} rowWindow
   * @param {LinePlace} place
   * @param {number} top pixels below the top of the viewport; a row stays clear of its heading all the same
   */
  constructor(rowWindow, place, top) {
    this.#rowWindow = rowWindow;
    this.place = place;
    this.#top = top;
  }

  /** Until an unchanged line is drawn, the row beside its gap stands in for it. */
  element() {
    const { file, offset } = this.place;
    if (isFileStart(this.place)) return this.#rowWindow.section(file);
    return this.#rowWindow.row(this.place) ?? this.#rowWindow.row({ file, offset });
  }

  /** How many pixels of the window belong above the viewport. It is not known while the place is not drawn. */
  pixelsAbove() {
    const element = this.element();
    const section = element?.closest(".file");
    if (!element || !section) return undefined;
    const covered = element === section ? 0 : headingHeight(section);
    return topOf(element) - topOf(this.#rowWindow.root) - Math.max(this.#top, covered);
  }
}
