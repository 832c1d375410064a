/** @import { Status } from "../../overview/analysis.js" */
/** @import { Fields, Manifest } from "../../viewer/types.js" */
/** @import { Source } from "./source.js" */
import { joined, openSource, sizeOnceReady } from "./source.js";

/** A patch up to this size is analysed unasked, since that takes only a moment. */
const SMALL_BYTES = 2 << 20;
const REPORT_MS = 100;
const MAX_POLL_MS = 1000;

/** The engine's operations that read an analysis. */
export const READS_ANALYSIS = new Set([
  "overview",
  "patterns",
  "places",
  "uses",
  "near",
  "unique",
  "findings",
  "to_read",
  "moves",
  "hints",
  "folders",
  "remaining",
  "marks",
]);

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits for a server's analysis. What the archive itself says is only its uploader's claim. */
export class ServedAnalysis {
  /** @type {Source | undefined} the archive with its tail */
  source;
  #archive;
  #url;
  #polls = 0;

  /**
   * @param {Source} archive
   * @param {string} archiveURL
   */
  constructor(archive, archiveURL) {
    this.#archive = archive;
    this.#url = archiveURL.replace(/\/archive(?=\?|$)/, "/analysis");
  }

  async cheap() {
    return true;
  }

  /** @returns {Promise<Status>} */
  async advance() {
    if (this.source) return { state: "ready" };
    await pause(Math.min(this.#polls++ * REPORT_MS, MAX_POLL_MS));
    const size = await sizeOnceReady(this.#url);
    if (size === undefined) return { state: "working" };
    this.source = joined(this.#archive, openSource({ kind: "range", url: this.#url, size }));
    return { state: "ready" };
  }
}

/** Takes the analysis from the archive if this release's rules made it, or else has the engine make it. */
export class LocalAnalysis {
  source = undefined;
  #read;
  /** @type {Fields[string] | undefined} the view that the engine has begun on */
  #started;

  /** @param {(operation: string, fields: Fields) => Promise<string>} read */
  constructor(read) {
    this.#read = read;
  }

  /** @param {Fields} fields */
  async cheap(fields) {
    const { totals } = await this.#view(fields);
    return totals.bytes <= SMALL_BYTES || this.#isStored(fields);
  }

  /**
   * Works for a moment. Reading calls come in before the page asks for the next.
   * @param {Fields} fields
   * @returns {Promise<Status>}
   */
  async advance(fields) {
    try {
      if (this.#started !== fields.view) {
        if (await this.#isStored(fields)) return { state: "ready" };
        await this.#read("analyse.start", fields);
        this.#started = fields.view;
      }
      const { done, rows, total } = JSON.parse(await this.#read("analyse.step", fields));
      return done ? { state: "ready" } : { state: "working", fraction: rows / Math.max(total, 1) };
    } catch (error) {
      this.#started = undefined;
      throw error;
    }
  }

  /**
   * Earlier rules folded changes that matter, so their analysis counts as none.
   * @param {Fields} fields
   * @returns {Promise<boolean>}
   */
  async #isStored(fields) {
    const { analysed } = await this.#view(fields);
    if (!analysed) return false;
    const { current } = JSON.parse(await this.#read("overview", fields));
    return current;
  }

  /**
   * Waits for an import to end.
   * @param {Fields} fields
   */
  async #view({ view }) {
    for (;; await pause(REPORT_MS)) {
      /** @type {Manifest} */
      const { growing, views } = JSON.parse(await this.#read("review", {}));
      if (growing) continue;
      const found = views?.find(({ name }) => name === view);
      if (!found) throw new Error(`the review has no view named ${view}`);
      return found;
    }
  }
}
