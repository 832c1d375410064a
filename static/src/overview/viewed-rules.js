/** @import { Surface } from "../viewer/types.js" */
/** @import { Analysis, Pattern } from "./analysis.js" */
import { marksOf } from "../viewer/viewed/controls.js";
import { storeOf } from "../viewer/viewed/stores.js";
import { remainingOf } from "./remaining.js";

const PREFIX = "pattern-";
const PATH = "(pattern)"; // a mark needs one
const PAGE = 1000;

/** The patterns that the reader has marked as viewed. It sends "change". */
export class Ticks extends EventTarget {
  #surface;
  #analysis;
  #store;
  /** @type {Set<number>} */
  #ticked = new Set();
  /** @type {Promise<void> | undefined} */
  #loading;
  /** @type {Promise<unknown>} one save at a time, so that the last one wins */
  #turn = Promise.resolve();

  /**
   * @param {Surface} surface
   * @param {Analysis} analysis
   */
  constructor(surface, analysis) {
    super();
    this.#surface = surface;
    this.#analysis = analysis;
    this.#store = storeOf(surface.root);
  }

  /** @param {number} pattern its index */
  has(pattern) {
    return this.#ticked.has(pattern);
  }

  /** Reads the ticks from earlier, again if that has failed. */
  load() {
    this.#loading ??= this.#read();
    this.#loading.catch(() => (this.#loading = undefined));
    return this.#loading;
  }

  /**
   * @param {Pattern} pattern
   * @param {boolean} ticked
   */
  set({ id, index }, ticked) {
    const saved = this.#turn.then(async () => {
      await this.load();
      await this.#store.save([{ path: PATH, fingerprint: PREFIX + id }], ticked);
      if (ticked) this.#ticked.add(index);
      else this.#ticked.delete(index);
      await this.#show();
    });
    this.#turn = saved.catch(() => {});
    return saved;
  }

  async #read() {
    const ids = new Set(
      (await this.#store.load()).flatMap(([, key]) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [])),
    );
    for (let from = 0, total = 1; ids.size > 0 && from < total; from += PAGE) {
      const list = await this.#analysis.patterns(from, PAGE);
      for (const { id, index } of list.items) if (ids.delete(id)) this.#ticked.add(index);
      ({ total } = list);
    }
    const { file, offset } = this.#surface.place();
    if (this.#ticked.size > 0) await this.#show(offset > 0 || this.#surface.chosen() ? file : undefined);
  }

  /** @param {number} [open] a file that the reader is in the middle of */
  async #show(open) {
    const remaining = await remainingOf(this.#analysis);
    const covered = remaining.flatMap((
      [, , , patterns],
      file,
    ) => (patterns?.length && patterns.every((each) => this.has(each)) ? file : []));
    void marksOf(this.#surface).cover(covered, open);
    this.dispatchEvent(new Event("change"));
  }
}
