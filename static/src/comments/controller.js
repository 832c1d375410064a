/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { CommentStore, Item, Thread, UnsentComment } from "./types.js" */
import { find, findAll } from "../dom/elements.js";
import { messageOf } from "../dom/text.js";
import { keepInSight } from "../overview/filter/switch.js";
import { Composer, OTHER_TURN } from "./composer.js";
import { InlineThreads } from "./inline-threads.js";
import { CommentPanel } from "./panel.js";
import { SendBar } from "./send-bar.js";
import { randomID } from "./stored-items.js";
import { Unreachable } from "./stores.js";
import { cloneButton } from "./templates.js";
import { ThreadCache, threadWith } from "./thread-cache.js";
import { ThreadView } from "./thread-view.js";
import { takeUpUnsent } from "./unsent.js";

/** @param {UnsentComment} unsent */
function subjectKey({ review, view, thread, edits, place }) {
  return thread
    ? [thread, edits].join()
    : [review, view, place?.file, place?.side, place?.line, place?.end_line].join();
}

/** Holds one viewer's threads and composers, and draws them among the rows, in the panel and in the send bar. */
export class CommentController {
  /** @type {Composer[]} */
  composers = [];
  /** @type {Set<string>} resolved threads that the reader has opened */
  opened = new Set();
  #viewer;
  #inline;
  /** @type {Map<string, ThreadView>} */
  #views = new Map();
  #readFailed = false;
  #unreachable = false;

