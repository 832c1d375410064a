/** @import { Cursor, Query } from "../engine/types.js" */
/** @import { Review } from "../viewer/review.js" */
import { pause } from "../dom/async.js";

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
  #query;
  /** @type {{from: Cursor, first: number, end: number}[]} The steps with hits, and their positions among all. */
  #steps = [];
  #stopped = false;

  /**
   * @param {Review} review
   * @param {Query} query
   */
  constructor(review, query) {
    this.#review = review;
    this.#query = { ...query, text: withoutNul(query.text) };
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
    let from = { row: 0, units: 0 };
    while (!this.done && !this.#stopped) {
      const beforeHere = from.row < here;
      if (!beforeHere) this.nearest ??= this.count;
      const to = beforeHere ? here : undefined;
      const { count, next } = await this.#review.call("search", { ...this.#query, ...from, to });
      if (this.#stopped) return;
      if (count > 0) this.#steps.push({ from, first: this.count, end: this.count + count });
      this.count += count;
      const caughtUpWithIndexing = next?.row === from.row && next.units === from.units;
      if (caughtUpWithIndexing) await pause(GROWTH_POLL_MS);
      from = next ?? { row: here, units: 0 };
      this.done = !next && !beforeHere;
      await stepped();
    }
  }

  /**
   * Reads the hits from one position up to another, of those counted so far.
   * @param {number} start
   * @param {number} stop
   */
  async read(start, stop) {
    const hits = [];
    for (const step of this.#steps.filter(({ first, end }) => first < stop && end > start)) {
      const end = Math.min(step.end, stop);
      let { from, first: at } = step;
      while (at < end) {
        const skip = Math.max(0, start - at);
        const reply = await this.#review.call("search", { ...this.#query, ...from, skip, limit: end - at - skip });
        hits.push(...reply.matches);
        if (!reply.next) break;
        at += reply.count;
        from = reply.next;
      }
    }
    return hits;
  }

  /**
   * Says where the matches in some lines start and end in turn.
   * @param {string[]} lines
   */
  spans(lines) {
    return this.#review.call("search.spans", { ...this.#query, lines: withoutNul(lines.join("\n")) });
  }

  /** @param {string | undefined} kind */
  covers(kind) {
    const { added, deleted } = this.#query;
    if (added || deleted) return (added && kind === "added") || (deleted && kind === "deleted");
    return kind === "added" || kind === "deleted" || kind === "context";
  }
}
