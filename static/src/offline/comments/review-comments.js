/** @import { NewComment, QuotedLine, ThreadPlace } from "../../comments/types.js" */
/** @import { Engine } from "../../engine/engine.js" */
/** @import { Manifest } from "../../viewer/types.js" */
/** @import { Resolution, Subject, Written } from "./file.js" */
/** @import { CarriedThread } from "./carried.js" */
import { messageOf } from "../../dom/elements.js";
import { readCarried } from "./carried.js";
import { loadFile, saveFile } from "./file.js";
import { Shelf, storedName } from "./storage.js";

const MAX_BODY_BYTES = 64 << 10; // as in internal/model
const QUOTED_LINES = 200;
const QUOTED_CHARACTERS = 1000;

const newId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** The comments on one review, in all its views: those that it carries, and the reader's. It tells of each "change". */
export class Book extends EventTarget {
  /** @type {CarriedThread[]} */
  carried = [];
  /** Why the carried comments could not be read. */
  failure = "";
  /** @type {Map<string, Written>} */
  comments = new Map();
  /** @type {Map<string, Resolution>} by thread */
  resolutions = new Map();
  /** @type {Set<string>} The ids of what no file holds yet. */
  unsaved = new Set();
  author = storedName();
  #engine;

  /**
   * @param {Engine} engine
   * @param {Subject} subject
   */
  constructor(engine, subject) {
    super();
    this.#engine = engine;
    this.subject = subject;
    this.shelf = new Shelf(subject.views.map(({ name, digest }) => name + digest).join("_"));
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
    Object.assign(this.subject, { id: review, title });
    await this.restore();
  }

  /** Takes what the browser's storage holds, and reads the paths and quotes again. */
  async restore() {
    const { comments, resolutions, unsaved } = this.shelf.load();
    for (const { comment, fill } of comments) {
      const known = this.comments.get(comment.id);
      Object.assign(comment,
        known ? { place: known.place, quote: known.quote } : await this.#read(comment.place).catch(() => ({})));
      comment.body = fill(comment.quote);
    }
    if (!this.shelf.works) { // what is in memory is then all there is of some
      for (const { comment } of comments) if (!this.comments.has(comment.id)) this.comments.set(comment.id, comment);
    } else {
      this.comments = new Map(comments.map(({ comment }) => [comment.id, comment]));
      this.resolutions = new Map(resolutions.map((resolution) => [resolution.thread, resolution]));
      this.unsaved = new Set(unsaved);
    }
    this.#changed();
  }

  /** @param {Pick<NewComment, "place" | "replyTo" | "body">} comment */
  async add({ place, replyTo, body }) {
    checkBody(body);
    const comment = {
      id: newId(),
      author: this.author,
      reply_to: replyTo,
      ...(await this.#read(place)),
      body,
      revision: 0,
      created_at: new Date().toISOString(),
    };
    this.#keep(comment, false);
    return comment;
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
    this.shelf.remove(id);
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
    this.#keep({ id: earlier?.id ?? newId(), thread, resolved, revision: earlier ? earlier.revision + 1 : 0 }, false);
  }

  /** The reader's comments, oldest first. */
  get written() {
    return [...this.comments.values()].toSorted((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  }

  /** Returns the name of the file. */
  save() {
    const comments = this.written.map((comment) => ({ ...comment, author: comment.author || this.author }));
    const resolutions = [...this.resolutions.values()];
    const name = saveFile(this.subject, comments, resolutions);
    for (const entry of [...comments, ...resolutions]) this.#keep(entry, true);
    return name;
  }

  /**
   * Merges a saved file, and returns how many comments it holds. Of two versions the later stays.
   * @param {File} file
   */
  async load(file) {
    const { comments, resolutions } = await loadFile(file, this.subject);
    for (const comment of comments) Object.assign(comment, await this.#read(comment.place));
    for (const entry of [...comments, ...resolutions]) {
      const known = "body" in entry ? this.comments.get(entry.id) : this.resolutions.get(entry.thread);
      if (known && known.revision >= entry.revision) continue;
      if (known) this.shelf.remove(known.id);
      this.#keep(entry, true);
    }
    return comments.length;
  }

  /**
   * @param {Written | Resolution} entry
   * @param {boolean} saved
   */
  #keep(entry, saved) {
    if ("body" in entry) this.comments.set(entry.id, entry);
    else this.resolutions.set(entry.thread, entry);
    if (saved) this.unsaved.delete(entry.id);
    else this.unsaved.add(entry.id);
    this.shelf.put(entry, saved);
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Gives a place its path and its quote.
   * @param {ThreadPlace | null} place
   * @returns {Promise<Pick<Written, "place" | "quote">>}
   */
  async #read(place) {
    if (!place) return { place, quote: [] };
    const file = { view: place.view, file: place.file ?? 0 };
    /** @type {{path: string}} */
    const { path } = await this.#engine.call("file", file);
    const to = Math.min(Math.max(place.line, place.end_line) + 1, place.line + QUOTED_LINES);
    /** @type {{lines: QuotedLine[]}} */
    const { lines } = place.line
      ? await this.#engine.call("lines", { ...file, side: place.side, from: place.line, to })
      : { lines: [] };
    return {
      place: { ...place, path },
      quote: lines.map(({ line, kind, text }) => ({
        line,
        kind,
        text: text.slice(0, QUOTED_CHARACTERS).replace(/\r$/, ""),
      })),
    };
  }
}

/** @param {string} body */
function checkBody(body) {
  if (!body.trim()) throw new Error("a comment needs some text");
  if (body.includes("\0")) throw new Error("a comment cannot hold a NUL character");
  if (new Blob([body]).size > MAX_BODY_BYTES) throw new Error("a comment holds at most 64 KiB");
}
