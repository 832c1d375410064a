/** @import { Review } from "../viewer/review.js" */
/** @import { Fields } from "../viewer/types.js" */

/**
 * @typedef {{text: string, regexp: boolean, ignore_case: boolean, added: boolean, deleted: boolean}} Query
 * @typedef {{row: number, units: number}} Cursor
 * @typedef {{path: string, file: number, offset: number, kind: string, before: number | null, after: number | null,
 *   text: string, text_offset: number, text_length: number}} Hit
 * @typedef {{count: number, matches: Hit[], next: Cursor | null}} Step
 */

const GROWTH_POLL_MS = 100;

/**
 * NUL parts the fields of a request.
 * @param {string} text
 */
const withoutNul = (text) => text.replaceAll("\0", "\uFFFD");

/** One search. It keeps only how many hits each step found, and reads them again when they are shown. */
export class Hits {
  count = 0;
  done = false;
  /** @type {number | undefined} The first hit at or after the reader's place, once the search has come that far. */
  nearest;
  #review;
  /** @type {Fields} */
  #fields;
  /** @type {{from: Cursor, first: number, end: number}[]} The steps with hits, and their positions among all. */
  #steps = [];
  #stopped = false;

  /**
   * @param {Review} review
   * @param {Query} query
   */
  constructor(review, query) {
    this.#review = review;
    this.query = query;
    this.#fields = Object.fromEntries(Object.entries(query).map(([name, value]) => [name, withoutNul(String(value))]));
  }

  stop() {
    this.#stopped = true;
  }

  /**
   * Counts the hits of the whole review, one short call at a time.
   * @param {number} here the reader's row in the whole review
   * @param {() => Promise<void> | void} stepped is awaited after each step
   */
  async run(here, stepped) {
    /** @type {Cursor | null} */
    let from = { row: 0, units: 0 };
    while (from && !this.#stopped) {
      /** @type {boolean} */
      const beforeHere = from.row < here;
      if (!beforeHere) this.nearest ??= this.count;
      /** @type {Step} */
      const step = await this.#review.call("search", { ...this.#fields, ...from, to: beforeHere ? here : "" });
      const { count, next } = step;
      if (this.#stopped) return;
      if (count > 0) this.#steps.push({ from, first: this.count, end: this.count += count });
      const caughtUp = next?.row === from.row && next.units === from.units; // with a patch that is still being indexed
      if (caughtUp) await new Promise((resolve) => setTimeout(resolve, GROWTH_POLL_MS));
      from = next ?? (beforeHere ? { row: here, units: 0 } : null);
      this.done = !from;
      await stepped();
    }
  }

  /**
   * Reads the hits from one position up to another, of those counted so far.
   * @param {number} start
   * @param {number} stop
   */
  async read(start, stop) {
    /** @type {Hit[]} */
    const hits = [];
    for (const step of this.#steps.filter(({ first, end }) => first < stop && end > start)) {
      /** @type {Cursor | null} */
      let from = step.from;
      for (let at = step.first, end = Math.min(step.end, stop); from && at < end;) {
        const skip = Math.max(0, start - at);
        /** @type {Step} */
        const { count, matches, next } = await this.#review.call("search", {
          ...this.#fields,
          ...from,
          skip,
          limit: end - at - skip,
        });
        hits.push(...matches);
        [at, from] = [at + count, next];
      }
    }
    return hits;
  }

  /**
   * Says where the matches in some lines start and end in turn.
   * @param {string[]} lines
   * @returns {Promise<number[][]>}
   */
  spans(lines) {
    return this.#review.call("search.spans", { ...this.#fields, lines: withoutNul(lines.join("\n")) });
  }

  /** @param {string | undefined} kind */
  covers(kind) {
    const { added, deleted } = this.query;
    return added || deleted
      ? (added && kind === "added") || (deleted && kind === "deleted")
      : ["added", "deleted", "context"].includes(kind ?? "");
  }
}
