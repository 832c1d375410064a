/** @import { Pattern } from "../engine/types.js" */
/** @import { ViewedFiles } from "../viewer/viewed/viewed-files.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { Analysis } from "./analysis.js" */
import { Queue } from "../dom/async.js";
import { storeOf } from "../viewer/viewed/stores.js";
import { MAX_ITEMS } from "./analysis.js";

const PATH = "(pattern)"; // a mark needs one

/** The rules that the reader has marked as viewed. It sends "change". */
export class ViewedRules extends EventTarget {
  #viewer;
  #analysis;
  #viewedFiles;
  #store;
  /** @type {Set<number>} */
  #viewed = new Set();
  /** A rule has the same id in every review, so its mark also names the workspace or, offline, the patch. */
  #scope = "";
  /** @type {Promise<void> | undefined} */
  #loading;
  /** One save at a time, so that the last one wins. */
  #saves = new Queue();

  /**
   * @param {Viewer} viewer
   * @param {Analysis} analysis
   * @param {ViewedFiles} viewedFiles
   */
  constructor(viewer, analysis, viewedFiles) {
    super();
    this.#viewer = viewer;
    this.#analysis = analysis;
    this.#viewedFiles = viewedFiles;
    this.#store = storeOf(viewer.root);
  }

  /** @param {number} pattern its index */
  has(pattern) {
    return this.#viewed.has(pattern);
  }

  /** Reads the marks from earlier, again if that has failed. */
  load() {
    this.#loading ??= this.#read();
    this.#loading.catch(() => (this.#loading = undefined));
    return this.#loading;
  }

  /**
   * @param {Pattern} pattern
   * @param {boolean} viewed
   */
  set({ id, index }, viewed) {
    return this.#saves.run(async () => {
      await this.load();
      await this.#store.save([{ path: PATH, fingerprint: this.#keyOf(id) }], viewed);
      if (viewed) this.#viewed.add(index);
      else this.#viewed.delete(index);
      await this.#show();
    });
  }

  /** @param {string} id */
  #keyOf(id) {
    return `pattern-${id}-${this.#scope}`;
  }

  async #read() {
    const { root, review } = this.#viewer;
    this.#scope = root.dataset.workspace || (await review.call("digest", {}));
    for (let from = 0;; from += MAX_ITEMS) {
      const { items, total } = await this.#analysis.list("patterns", { from, limit: MAX_ITEMS });
      const keys = items.map(({ id }) => this.#keyOf(id));
      const saved = new Set(keys.length > 0 ? await this.#store.find(keys) : []);
      for (const { id, index } of items) if (saved.has(this.#keyOf(id))) this.#viewed.add(index);
      if (from + MAX_ITEMS >= total) break;
    }
    const { place, chosenLines } = this.#viewer;
    const reading = place.offset > 0 || chosenLines.range();
    if (this.#viewed.size > 0) await this.#show(reading ? place.file : undefined);
  }

  /** @param {number} [open] a file that the reader is in the middle of */
  async #show(open) {
    const covered = [];
    for (const [file, [, , , patterns]] of (await this.#analysis.remaining()).entries()) {
      if (patterns?.length && patterns.every((pattern) => this.has(pattern))) covered.push(file);
    }
    void this.#viewedFiles.cover(covered, open);
    this.dispatchEvent(new Event("change"));
  }
}
