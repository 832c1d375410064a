/** @import { DiffFile, Pattern, Place, Remaining } from "../../engine/types.js" */
/** @import { Review } from "../../viewer/review.js" */
/** @import { Block, Filtered, Span } from "../../viewer/types.js" */
/** @import { Analysis } from "../analysis.js" */
/** @import { InnerFold } from "./inner-folds.js" */
/** @import { Outline, Stretch } from "./stretches.js" */
import { wordsForFiles, wordsForStretch } from "./fold-labels.js";
import { innerFoldsOf } from "./inner-folds.js";
import { firstPast, outlineOf, sift } from "./stretches.js";

const REMEMBERED_FILES = 200;
const LEAD_ROWS = 4; // a stop shows a hunk's header and context above the edit
const WHOLE = { from: 0, to: Infinity };

/** Tells a Review which files and rows are not left to read, but for those that the reader needs or has opened. */
export class RowFilter {
  #review;
  #analysis;
  #remaining;
  #patterns;
  /** @type {Map<number, Span[]>} by file, the unified rows that must show */
  #kept = new Map();
  /** @type {Map<number, Promise<Outline>>} */
  #outlines = new Map();
  /** @type {{key: string, outline: Outline, result: Promise<ReturnType<typeof sift> & {inner: InnerFold[]}>} | undefined} */
  #last;

  /**
   * @param {Review} review
   * @param {Analysis} analysis
   * @param {Remaining[]} remaining
   * @param {Pattern[]} patterns the largest ones
   */
  constructor(review, analysis, remaining, patterns) {
    this.#review = review;
    this.#analysis = analysis;
    this.#remaining = remaining;
    this.#patterns = patterns;
  }

  /** @param {number} file */
  hasLeft(file) {
    return this.#remaining[file]?.[0] ?? true;
  }

  /**
   * @param {number} file
   * @param {Span} rows
   */
  keep(file, rows = WHOLE) {
    const kept = this.#kept.get(file) ?? [];
    if (!kept.some(({ from, to }) => from <= rows.from && rows.to <= to)) kept.push(rows);
    this.#kept.set(file, kept);
  }

  /**
   * Opens the fold that holds a row, or a file that is folded whole.
   * @param {Place} place
   * @param {boolean} exact whether the start of a file means its first row
   */
  reveal({ file, offset }, exact) {
    if (exact || offset > 0) this.keep(file, { from: offset, to: offset + 1 });
    else if (this.passes(file)) this.keep(file);
  }

  /**
   * The nearest file that shows, which may lie past either end.
   * @param {number} file
   * @param {1 | -1} direction
   */
  shownFile(file, direction) {
    while (this.passes(file)) file += direction;
    return file;
  }

  /**
   * The block for the run of files with nothing left that holds this one.
   * @param {number} file
   * @returns {Promise<Block | undefined>}
   */
  async filesAround(file) {
    if (!this.passes(file)) return undefined;
    const [from, to] = [this.shownFile(file, -1) + 1, this.shownFile(file, 1)];
    const [first, last] = await Promise.all([from, to - 1].map((index) => this.#review.file({ file: index })));
    const paths = to - from > 1 ? `${first.path} to ${last.path}` : first.path;
    const label = wordsForFiles(this.#remaining.slice(from, to), this.#patterns, paths);
    return {
      file: first,
      offset: 0,
      end: first.rows,
      heading: "",
      html: "",
      filtered: { ...WHOLE, to: first.rows, label, last },
    };
  }

  /**
   * The rows around an offset that all show or are all folded. Both count rows of the review's layout.
   * @param {DiffFile} file
   * @param {number} offset
   * @returns {Promise<{start?: number, end?: number, filtered?: Filtered}>}
   */
  async rowsAround({ index: file }, offset) {
    if (!this.#remaining[file]?.[2]) return {};
    const { stretches, inner } = await this.#sift(file);
    const next = firstPast(inner, offset);
    const fold = inner.at(next);
    if (fold && fold.from <= offset) return { start: fold.from, end: fold.to, filtered: fold.filtered };
    const { start = 0, end = Infinity, filtered } = await this.#stretchAround(file, offset, stretches);
    return { start: Math.max(start, inner[next - 1]?.to ?? 0), end: Math.min(end, fold?.from ?? Infinity), filtered };
  }

  /**
   * @param {number} file
   * @param {number} offset a row of the review's layout
   * @param {Stretch[]} stretches
   */
  async #stretchAround(file, offset, stretches) {
    const review = this.#review;
    if (review.layout === "split") ({ offset } = await review.call("convert", { file, offset, to: "unified" }));
    const next = firstPast(stretches, offset);
    const stretch = stretches.at(next);
    const folded = stretch && stretch.from <= offset;
    const edges = folded ? [stretch.from, stretch.to] : [stretches[next - 1]?.to, stretch?.from];
    const [start, end] = await Promise.all(
      edges.map(async (edge) => edge && (await review.inLayout({ file, offset: edge })).offset),
    );
    return {
      start,
      end,
      filtered: folded ? { from: stretch.from, to: stretch.to, label: wordsForStretch(stretch.lines) } : undefined,
    };
  }

  /**
   * The next or previous thing to read. A folded file, or one without edits, is one stop.
   * @param {Place} from
   * @param {1 | -1} direction
   * @returns {Promise<Place | undefined>}
   */
  async stop(from, direction) {
    for (
      let file = this.shownFile(from.file, direction);
      file in this.#remaining;
      file = this.shownFile(file + direction, direction)
    ) {
      const stops = (await this.#stopsIn(file)).filter((offset) =>
        file !== from.file || direction * (offset - from.offset) > 0
      );
      const offset = stops.at(direction > 0 ? 0 : -1);
      if (offset !== undefined) return { file, offset };
    }
    return undefined;
  }

  /** @param {number} file */
  async #stopsIn(file) {
    if (this.#review.forms.shows(file)) return [0];
    if (await this.#review.folds.reason(await this.#review.file({ file }))) return [0];
    const { stretches, left, inner } = await this.#sift(file);
    const stops = left.map(({ from }) =>
      Math.max(from - LEAD_ROWS, stretches[firstPast(stretches, from) - 1]?.to ?? 0)
    );
    stops.push(...inner.flatMap(({ stop }) => stop ?? []));
    return stops.length > 0 ? stops.sort((a, b) => a - b) : [0];
  }

  /** @param {number} file */
  passes(file) {
    return !this.hasLeft(file) && !this.#kept.has(file);
  }

  /** @param {number} file */
  async #sift(file) {
    const { rows } = await this.#review.call("file", { file });
    if (this.#outlines.size >= REMEMBERED_FILES) this.#outlines.clear();
    const reading = this.#outlines.get(file) ?? outlineOf(this.#analysis, file, rows);
    this.#outlines.set(file, reading);
    reading.catch(() => this.#outlines.delete(file));
    const [outline, kept, { layout }] = [await reading, this.#kept.get(file) ?? [], this.#review];
    const key = `${kept.length} ${layout}`;
    if (this.#last?.outline === outline && this.#last.key === key) return this.#last.result;
    const sifted = sift(outline, rows, kept, layout === "split");
    const reads = sifted.mixed.map((edit) => innerFoldsOf(this.#review, file, edit));
    const result = Promise.all(reads).then((inner) => ({ ...sifted, inner: inner.flat() }));
    this.#last = { key, outline, result };
    result.catch(() => (this.#last = undefined));
    return result;
  }
}
