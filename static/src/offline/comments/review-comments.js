/** @import { NewComment } from "../../comments/types.js" */
/** @import { Engine } from "../../engine/engine.js" */
/** @import { Manifest } from "../../engine/types.js" */
/** @import { CarriedThread } from "./carried.js" */
/** @import { OfflineComment, Resolution, ReviewIdentity } from "./file.js" */
import { randomID } from "../../comments/stored-items.js";
import { messageOf } from "../../dom/text.js";
import { readCarried } from "./carried.js";
import { decodeFile, encodeFile } from "./file.js";
import { CODE_LINES, CommentStorage, restoreBody, storedAuthor } from "./storage.js";
import { placeFrom, quoteFrom } from "./untrusted.js";

/** The comments on one review, in all its views: those that it carries, and the reader's. It tells of each "change". */
export class ReviewComments extends EventTarget {
  /** @type {CarriedThread[]} */
  carried = [];
  /** Why the carried comments could not be read. */
  failure = "";
  /** @type {Map<string, OfflineComment>} */
  comments = new Map();
  /** @type {Map<string, Resolution>} by thread */
  resolutions = new Map();
  /** @type {Set<string>} The ids of what no file holds yet. */
  unsaved = new Set();
  author = storedAuthor();
  #engine;
  /** @type {Map<string, string[]>} by comment, the lines that the storage leaves out of its body */
  #code = new Map();

  /**
   * @param {Engine} engine
   * @param {ReviewIdentity} review
   */
  constructor(engine, review) {
    super();
    this.#engine = engine;
    this.review = review;
    this.storage = new CommentStorage(review.views.map(({ name, digest }) => name + digest).join("_"));
  }

  /**
   * Reads what the open file carries, which another file with the same patches need not.
   * @param {Manifest} manifest
   */
  async open({ title, extensions }) {
    this.failure = "";
    const { review, threads } = await readCarried(this.#engine, extensions ?? []).catch((error) => {
      this.failure = messageOf(error);
      return { review: "", threads: [] };
    });
    this.carried = threads;
    Object.assign(this.review, { id: review, title });
    await this.restore();
  }

  /** Takes what the browser's storage holds, and reads the paths and quotes again. */
  async restore() {
    const { comments, resolutions, unsaved } = this.storage.load();
    for (const { comment, lines } of comments) {
      const known = this.comments.get(comment.id);
      if (known) Object.assign(comment, { place: known.place, quote: known.quote });
      else await this.#readPlace(comment).then(() => this.#readQuote(comment)).catch(() => {}); // its words remain
      comment.body = restoreBody(lines, this.#code.get(comment.id) ?? []);
    }
    if (this.storage.works) {
      this.comments = new Map(comments.map(({ comment }) => [comment.id, comment]));
      this.resolutions = new Map(resolutions.map((resolution) => [resolution.thread, resolution]));
      this.unsaved = new Set(unsaved);
    } else { // what is in memory is then all there is of some
      for (const { comment } of comments) if (!this.comments.has(comment.id)) this.comments.set(comment.id, comment);
    }
    this.#changed();
  }

  /** @param {Pick<NewComment, "place" | "replyTo" | "body">} comment */
  async add({ place, replyTo, body }) {
    checkBody(body);
    const created_at = new Date().toISOString();
    const { author } = this;
    const comment = { id: randomID(), author, reply_to: replyTo, place, quote: [], body, revision: 0, created_at };
    await this.#readQuote(comment);
    await this.#readPlace(comment);
    this.#keep(comment, false);
    return comment.id;
  }

  /**
   * @param {string} id
   * @param {string} body
   */
  edit(id, body) {
    const comment = this.comments.get(id);
    if (!comment) throw new Error("this comment has been deleted");
    checkBody(body);
    if (body !== comment.body) this.#keep({ ...comment, body, revision: comment.revision + 1 }, false);
  }

  /** @param {string} id */
  remove(id) {
    this.comments.delete(id);
    this.unsaved.delete(id);
    this.storage.remove(id);
    const resolution = this.resolutions.get(id);
    if (resolution && ![...this.comments.values()].some(({ reply_to }) => reply_to === id)) {
      this.resolutions.delete(id);
      this.remove(resolution.id);
    }
    this.#changed();
  }

  /**
   * @param {string} thread
   * @param {boolean} resolved
   */
  resolve(thread, resolved) {
    const earlier = this.resolutions.get(thread);
    this.#keep({ id: earlier?.id ?? randomID(), thread, resolved, revision: earlier ? earlier.revision + 1 : 0 },
      false);
  }

  /** The reader's comments. */
  oldestFirst() {
    return [...this.comments.values()].toSorted((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  }

  /** Returns the file, and counts what it holds as saved. */
  save() {
    const comments = this.oldestFirst().map((comment) => ({ ...comment, author: comment.author || this.author }));
    const resolutions = [...this.resolutions.values()];
    const file = encodeFile(this.review, comments, resolutions);
    for (const entry of [...comments, ...resolutions]) this.#keep(entry, true);
    return file;
  }

  /**
   * Merges a saved file, and returns how many comments it holds. Of two versions the later stays.
   * @param {File} file
   */
  async load(file) {
    const { comments, resolutions } = await decodeFile(file, this.review);
    for (const comment of comments) {
      await this.#readPlace(comment);
      await this.#readQuote(comment).catch(() => {}); // a range that is too long keeps the file's quote
    }
    for (const entry of [...comments, ...resolutions]) {
      const known = "body" in entry ? this.comments.get(entry.id) : this.resolutions.get(entry.thread);
      if (known && known.revision >= entry.revision) continue;
      if (known) this.storage.remove(known.id);
      this.#keep(entry, true);
    }
    return comments.length;
  }

  /**
   * @param {OfflineComment | Resolution} entry
   * @param {boolean} saved
   */
  #keep(entry, saved) {
    if ("body" in entry) this.comments.set(entry.id, entry);
    else this.resolutions.set(entry.thread, entry);
    if (saved) this.unsaved.delete(entry.id);
    else this.unsaved.add(entry.id);
    this.storage.put(entry, saved, this.#code.get(entry.id));
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Gives a comment what the storage does not keep of its place: the path, and the code that its body may repeat.
   * @param {OfflineComment} comment
   */
  async #readPlace(comment) {
    if (!comment.place) return;
    const { view, file, side, line, end_line } = comment.place;
    const { path } = await this.#engine.call("file", { view, file });
    comment.place = { ...comment.place, path };
    if (!line) return;
    const to = Math.min(Math.max(line, end_line) + 1, line + CODE_LINES);
    const { lines } = await this.#engine.call("lines", { view, file, side, from: line, to });
    this.#code.set(comment.id, lines.map(({ text }) => text));
  }

  /**
   * The engine refuses a range that a server would not import.
   * @param {OfflineComment} comment
   */
  async #readQuote(comment) {
    const { view, file, side, line, end_line } = comment.place ?? placeFrom({});
    const to = Math.max(line, end_line) + 1;
    const quote = [];
    for (let from = line; from > 0;) {
      const { lines, next } = await this.#engine.call("quote", { view, file, side, from, to });
      quote.push(...lines);
      from = next;
    }
    comment.quote = quoteFrom(quote);
  }
}

/** @param {string} body which the composer has found neither blank nor too long */
function checkBody(body) {
  if (body.includes("\0")) throw new Error("a comment cannot hold a NUL character");
}
