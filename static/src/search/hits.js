/** @import { Cursor, Hit, Query } from "../engine/types.js" */
/** @import { Review } from "../viewer/review.js" */
/** @import { Span } from "../viewer/types.js" */
import { pause } from "../dom/async.js";

const GROWTH_POLL_MS = 100;
/** How much of a long unchanged line is shown. */
const SHOWN_UNITS = 4096;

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
  /**
   * The steps with hits, and their positions among all. An unchanged line is a step of its own, which keeps its hit.
   * @type {{from: Cursor, first: number, end: number, hit?: Hit}[]}
   */
  #steps = [];
  /** @type {{row: number, hit: Hit}[]} Hits in unchanged lines that are not counted yet, each with the row after it. */
  #unchanged = [];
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
   * Finds the hits in unchanged lines, for run to count among those of the patch.
   * @param {(Span & {file: number})[]} opened in the order of the review
   */
  async includeUnchanged(opened) {
    if (!this.covers("context")) return;
    for (const { file, from, to } of opened) {
      const { path, first_row, rows } = await this.#review.call("file", { file });
      for (let at = from; at > 0 && !this.#stopped;) {
        const { lines, next } = await this.#review.call("lines", { file, side: "after", from: at, to });
        const outside = lines.filter((line) => line.outside);
        const texts = outside.map(({ text }) => text.slice(0, SHOWN_UNITS).replace(/\r$/, ""));
        const spans = await this.spans(texts);
        for (const [i, { line, offset, kind }] of outside.entries()) {
          if (spans[i].length === 0) continue;
          const hit = { file, offset, line, path, kind, before: null, after: line, text: texts[i], text_offset: 0 };
          this.#unchanged.push({ row: first_row + Math.min(offset + 1, rows), hit });
        }
        at = next;
      }
    }
    this.#unchanged.reverse(); // so that the next one is cheap to take
  }

  /**
   * Counts the hits of the whole review, one short call at a time.
   * @param {number} here the reader's row in the whole review
   * @param {() => Promise<void> | void} stepped is awaited after each step
   * @param {number} [line] the reader's line, if that is an unchanged one before that row
   */
  async run(here, stepped, line = Infinity) {
    let from = { row: 0, units: 0 };
    while (!this.done && !this.#stopped) {
      this.#countUnchanged(from, here, line);
      const beforeHere = from.row < here;
      if (!beforeHere) this.nearest ??= this.count;
      const stop = Math.min(beforeHere ? here : Infinity, this.#unchanged.at(-1)?.row ?? Infinity);
      const to = stop < Infinity ? stop : undefined;
      const { count, next } = await this.#review.call("search", { ...this.#query, ...from, to });
      if (this.#stopped) return;
      if (count > 0) this.#steps.push({ from, first: this.count, end: this.count + count });
      this.count += count;
      const caughtUpWithIndexing = next?.row === from.row && next.units === from.units;
      if (caughtUpWithIndexing) await pause(GROWTH_POLL_MS);
      from = next ?? { row: stop, units: 0 };
      this.done = !next && to === undefined;
      await stepped();
    }
  }

  /**
   * Counts the hits in the unchanged lines that the search has reached.
   * @param {Cursor} from
   * @param {number} here
   * @param {number} line
   */
  #countUnchanged(from, here, line) {
    for (let next = this.#unchanged.at(-1); next && next.row <= from.row; next = this.#unchanged.at(-1)) {
      if (next.row === here && Number(next.hit.line) >= line) this.nearest ??= this.count;
      this.#steps.push({ from, first: this.count, end: this.count + 1, hit: next.hit });
      this.count++;
      this.#unchanged.pop();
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
      if (step.hit) {
        hits.push(step.hit);
        continue;
      }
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
