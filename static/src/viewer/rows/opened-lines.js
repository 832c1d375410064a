/** @import { LinePlace, Span } from "../types.js" */

const WHOLE_FILE = { from: 1, to: 2 ** 40 };
const LINES_PAST_LINK = 20;

/** Remembers which unchanged lines are open, since blocks leave the window and come back. It sends "change". */
export class OpenedLines extends EventTarget {
  /** @type {Map<number, Span[]>} by file: runs of lines, each at an end of what its gap left out until then */
  #runs = new Map();
  /** @type {(Span & {file: number})[]} lines that a link names, which are opened once their gap is known */
  #linked = [];

  /** All runs, in the order of the review. That of a whole file also covers the rows of its patch. */
  all() {
    const runs = [...this.#runs].flatMap(([file, spans]) => spans.map((span) => ({ file, ...span })));
    return runs.sort((a, b) => a.file - b.file || a.from - b.from);
  }

  /** @param {number} file */
  isWhole(file) {
    return this.#runs.get(file)?.[0] === WHOLE_FILE;
  }

  /**
   * @param {number} file
   * @param {boolean} whole false closes all its lines
   */
  setWhole(file, whole) {
    this.#runs.set(file, whole ? [WHOLE_FILE] : []);
    this.#linked = this.#linked.filter((each) => each.file !== file);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {number} file
   * @param {Span} run
   */
  open(file, run) {
    const added = this.#without(file, run); // a second click can come before the lines do
    if (added.from >= added.to) return;
    this.#runs.set(file, [...(this.#runs.get(file) ?? []), added]);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Makes the unchanged lines at the ends of a range show, once its rows are drawn.
   * @param {LinePlace} first
   * @param {LinePlace} last
   */
  include(first, last) {
    const numbers = [first.line, last.line].flatMap((line) => line || []);
    if (numbers.length === 0) return;
    this.#linked.push({ file: first.file, from: Math.min(...numbers), to: Math.max(...numbers) + 1 });
  }

  /**
   * What a gap is to leave out. It is first opened a little past any linked lines, from whichever end is nearer.
   * @param {number} file
   * @param {Span} gap
   */
  leftOut(file, gap) {
    for (const linked of this.#linked.filter((each) => each.file === file)) {
      const { from, to } = this.#without(file, gap);
      if (linked.to <= from || to <= linked.from) continue;
      if (linked.to - from < to - linked.from) this.open(file, { from, to: Math.min(linked.to + LINES_PAST_LINK, to) });
      else this.open(file, { from: Math.max(linked.from - LINES_PAST_LINK, from), to });
    }
    return this.#without(file, gap);
  }

  /**
   * Cuts the open lines off the ends of a span.
   * @param {number} file
   * @param {Span} span
   */
  #without(file, { from, to }) {
    for (const run of this.#runs.get(file) ?? []) {
      if (run.from <= from && from < run.to) from = Math.min(run.to, to);
      else if (run.from < to && to <= run.to) to = Math.max(run.from, from);
    }
    return { from, to };
  }
}
