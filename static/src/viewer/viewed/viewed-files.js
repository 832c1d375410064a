/** @import { Tree } from "../../tree/tree.js" */
/** @import { Review } from "../review.js" */
/** @import { ViewedMark, ViewedStore } from "./stores.js" */
import { count, messageOf } from "../../dom/text.js";
import { keyOf } from "./stores.js";

const BATCH_FILES = 250;

/**
 * @typedef {object} ViewedListener
 * @property {(file: number) => void} found A mark from earlier holds for this file.
 * @property {(files: number[], viewed: boolean) => void} changed The reader has set these, or a failed save set them back.
 * @property {(message: string, retry?: () => void) => void} notice
 */

/** Which files of a view the reader has marked as viewed. */
export class ViewedFiles {
  #review;
  #view;
  #tree;
  #store;
  #listener;
  /** @type {Set<string>} */
  #hints = new Set();
  /** @type {Set<string>} the keys that the store holds */
  #saved = new Set();
  /** @type {Map<number, Promise<ViewedMark>>} */
  #marks = new Map();
  /** @type {Map<number, object>} the last request for each file that the reader has set */
  #requests = new Map();
  /** @type {Promise<unknown>} the store takes one request at a time, so that the last one wins */
  #turn = Promise.resolve();
  /** @type {Set<number>} files that show as viewed only because their patterns are ticked */
  #covered = new Set();
  #scanning = Promise.resolve();
  #scanned = 0;

  /**
   * @param {Review} review
   * @param {string} view
   * @param {Tree} tree
   * @param {ViewedStore} store
   * @param {ViewedListener} listener
   */
  constructor(review, view, tree, store, listener) {
    this.#review = review;
    this.#view = view;
    this.#tree = tree;
    this.#store = store;
    this.#listener = listener;
  }

  /** @param {number} file */
  has(file) {
    return this.#tree.viewed.has(file);
  }

  /** Reads the marks from earlier, and says whether there are any. */
  load() {
    return this.#inTurn(async () => {
      for (const [hint, key] of await this.#store.load()) {
        this.#hints.add(hint);
        this.#saved.add(key);
      }
      this.#scanned = 0;
      return this.#saved.size > 0;
    });
  }

  /**
   * Whether a file is viewed, without waiting for the scan to reach it.
   * @param {number} file
   * @param {string} path
   */
  async check(file, path) {
    if (!this.has(file) && this.#settled(file) && this.#hints.has(this.#store.hint(path))) {
      const key = keyOf(await this.#markOf(file));
      if (this.#saved.has(key) && !this.#requests.has(file) && !this.has(file)) this.#listener.found(file);
    }
    return this.has(file);
  }

  /**
   * Checks the files that the tree has gained, one at a time, so that rows never wait for more than one.
   * @param {AbortSignal} signal
   */
  scan(signal) {
    return (this.#scanning = this.#scanning.then(async () => {
      while (
        this.#hints.size > 0 && this.#scanned < this.#tree.length && this.#settled(this.#scanned) && !signal.aborted
      ) {
        const file = this.#scanned++;
        const path = this.#tree.path(file);
        // A file that cannot be read stays unmarked, and its rows say why.
        if (this.#hints.has(this.#store.hint(path))) await this.check(file, path).catch(() => {});
      }
    }));
  }

  /**
   * Marks or unmarks any number of files, at the reader's request only. They show so at once. Those that cannot be
   * saved go back, and the reader is told.
   * @param {number[]} files
   * @param {boolean} viewed
   * @returns {Promise<boolean>} whether all were saved
   */
  async set(files, viewed) {
    if (!files.every((file) => this.#settled(file))) {
      this.#listener.notice("This file is still being read, so it cannot be marked yet.");
      return false;
    }
    const request = {};
    const before = new Set(files.filter((file) => this.has(file)));
    for (const file of files) this.#requests.set(file, request);
    if (files.filter((file) => this.#covered.delete(file)).length > 0 && !viewed) {
      this.#listener.notice(
        "Every edit in this file is in a ticked pattern, so it will show as viewed again until you untick that in the Overview.",
      );
    }
    this.#listener.changed(files, viewed);
    return this.#inTurn(async () => {
      let done = 0;
      try {
        for (; done < files.length; done += BATCH_FILES) {
          await this.#save(files.slice(done, done + BATCH_FILES), viewed);
        }
        return true;
      } catch (error) {
        const unsaved = files.slice(done);
        await this.#restore(unsaved, request, before);
        const what = unsaved.length === 1 ? "The viewed mark was" : `${count(unsaved.length)} viewed marks were`;
        this.#listener.notice(`${what} not saved: ${messageOf(error)}.`, () => void this.set(unsaved, viewed));
        return false;
      }
    });
  }

  /**
   * Shows files as viewed without a mark of their own, in place of those given before.
   * @param {number[]} files
   * @param {number} [open] one that must not fold
   */
  async cover(files, open) {
    const wanted = new Set(files);
    const lost = [...this.#covered].filter((file) => !wanted.has(file));
    const gained = files.filter((file) => !this.has(file));
    for (const file of lost) this.#covered.delete(file);
    for (const file of gained) this.#covered.add(file);
    this.#listener.changed(lost, false);
    this.#listener.changed(gained.filter((file) => file !== open), true);
    if (open !== undefined && gained.includes(open)) this.#listener.found(open);
    // The scan passed over these while they were covered.
    for (const file of lost) {
      if (file < this.#tree.length) {
        await this.check(file, this.#tree.path(file)).then((own) => own && this.#listener.changed([file], true),
          () => {});
      }
    }
  }

  /**
   * @param {number[]} files
   * @param {boolean} viewed
   */
  async #save(files, viewed) {
    const marks = [];
    for (const file of files) marks.push(await this.#markOf(file));
    const caveat = await this.#store.save(marks, viewed);
    for (const mark of marks) {
      if (viewed) this.#saved.add(keyOf(mark));
      else this.#saved.delete(keyOf(mark));
    }
    if (caveat) this.#listener.notice(caveat);
  }

  /**
   * Shows files as the store has them, unless the reader has set them again since.
   * @param {number[]} files
   * @param {object} request
   * @param {Set<number>} before those that showed as viewed, for files whose marks are not known
   */
  async #restore(files, request, before) {
    const marks = await Promise.all(files.map((file) => this.#marks.get(file)?.catch(() => undefined)));
    const stored = marks.map((mark, i) => (mark ? this.#saved.has(keyOf(mark)) : before.has(files[i])));
    for (const viewed of [true, false]) {
      this.#listener.changed(files.filter((file, i) => stored[i] === viewed && this.#requests.get(file) === request),
        viewed);
    }
  }

  /** @param {number} file */
  #markOf(file) {
    const mark = this.#marks.get(file) ?? this.#read(file);
    this.#marks.set(file, mark);
    mark.catch(() => this.#marks.delete(file));
    return mark;
  }

  /**
   * @param {number} file
   * @returns {Promise<ViewedMark>}
   */
  async #read(file) {
    const path = file < this.#tree.length ? this.#tree.path(file) : (await this.#review.file({ file })).path;
    const { fingerprint } = await this.#review.call("fingerprint", { file });
    return fingerprint ? { path, fingerprint } : { path, fingerprint, place: `${this.#view}/${file}` };
  }

  /**
   * Whether indexing has all of a file.
   * @param {number} file
   */
  #settled(file) {
    return !this.#review.growing || file < this.#review.totals.files - 1;
  }

  /**
   * @template Result
   * @param {() => Promise<Result>} work
   */
  #inTurn(work) {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }
}
