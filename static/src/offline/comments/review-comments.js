/** @import { ThreadPlace } from "../../comments/types.js" */
/** @import { Engine } from "../../engine/engine.js" */
/** @import { Manifest } from "../../engine/types.js" */
/** @import { CarriedThread, Imported } from "./carried.js" */
/** @import { OfflineComment, Resolution, ReviewIdentity } from "./file.js" */
import { randomID } from "../../comments/stored-items.js";
import { messageOf } from "../../dom/text.js";
import { readLines } from "../../engine/lines.js";
import { readCarried } from "./carried.js";
import { decodeFile, encodeFile } from "./file.js";
import { CODE_LINES, CommentStorage, restoreBody, storeAuthor, storedAuthor } from "./storage.js";
import { OfflineUnsent } from "./unsent.js";
import { placeFrom, quoteFrom } from "./untrusted.js";

/** The comments on one review, in all its views: those that it carries, and the reader's. It tells of each "change". */
export class ReviewComments extends EventTarget {
  /** @type {CarriedThread[]} */
  carried = [];
  /** @type {Map<string, Imported>} What a server has made of the reader's comments and resolutions, by their ids. */
  imported = new Map();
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
    this.digest = review.views.map(({ name, digest }) => name + digest).join("_");
    this.storage = new CommentStorage(this.digest);
    this.unsent = new OfflineUnsent(this);
  }

  /**
   * Reads what the open file carries, which another file with the same patches need not.
   * @param {Engine} engine
   * @param {Manifest} manifest
   */
  async open(engine, { title, extensions }) {
    this.#engine = engine;
    this.failure = "";
    const { review, threads, imported } = await readCarried(engine, extensions ?? []).catch((error) => {
      this.failure = messageOf(error);
      return { review: "", threads: [], imported: [] };
    });
    this.carried = threads;
    this.imported = new Map(imported.map((entry) => [entry.source, entry]));
    Object.assign(this.review, { id: review, title });
    await this.restore();
  }

  /** Takes what the browser's storage holds, and reads the paths and quotes again. */
  async restore() {
    const { comments, resolutions, unsaved } = this.storage.load();
    if (this.storage.works) this.author = storedAuthor();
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

  /**
   * Adds a comment once for each id, also if two tabs save it.
   * @param {Pick<OfflineComment, "id" | "place" | "reply_to" | "body">} written
   */
  async add(written) {
    checkBody(written.body);
    const known = this.comments.get(written.id);
    if (known?.body === written.body) return known.id;
    const created_at = new Date().toISOString();
    // Without an author it bears the reader's name, also once that is corrected.
    const comment = { ...written, id: known ? randomID() : written.id, author: "", quote: [], revision: 0, created_at };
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

  /**
   * Changes the reader's name, also on what they have written. Comments that were loaded under other names keep them.
   * @param {string} name
   * @param {string} formerly
   */
  rename(name, formerly) {
    this.author = name;
    storeAuthor(name);
    for (const comment of this.comments.values()) {
      const outdated = comment.author ? comment.author === formerly : !this.unsaved.has(comment.id);
      if (outdated) this.#keep({ ...comment, author: "" }, false);
    }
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
    for (const entry of [...this.comments.values(), ...resolutions]) this.#keep(entry, true);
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
   * Reads what the storage does not keep of a place: the path, and the code that a comment there may repeat.
   * @param {ThreadPlace | null} stored
   * @returns {Promise<{place: ThreadPlace | null, code: string[]}>}
   */
  async readPlace(stored) {
    if (!stored) return { place: null, code: [] };
    const { view, file, side, line, end_line } = stored;
    const { path } = await this.#engine.call("file", { view, file });
    const place = { ...stored, path };
    if (!line) return { place, code: [] };
    const to = Math.min(Math.max(line, end_line) + 1, line + CODE_LINES);
    const { lines } = await this.#engine.call("lines", { view, file, side, from: line, to });
    return { place, code: lines.map(({ text }) => text) };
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

  /** @param {OfflineComment} comment */
  async #readPlace(comment) {
    const { place, code } = await this.readPlace(comment.place);
    comment.place = place;
    this.#code.set(comment.id, code);
  }

  /**
   * The engine refuses a range that a server would not import.
   * @param {OfflineComment} comment
   */
  async #readQuote(comment) {
    const { view, file, side, line, end_line } = comment.place ?? placeFrom({});
    const to = Math.max(line, end_line) + 1;
    const quote = await readLines(this.#engine.call, "quote", { view, file, side, from: line, to });
    comment.quote = quoteFrom(quote);
  }
}

/** @param {string} body which the composer has found neither blank nor too long */
function checkBody(body) {
  if (body.includes("\0")) throw new Error("a comment cannot hold a NUL character");
}
