/** @import { UnsentComment } from "./types.js" */
import { StoredItems } from "./stored-items.js";

/** Keeps what is being written over a reload. */
export class UnsentStorage {
  #items;

  /** @param {string} name nothing is kept without one */
  constructor(name) {
    this.#items = name ? new StoredItems(`quire_unsent ${name} `) : undefined;
  }

  /** @returns {UnsentComment[]} */
  all() {
    return this.#items?.all() ?? [];
  }

  /**
   * @param {UnsentComment} unsent
   * @returns {boolean} whether it will outlast the page
   */
  keep(unsent) {
    const empty = !unsent.body && unsent.attachments.length === 0;
    return this.#items?.set(unsent.id, empty ? undefined : unsent) ?? false;
  }

  /** @param {UnsentComment} unsent */
  drop({ id }) {
    this.#items?.set(id, undefined);
  }
}