  /**
   * @param {Viewer} viewer
   * @param {CommentStore} store
   */
  constructor(viewer, store) {
    this.#viewer = viewer;
    this.store = store;
    this.review = viewer.review;
    this.cache = new ThreadCache(store, () => this.redraw(), (error) => this.#reportReadFailure(error));
    this.#inline = new InlineThreads(viewer, this);
    this.panel = new CommentPanel(viewer, this);
    this.bar = new SendBar(this, viewer.root.querySelector("a[data-finish]"));
    viewer.root.append(this.bar.root);
  }

  /** Takes up what an earlier visit left unfinished or unsaved, and reads the threads. */
  async start() {
    if (this.store.writable) await takeUpUnsent(this, this.#viewer.signal);
    const read = this.#readAll();
    this.store.follow((thread) => (this.#readFailed ? void this.#readAll() : this.cache.readSoon(thread)), read);
    await read;
  }

  /** Whether the command that served this page is over. A room's server is expected back. */
  get ended() {
    const recipient = this.cache.outbox?.recipient;
    return recipient === "ended" || (this.#unreachable && (recipient === "command" || recipient === "nobody"));
  }

  /**
   * Words where text was begun, unless that was here.
   * @param {UnsentComment} unsent
   */
  otherPlaceOf({ review, view }) {
    if (review !== this.store.review) return OTHER_TURN;
    return view === this.#viewer.root.dataset.view ? "" : "another view";
  }

  redraw() {
    const viewer = this.#viewer;
    const { threads, complete } = this.cache;
    if (viewer.signal.aborted) return;
    const prerendered = complete || threads.size > 0 ? findAll(viewer.root, "[data-static-comments]") : [];
    if (prerendered.length > 0) viewer.keepPosition(() => prerendered.forEach((each) => each.remove()));
    keepInSight(viewer, [...threads.values(), ...this.threadlessComposers()].flatMap(({ place }) => place ?? []));
    for (const composer of this.composers) composer.updateControls();
    this.#inline.draw();
    this.panel.draw();
    this.bar.draw();
    viewer.root.toggleAttribute("data-ended", this.ended);
    if (complete) viewer.root.dataset.comments = "ready";
  }

  /** Those that begin a thread, and those whose thread is gone. */
  threadlessComposers() {
    const { threads, complete } = this.cache;
    return this.composers.filter(({ unsent }) => !unsent.thread || (complete && !threads.has(unsent.thread)));
  }

  /** @param {Thread} thread */
  composersIn({ id }) {
    return this.composers.filter(({ unsent }) => unsent.thread === id);
  }

  /**
   * Gives the same element for as long as it is in the page, brought up to date.
   * @param {Item} item
   */
  elementOf(item) {
    if (item instanceof Composer) return item.drawAsThread();
    const view = this.#views.get(item.id) ?? new ThreadView(this);
    this.#views.set(item.id, view);
    return view.draw(item);
  }

  forgetRemovedElements() {
    for (const [id, view] of this.#views) if (!view.root.isConnected) this.#views.delete(id);
  }

  /**
   * Opens a composer, or returns to the one that is open on the same subject.
   * @param {Partial<UnsentComment>} subject
   */
  async compose(subject) {
    if (this.ended) return;
    const fresh = {
      id: randomID(),
      key: "",
      review: this.store.review,
      view: this.#viewer.root.dataset.view ?? "",
      thread: "",
      edits: "",
      place: null,
      body: "",
      attachments: [],
      ...subject,
    };
    let composer = this.composers.find(({ unsent }) => !unsent.key && subjectKey(unsent) === subjectKey(fresh));
    if (!composer) {
      composer = new Composer(fresh, this);
      this.composers.push(composer);
    }
    this.redraw();
    const amongRows = fresh.thread || fresh.place?.line;
    if (amongRows && composer.form.checkVisibility()) composer.focus();
    else await this.show(composer);
  }

  /**
   * @param {Composer} composer
   * @param {string} threadID takes over the focus
   */
  close(composer, threadID) {
    const focused = composer.form.contains(document.activeElement);
    this.composers = this.composers.filter((each) => each !== composer);
    this.store.unsent.set(composer.unsent.id, undefined);
    this.redraw();
    if (!focused) return;
    const thread = this.cache.threads.get(threadID);
    if (thread && !thread.place) void this.show(thread);
    else this.returnFocus(threadID);
  }

  /** @param {Item} item */
  async show(item) {
    if (item instanceof Composer) {
      await this.#reveal(this.cache.threads.get(item.unsent.thread) ?? item);
      return item.focus();
    }
    this.opened.add(item.id);
    await this.#reveal(item);
    const shown = this.elementOf(item);
    shown.focus({ preventScroll: true });
    shown.scrollIntoView({ block: "nearest" });
  }

  /** @param {string | undefined} comment */
  async showLinked(comment) {
    if (!comment || !this.cache.complete) return;
    const thread = threadWith(this.cache.threads.values(), comment);
    if (thread) await this.show(thread);
    else this.bar.showFailure("The comment that this link names was deleted, or is another person's draft.");
  }

  /** Puts the focus where the keys work: on a thread, or else on the rows. */
  returnFocus(thread = "") {
    const shown = this.#views.get(thread)?.root;
    const target = shown?.isConnected ? shown : find(this.#viewer.root, "[data-scroller]");
    target.focus({ preventScroll: true });
  }

  /**
   * Waits for a change to a thread in the store, and shows the outcome.
   * @param {string} thread
   * @param {Promise<unknown> | undefined} change
   * @param {string} failure
   */
  async showChange(thread, change, failure) {
    try {
      await change;
      await this.cache.read(thread);
      if (document.activeElement === document.body) this.returnFocus(thread);
    } catch (error) {
      this.bar.showFailure(`${failure}: ${messageOf(error)}.`);
    }
  }

  /** @param {Item} item */
  async #reveal(item) {
    if (!item.place) return this.panel.reveal(item);
    this.panel.closeIfOverRows();
    await this.#inline.reveal(item, item.place);
  }

  async #readAll() {
    try {
      await this.cache.read();
      if (!this.#readFailed) return;
      this.#readFailed = this.#unreachable = false;
      this.bar.showMessage("");
      this.redraw();
    } catch (error) {
      this.#reportReadFailure(error);
    }
  }

  /** @param {unknown} error */
  #reportReadFailure(error) {
    if (this.#readFailed) return;
    this.#readFailed = true;
    this.#unreachable = error instanceof Unreachable;
    if (this.ended) return this.redraw();
    const outcome = this.cache.complete ? "may be out of date" : "could not be read";
    this.bar.showFailure(`The comments ${outcome}: ${messageOf(error)}.`, cloneButton("reload", () => this.#readAll()));
  }
}
