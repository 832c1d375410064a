/** @import { Surface } from "../viewer/types.js" */
/** @import { CommentStore, Item, Thread, Writing } from "./types.js" */
import { find, messageOf } from "../dom/elements.js";
import { Composer } from "./composer.js";
import { randomID } from "./templates.js";
import { Book } from "./thread-cache.js";
import { ThreadView } from "./thread-view.js";
import { Unsent } from "./unsent-storage.js";

/**
 * @typedef {object} Display
 * @property {() => void} changed
 * @property {(item: Item) => Promise<void>} bring Brings a thread or a composer into sight.
 * @property {(message: string, failed?: boolean) => void} say
 * @property {(error: unknown) => void} unread
 */

/** @param {Item} item */
export const placeOfItem = (item) => (item instanceof Composer ? item.writing.place : item.place);

/** @param {Writing} writing */
const subjectOf = ({ thread, edits, place }) =>
  [thread, edits, place?.file, place?.side, place?.line, place?.end_line].join();

/** What the reader has before them: the threads, and the comments that they are writing. */
export class Desk {
  store;
  book;
  unsent;
  changed;
  say;
  /** @type {Set<Composer>} */
  composers = new Set();
  /** @type {Set<string>} resolved threads that the reader has opened */
  opened = new Set();
  #surface;
  #bring;
  /** @type {Map<string, ThreadView>} */
  #views = new Map();

  /**
   * @param {Surface} surface
   * @param {CommentStore} store
   * @param {Display} display
   */
  constructor(surface, store, { changed, bring, say, unread }) {
    this.#surface = surface;
    this.#bring = bring;
    this.store = store;
    this.changed = changed;
    this.say = say;
    this.book = new Book(store, changed, unread);
    this.unsent = new Unsent(store.name);
  }

  /** Takes up what an earlier visit left unfinished or unsaved. */
  restore() {
    for (const writing of this.store.writable ? this.unsent.all() : []) {
      const composer = new Composer(writing, this);
      this.composers.add(composer);
      if (writing.key) void composer.save();
    }
    if (this.composers.size > 0) this.changed();
  }

  /** The composers that no thread holds. */
  loose() {
    return [...this.composers].filter(({ writing: { thread } }) =>
      !thread || (this.book.complete && !this.book.threads.has(thread))
    );
  }

  /** @param {Thread} thread */
  composersIn({ id }) {
    return [...this.composers].filter(({ writing }) => writing.thread === id);
  }

  /**
   * Gives the same element for as long as it is in the page, brought up to date.
   * @param {Item} item
   */
  draw(item) {
    if (item instanceof Composer) return item.card();
    const view = this.#views.get(item.id) ?? new ThreadView(this);
    this.#views.set(item.id, view);
    return view.draw(item);
  }

  /** Forgets the elements that have left the page. */
  sweep() {
    for (const [id, view] of this.#views) if (!view.root.isConnected) this.#views.delete(id);
  }

  /**
   * Opens a composer, or returns to the one that is open on the same subject.
   * @param {Partial<Writing>} subject
   */
  async write(subject) {
    const writing = {
      id: randomID(),
      key: "",
      thread: "",
      edits: "",
      place: null,
      quote: [],
      body: "",
      attachments: [],
      ...subject,
    };
    const composer =
      [...this.composers].find((each) => !each.writing.key && subjectOf(each.writing) === subjectOf(writing))
        ?? new Composer(writing, this);
    this.composers.add(composer);
    this.changed();
    const besideRows = writing.thread || writing.place?.line;
    if (besideRows && composer.form.checkVisibility()) composer.focus();
    else await this.show(composer);
  }

  /** @param {Item} item */
  async show(item) {
    if (item instanceof Composer) {
      await this.#bring(item);
      return item.focus();
    }
    this.opened.add(item.id);
    await this.#bring(item);
    const shown = this.draw(item);
    shown.focus({ preventScroll: true });
    shown.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Composer} composer
   * @param {string} thread
   */
  close(composer, thread) {
    const focused = composer.form.contains(document.activeElement);
    this.composers.delete(composer);
    this.unsent.drop(composer.writing);
    this.changed();
    const saved = this.book.threads.get(thread);
    if (focused && saved && !saved.place) void this.show(saved);
    else if (focused) this.rest(thread);
  }

  /**
   * Puts the focus where the keys work: on a thread, or else on the rows.
   * @param {string} thread
   */
  rest(thread = "") {
    const shown = this.#views.get(thread)?.root;
    (shown?.isConnected ? shown : find(this.#surface.root, "[data-scroller]")).focus({ preventScroll: true });
  }

  /**
   * Changes a thread in the store, and shows the outcome.
   * @param {string} thread
   * @param {string} failure
   * @param {() => Promise<unknown> | undefined} change
   */
  async alter(thread, failure, change) {
    try {
      await change();
      await this.book.read(thread);
      if (document.activeElement === document.body) this.rest(thread);
    } catch (error) {
      this.say(`${failure}: ${messageOf(error)}.`, true);
    }
  }
}
