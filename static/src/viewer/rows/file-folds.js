/** @import { DiffFile } from "../../engine/types.js" */
/** @import { RowFilter } from "../../overview/filter/row-filter.js" */

/** @typedef {(file: DiffFile) => Promise<string>} FoldRule Gives the reason why a file starts folded, or "". */

const REMEMBERED = 1000;

/** Decides which files are folded: by the reader's choice, then by the features' rules, then by the engine's. */
export class FileFolds {
  /** @type {Map<number, string>} */
  #chosen = new Map();
  /** @type {Map<number, string>} so that the rules are not asked for every block */
  #ruled = new Map();
  /** @type {FoldRule[]} */
  #rules = [];
  /** @type {Set<number>} files that an address named, which the engine's reasons do not fold */
  linked = new Set();
  /** @type {RowFilter | undefined} set while only what is left to read is shown */
  rowFilter;

  /** @param {FoldRule} rule */
  addRule(rule) {
    this.#rules.push(rule);
    this.#ruled = new Map();
  }

  /**
   * @param {number} file
   * @param {string} reason empty to open it
   */
  choose(file, reason) {
    this.#chosen.set(file, reason);
  }

  /**
   * Why a file is folded, or "".
   * @param {DiffFile} file
   */
  async reason(file) {
    const ruled = this.#chosen.has(file.index) ? "" : await this.#ask(file);
    const wanted = this.linked.has(file.index) || this.rowFilter?.hasLeft(file.index);
    return this.#chosen.get(file.index) ?? (ruled || (file.rows > 0 && !wanted && file.fold) || "");
  }

  /** @param {DiffFile} file */
  async #ask(file) {
    const ruled = this.#ruled;
    let reason = ruled.get(file.index);
    if (reason !== undefined) return reason;
    for (const rule of this.#rules) reason ||= await rule(file).catch(() => ""); // a rule that fails hides nothing
    if (ruled.size >= REMEMBERED) ruled.clear();
    ruled.set(file.index, reason ?? "");
    return reason ?? "";
  }
}
