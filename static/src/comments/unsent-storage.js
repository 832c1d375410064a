/** @import { Writing } from "./types.js" */

/** Keeps what is being written in the browser's storage. Each text is an item, so tabs do not undo each other's. */
export class Unsent {
  #prefix;

  /** @param {string} name nothing is kept without one */
  constructor(name) {
    this.#prefix = name && `quire_unsent ${name} `;
  }

  /** @returns {Writing[]} */
  all() {
    try {
      const names = this.#prefix ? Object.keys(localStorage).filter((name) => name.startsWith(this.#prefix)) : [];
      return names.map((name) => JSON.parse(localStorage[name]));
    } catch {
      return []; // storage is turned off, which a composer says when it matters
    }
  }

  /**
   * @param {Writing} writing
   * @returns {boolean} whether it will outlast the page
   */
  keep(writing) {
    const empty = !writing.body && writing.attachments.length === 0;
    return this.#set(writing.id, empty ? undefined : JSON.stringify(writing));
  }

  /** @param {Writing} writing */
  drop({ id }) {
    this.#set(id, undefined);
  }

  /**
   * @param {string} id
   * @param {string | undefined} value
   */
  #set(id, value) {
    if (!this.#prefix) return false;
    try {
      if (value) localStorage.setItem(this.#prefix + id, value);
      else localStorage.removeItem(this.#prefix + id);
      return true;
    } catch {
      return false;
    }
  }
}
