/** @import { Viewer } from "../viewer/viewer.js" */

/** The reader's choices, which last as long as the tab. */
export class KeptChoices {
  /** @type {Map<number, boolean>} */
  all = new Map();
  #key;

  /** @param {Viewer} viewer */
  constructor({ root, review }) {
    const { archive = "", view = "" } = root.dataset;
    this.#key = `quire_forms ${archive} ${view} ${review.totals.files}`;
    try {
      this.all = new Map(JSON.parse(sessionStorage.getItem(this.#key) ?? "[]"));
    } catch {
      // Without storage, a choice lasts as long as the page.
    }
  }

  /**
   * @param {number} file
   * @param {boolean} readable
   */
  set(file, readable) {
    this.all.set(file, readable);
    try {
      sessionStorage.setItem(this.#key, JSON.stringify([...this.all]));
    } catch {
      // As above.
    }
  }
}
