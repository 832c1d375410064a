/** @import { Call, Reply, Request } from "../engine/operations.js" */
/** @import { AnalysisStatus, List, Remaining } from "../engine/types.js" */
/** @import { Review } from "../viewer/review.js" */
import { messageOf } from "../dom/text.js";
import { parseExtension } from "../engine/base64.js";

/** @typedef {"patterns" | "uses" | "near" | "findings" | "moves" | "hints" | "folders" | "remaining"} ListOperation */

// The most that the engine lists at once.
export const MAX_ITEMS = 1000;
const MAX_FILES = 5000;

/**
 * The analysis of one view. It starts by itself where that is cheap: a server or the archive has it, or the review is
 * small. Every method that reads it asks for it first, and waits until it is ready.
 */
export class Analysis {
  /** @type {AnalysisStatus} */
  status = { state: "absent" };
  #review;
  #signal;
  /** @type {((status: AnalysisStatus) => void)[]} */
  #watchers = [];
  /** @type {Promise<void> | undefined} */
  #work;
  /** @type {Remaining[] | undefined} */
  #remaining;
  /** @type {Map<string, Promise<unknown>>} */
  #parts = new Map();

  /**
   * @param {Review} review
   * @param {AbortSignal} signal
   */
  constructor(review, signal) {
    this.#review = review;
    this.#signal = signal;
    // The status says what failed.
    review.call("analysis.cheap", {}).then((cheap) => (cheap ? this.#ready() : undefined)).catch(() => {});
  }

  /**
   * Tells the status at once, and whenever it changes.
   * @param {(status: AnalysisStatus) => void} watcher
   */
  watch(watcher) {
    this.#watchers.push(watcher);
    watcher(this.status);
  }

  /** @type {Call} */
  call = async (operation, request) => {
    await this.#ready();
    return this.#review.call(operation, request);
  };

  /**
   * Reads all of a slice. The engine ends a list early rather than start it again for each block that it lacks.
   * @template {ListOperation} Name
   * @param {Name} operation
   * @param {Request<Name>} request
   * @returns {Promise<Reply<Name>>}
   */
  async list(operation, request) {
    const list = await this.call(operation, request);
    /** @type {unknown[]} */
    const items = list.items;
    let part = list;
    while (part.short) {
      const rest = { from: request.from + items.length, limit: request.limit - items.length };
      part = await this.call(operation, { ...request, ...rest });
      items.push(...part.items);
    }
    return list;
  }

  /**
   * All that are listed, which is at most 5,000.
   * @param {number} pattern its index
   */
  uses(pattern) {
    return readAll((from) => this.list("uses", { pattern, from, limit: MAX_ITEMS }));
  }

  /**
   * Reads a part of the explanation, which is JSON. It gives nothing where the browser has made the analysis itself.
   * @param {string} part
   * @returns {Promise<unknown>}
   */
  explanation(part) {
    const read = this.#parts.get(part) ?? this.call("explanation", { part }).then(parseExtension);
    this.#parts.set(part, read);
    read.catch(() => this.#parts.delete(part));
    return read;
  }

  /** What is left to read of every file. */
  async remaining() {
    this.#remaining ??= await readAll((from) => this.list("remaining", { from, limit: MAX_FILES }));
    return this.#remaining;
  }

  /** Asks for the analysis, again if it has failed. */
  #ready() {
    this.#work ??= this.#prepare();
    return this.#work;
  }

  async #prepare() {
    this.#tell({ state: "working" });
    try {
      while (this.status.state !== "ready") {
        this.#signal.throwIfAborted();
        this.#tell(await this.#review.call("analysis.advance", {}));
      }
    } catch (error) {
      this.#work = undefined;
      this.#tell({ state: "failed", failure: messageOf(error) });
      throw error;
    }
  }

  /** @param {AnalysisStatus} status */
  #tell(status) {
    this.status = status;
    if (this.#signal.aborted) return;
    for (const watcher of this.#watchers) watcher(status);
  }
}

/**
 * @template Item
 * @param {(from: number) => Promise<List<Item>>} read
 */
async function readAll(read) {
  const all = [];
  while (true) {
    const { items, total } = await read(all.length);
    all.push(...items);
    if (items.length === 0 || all.length >= total) return all;
  }
}
