/** @import { Comment, CommentStore, Outbox, Thread } from "./types.js" */

const GATHER_MS = 100;
const SINGLE_READS = 12; // beyond this many changed threads, reading all is cheaper

/** @param {Comment} comment */
export const isDraft = ({ mine, state }) => mine && state === "draft";

/** @type {(threads: Iterable<Thread>, comment: string) => Thread | undefined} */
export const threadWith = (threads, comment) =>
  [...threads].find(({ comments }) => comments.some(({ id }) => id === comment));

/** @type {<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value) => void} */
export function addToGroup(groups, key, value) {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

/** The threads of one view, kept in step with their store. */
export class ThreadCache {
  /** @type {Map<string, Thread>} oldest first */
  threads = new Map();
  /** Whether all have been read once. */
  complete = false;
  /** @type {Outbox | undefined} as of the last read, from a store that sends */
  outbox;
  #store;
  #changed;
  #failed;
  /** @type {Map<number, Thread[]> | undefined} */
  #byFile;
  /** One read runs at a time, so that an old answer never replaces a newer one. */
  #reads = Promise.resolve();
  /** @type {Set<string | undefined>} threads to read; undefined stands for all */
  #stale = new Set();

  /**
   * @param {CommentStore} store
   * @param {() => void} changed
   * @param {(error: unknown) => void} failed
   */
  constructor(store, changed, failed) {
    this.#store = store;
    this.#changed = changed;
    this.#failed = failed;
  }

  /** @param {number} file */
  inFile(file) {
    if (!this.#byFile) {
      this.#byFile = new Map();
      for (const thread of this.threads.values()) addToGroup(this.#byFile, thread.place?.file ?? -1, thread);
    }
    return this.#byFile.get(file) ?? [];
  }

  /** @param {string} [thread] all of them without */
  read(thread) {
    return this.#read(thread ? [thread] : undefined);
  }

  /** @param {string[]} [threads] all of them without */
  #read(threads) {
    const read = this.#reads.then(async () => {
      // The count comes first, so that it never includes a draft of this turn that the page does not show yet.
      const outbox = await this.#store.outbox?.();
      if (!threads) await this.#readAll();
      else for (const thread of threads) await this.#readOne(thread);
      this.outbox = outbox;
      this.#notify();
    });
    this.#reads = read.catch(() => {});
    return read;
  }

  /**
   * As read, for changes that may come in bursts.
   * @param {string} [thread]
   */
  readSoon(thread) {
    if (this.#stale.size === 0) setTimeout(() => void this.#reads.then(() => this.#readStale()), GATHER_MS);
    this.#stale.add(thread);
  }

  /**
   * Needs no read, since a server that only waited for the drafts is gone by now.
   * @param {string} state
   */
  markSent(state) {
    const recipient = this.outbox?.recipient ?? "";
    this.outbox = { drafts: 0, later: 0, recipient: recipient === "command" ? "ended" : recipient };
    for (const thread of this.threads.values()) {
      if (!thread.comments.some(isDraft)) continue;
      const comments = thread.comments.map((comment) => (isDraft(comment) ? { ...comment, state } : comment));
      this.threads.set(thread.id, { ...thread, comments });
    }
    this.#notify();
  }

  #readStale() {
    const readsAll = this.#stale.has(undefined) || this.#stale.size > SINGLE_READS;
    const stale = readsAll ? undefined : [...this.#stale].filter((thread) => thread !== undefined);
    this.#stale.clear();
    this.#read(stale).catch(this.#failed);
  }

  /** @param {string} id */
  async #readOne(id) {
    const thread = await this.#store.thread(id);
    if (thread) this.threads.set(thread.id, thread);
    else this.threads.delete(id);
  }

  async #readAll() {
    const gone = new Set(this.threads.keys());
    let cursor = "";
    while (true) {
      const { threads, next_cursor } = await this.#store.list(cursor);
      for (const thread of threads ?? []) {
        this.threads.set(thread.id, thread);
        gone.delete(thread.id);
      }
      if (!next_cursor) break;
      cursor = next_cursor;
      this.#notify();
    }
    for (const id of gone) this.threads.delete(id);
    this.complete = true;
  }

  #notify() {
    this.#byFile = undefined;
    this.#changed();
  }
}
