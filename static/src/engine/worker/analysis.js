/** @import { Call } from "../operations.js" */
/** @import { AnalysisStatus } from "../types.js" */
/** @import { Source } from "./source.js" */
import { pause } from "../../dom/async.js";
import { concatenate, openSource, sizeOnceReady } from "./source.js";

/** A patch up to this size is analysed unasked, since that takes only a moment. */
const SMALL_BYTES = 2 << 20;
const POLL_MS = 100;
const MAX_POLL_MS = 1000;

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

  /** Whether searches may skip frames by the filter in source. */
  get vouchesForFilter() {
    return this.source !== undefined;
  }

  async cheap() {
    return true;
  }

  async isStored() {
    return this.source !== undefined;
  }

  /** @returns {Promise<AnalysisStatus>} */
  async advance() {
    if (this.source) return { state: "ready" };
    await pause(Math.min(this.#polls++ * POLL_MS, MAX_POLL_MS));
    const size = await sizeOnceReady(this.#url);
    if (size === undefined) return { state: "working" };
    this.source = concatenate(this.#archive, openSource({ kind: "range", url: this.#url, size }));
    return { state: "ready" };
  }
}

/** Takes the analysis from the archive if this release's rules made it, or else has the engine make it. */
export class LocalAnalysis {
  source = undefined;
  /** A file's filter is trusted as its index is. */
  vouchesForFilter = true;
  #call;
  /** @type {string | undefined} the view that the engine has begun on */
  #started;

  /** @param {Call} call */
  constructor(call) {
    this.#call = call;
  }

  /** @param {string} [view] */
  async cheap(view) {
    const { totals } = await this.#importedView(view);
    return totals.bytes <= SMALL_BYTES || this.isStored(view);
  }

  /**
   * Works for a moment. Reading calls come in before the page asks for the next.
   * @param {string} [view]
   * @returns {Promise<AnalysisStatus>}
   */
  async advance(view) {
    try {
      if (this.#started !== view) {
        if (await this.isStored(view)) return { state: "ready" };
        await this.#call("analyse.start", { view });
        this.#started = view;
      }
      const { done, rows, total } = await this.#call("analyse.step", { view });
      return done ? { state: "ready" } : { state: "working", fraction: rows / Math.max(total, 1) };
    } catch (error) {
      this.#started = undefined;
      throw error;
    }
  }

  /**
   * Earlier rules folded changes that matter, so their analysis counts as none.
   * @param {string} [view]
   */
  async isStored(view) {
    const { analysed } = await this.#importedView(view);
    if (!analysed) return false;
    const { current } = await this.#call("overview", { view });
    return current;
  }

  /**
   * Waits for an import to end.
   * @param {string} [name]
   */
  async #importedView(name) {
    let manifest = await this.#call("review", {});
    while (manifest.growing) {
      await pause(POLL_MS);
      manifest = await this.#call("review", {});
    }
    const view = manifest.views?.find((each) => each.name === name);
    if (!view) throw new Error(`the review has no view named ${name}`);
    return view;
  }
}
