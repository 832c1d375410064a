/** @import { Review } from "../viewer/review.js" */

/**
 * docs/internals/engine.md describes these. Offsets are unified rows.
 *
 * @typedef {Record<"generated" | "patterns" | "moved" | "unique", number>} Lines
 * @typedef {Record<"patterns" | "moves" | "hints" | "findings" | "files" | "files_left" | "left" | "folded", number> &
 *   {summary: string, lines: Lines, limits: string[], unparsed: {reason: string, files: number}[]}} Overview
 * @typedef {Record<"file" | "offset" | "rows" | "line", number> & {path: string}} Run Adjacent rows of one side.
 * @typedef {{before: Run | null, after: Run | null}} Sides
 * @typedef {Run & {deleted: number, added: number}} Edit
 * @typedef {Record<"index" | "uses" | "files" | "near", number> &
 *   {id: string, label: string, rule: "formatting" | "imports" | "rename" | "rewrite", shown: Sides}} Pattern
 * @typedef {Sides & {beside: string, alike: number}} Use
 * @typedef {Sides & {reason: string, code: string, pattern: number | null}} Finding
 * @typedef {{index: number, from: Run, to: Run, edited: number}} Move
 * @typedef {{rule: string, reason: string, file: number, path: string, offset: number | null}} Hint
 * @typedef {Record<"index" | "files" | "first_file" | "folders" | "left", number> & {path: string, lines: Lines}} Folder
 * @typedef {[read: boolean, left: number, folded: number, patterns: number[] | null]} Remaining
 * @typedef {{offset: number, rows: number, lines: number, reason: "generated" | "pattern" | "moved", patterns: number[]}} Fold
 * @typedef {Finding & {offset: number, rows: number, unchanged: boolean, patterns: number[]}} Open
 * @typedef {Move & {side: "from" | "to", changed: number[]}} MarkedMove
 * @typedef {{end: number, edits: Edit[], patterns: Pattern[], moves: MarkedMove[], hints: Hint[], folds: Fold[], open: Open[]}} Marks
 *
 * @typedef {object} Status
 * @property {"absent" | "working" | "ready" | "failed"} state Absent until somebody asks for it.
 * @property {number} [fraction] How far the work is, where that is known.
 * @property {string} [failure]
 */

/**
 * @template Item
 * @typedef {{items: Item[], total: number}} List
 */

const PAGE = 100;
const LONGEST_PAGE = 1000;

/** @type {WeakMap<Review, Analysis>} */
const known = new WeakMap();

/**
 * Returns the one analysis of a mounted viewer. It starts by itself where that is cheap: a server or the archive has
 * it, or the review is small.
 * @param {{review: Review, signal: AbortSignal}} viewer
 */
export function analysisOf({ review, signal }) {
  const analysis = known.get(review) ?? new Analysis(review, signal);
  known.set(review, analysis);
  return analysis;
}

/** The analysis of one view. Every method that reads it asks for it first, and waits until it is ready. */
export class Analysis {
  /** @type {Status} */
  status = { state: "absent" };
  #review;
  #signal;
  /** @type {((status: Status) => void)[]} */
  #watchers = [];
  /** @type {Promise<void> | undefined} */
  #work;

  /**
   * @param {Review} review
   * @param {AbortSignal} signal
   */
  constructor(review, signal) {
    this.#review = review;
    this.#signal = signal;
    review.call("analysis.cheap").then((cheap) => cheap && this.ready()).catch(() => {}); // the status says what failed
  }

  /**
   * Tells the status at once, and whenever it changes.
   * @param {(status: Status) => void} watcher
   */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher(this.status);
  }

  /** Asks for the analysis, again if it has failed. */
  ready() {
    return (this.#work ??= this.#prepare());
  }

  /** @returns {Promise<Overview>} */
  overview() {
    return this.#read("overview", {});
  }

  /** @returns {Promise<List<Pattern>>} */
  patterns(from = 0, limit = PAGE) {
    return this.#list("patterns", { from, limit });
  }

  /**
   * @param {number} pattern its index
   * @returns {Promise<Use[]>} all that are listed, which is at most 5,000
   */
  async uses(pattern) {
    const uses = [];
    for (let more = true; more;) {
      /** @type {List<Use>} */
      const { items, total } = await this.#list("uses", { pattern, from: uses.length, limit: LONGEST_PAGE });
      uses.push(...items);
      more = items.length > 0 && uses.length < total;
    }
    return uses;
  }

  /**
   * @param {number} pattern its index
   * @returns {Promise<List<Edit>>} the unique edits that nearly match it
   */
  near(pattern, from = 0, limit = PAGE) {
    return this.#list("near", { pattern, from, limit });
  }

  /** @returns {Promise<List<Finding>>} */
  findings(from = 0, limit = PAGE) {
    return this.#list("findings", { from, limit });
  }

  /** @returns {Promise<List<Move>>} */
  moves(from = 0, limit = PAGE) {
    return this.#list("moves", { from, limit });
  }

  /** @returns {Promise<List<Hint>>} */
  hints(from = 0, limit = PAGE) {
    return this.#list("hints", { from, limit });
  }

  /** @returns {Promise<List<Folder> & {folder: Folder}>} */
  folders(folder = 0, from = 0, limit = PAGE) {
    return this.#list("folders", { folder, from, limit });
  }

  /** @returns {Promise<List<Remaining>>} for up to 5,000 files */
  remaining(from = 0) {
    return this.#list("remaining", { from, limit: 5000 });
  }

  /**
   * @param {number} file
   * @param {number} offset
   * @param {number} end
   * @returns {Promise<Marks>} whose end falls short only past 1,000 edits
   */
  marks(file, offset, end) {
    return this.#read("marks", { file, offset, end });
  }

  /**
   * @template Result
   * @param {string} operation
   * @param {import("../viewer/types.js").Fields} fields
   * @returns {Promise<Result>}
   */
  async #read(operation, fields) {
    await this.ready();
    return this.#review.call(operation, fields);
  }

  /**
   * The engine ends a list early rather than start it again for each block that it lacks.
   * @template {List<unknown>} Result
   * @param {string} operation
   * @param {import("../viewer/types.js").Fields & {from: number, limit: number}} fields
   * @returns {Promise<Result>}
   */
  async #list(operation, fields) {
    /** @type {Result & {short: boolean}} */
    const list = await this.#read(operation, fields);
    for (let last = list; last.short; list.items.push(...last.items)) {
      last = await this.#read(operation, {
        ...fields,
        from: fields.from + list.items.length,
        limit: fields.limit - list.items.length,
      });
    }
    return list;
  }

  async #prepare() {
    this.#tell({ state: "working" });
    try {
      while (this.status.state !== "ready") {
        this.#signal.throwIfAborted();
        this.#tell(await this.#review.call("analysis.advance"));
      }
    } catch (error) {
      this.#work = undefined;
      this.#tell({ state: "failed", failure: error instanceof Error ? error.message : String(error) });
      throw error;
    }
  }

  /** @param {Status} status */
  #tell(status) {
    this.status = status;
    if (!this.#signal.aborted) { for (const watcher of this.#watchers) watcher(status); }
  }
}
