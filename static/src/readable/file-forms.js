/** @import { Extent } from "../engine/types.js" */
import { messageOf } from "../dom/text.js";

/**
 * @typedef {object} Offer The readable form of one file.
 * @property {boolean} isFirst Whether the file starts in it.
 * @property {string} reason Why it cannot be shown, or "".
 */

/** Decides which files are shown in their readable form. None is until the analysis has listed them. */
export class FileForms {
  /** @type {Map<number, Offer>} */
  offers = new Map();
  /** @type {Map<number, boolean>} by the reader, or by a link to a line */
  chosen = new Map();
  /** @type {((file: Extent) => Promise<Element>) | undefined} */
  draw;

  /** @param {number} file */
  wants(file) {
    return this.chosen.get(file) ?? this.offers.get(file)?.isFirst ?? false;
  }

  /** @param {number} file */
  shows(file) {
    return this.wants(file) && this.offers.get(file)?.reason === "";
  }

  /**
   * Gives nothing for a file that is shown raw. One whose form cannot be read is from then on.
   * @param {Extent} file
   */
  async formOf(file) {
    if (!this.shows(file.index)) return undefined;
    try {
      return await this.draw?.(file);
    } catch (error) {
      this.offers.set(file.index, { isFirst: true, reason: messageOf(error) });
      return undefined;
    }
  }
}

/** @param {Element | null} section */
export const isInForm = (section) => Boolean(section?.querySelector(":scope > .block > .form"));
