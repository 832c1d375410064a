/** @import { Tree } from "./tree.js" */

const SLICE_MS = 8;
const RANKS = 6;

/** Finds the files whose paths hold the letters of each word of a query in order, without holding up the page. */
export class Filter {
  #tree;
  #words;
  #found;
  /** @type {number[][]} */
  #byRank = Array.from({ length: RANKS }, () => []);
  #next = 0;
  #stopped = false;
  #work = Promise.resolve();

  /**
   * @param {Tree} tree
   * @param {string} query
   * @param {() => void} found called after each slice of work
   */
  constructor(tree, query, found) {
    this.#tree = tree;
    this.#words = query.toLowerCase().split(/\s+/).filter(Boolean);
    this.#found = found;
  }

  get busy() {
    return this.#next < this.#tree.length;
  }

  /** Goes through the files that it has not seen yet. */
  run() {
    return (this.#work = this.#work.then(() => this.#scan()));
  }

  stop() {
    this.#stopped = true;
  }

  /** The matches so far, best first. */
  rows() {
    const rows = new Int32Array(this.#byRank.reduce((sum, files) => sum + files.length, 0));
    let length = 0;
    for (const files of this.#byRank) {
      rows.set(files, length);
      length += files.length;
    }
    return rows;
  }

  async #scan() {
    while (this.busy && !this.#stopped) {
      const deadline = performance.now() + SLICE_MS;
      do {
        this.#byRank[rank(this.#tree.path(this.#next).toLowerCase(), this.#words)]?.push(this.#next);
        this.#next++;
      } while (this.busy && (this.#next % 256 > 0 || performance.now() < deadline));
      this.#found();
      if (this.busy) await new Promise((resolve) => setTimeout(resolve));
    }
  }
}

/**
 * From 0 for the very name to RANKS for no match. A path ranks as its worst word does.
 * @param {string} path
 * @param {string[]} words
 */
function rank(path, words) {
  let worst = 0;
  for (const word of words) {
    if (!holdsInOrder(path, word)) return RANKS;
    const name = path.slice(path.lastIndexOf("/") + 1);
    const tests = [
      name === word || path === word,
      name.startsWith(word),
      name.includes(word),
      path.includes(word),
      holdsInOrder(name, word),
      true,
    ];
    worst = Math.max(worst, tests.indexOf(true));
  }
  return worst;
}

/**
 * @param {string} text
 * @param {string} letters
 */
function holdsInOrder(text, letters) {
  let at = -1;
  for (let i = 0; i < letters.length; i++) {
    at = text.indexOf(letters[i], at + 1);
    if (at < 0) return false;
  }
  return true;
}
