/** @import { OfflineComment, Resolution } from "./file.js" */
import { attempt, StoredItems } from "../../comments/stored-items.js";
import { offlineCommentFrom, resolutionFrom } from "./untrusted.js";

const AUTHOR_KEY = "quire_name";
const PROBE = "probe";
// Pages of every release share this storage, so all must agree on which lines a position can stand for.
export const CODE_LINES = 200;
const CODE_CHARACTERS = 1000;

/**
 * Keeps the reader's comments on one review over a reload. Every file:// page can read this storage, so it gets no path
 * and no quoted line. A suggestion repeats the code that it is about, whose lines are stored as their positions.
 */
export class CommentStorage {
  /** False once the browser has refused a write. */
  works = true;
  #items;

  /** @param {string} review a digest */
  constructor(review) {
    this.#items = new StoredItems(`quire_comment_${review}_`);
    this.#set(PROBE, {});
    this.remove(PROBE);
  }

  /** @param {StorageEvent} event */
  concerns({ key }) {
    const { prefix } = this.#items;
    return Boolean(key?.startsWith(prefix)) && key !== prefix + PROBE;
  }

  /** Comments come without their path and quote, and with lines from which restoreBody makes their body. */
  load() {
    const items = this.#items.all();
    const comments = items.filter(({ lines }) => Array.isArray(lines));
    return {
      comments: comments.map((item) => ({ comment: offlineCommentFrom(item), lines: item.lines })),
      resolutions: items.filter(({ thread }) => thread).map((item) => resolutionFrom(item)),
      unsaved: items.filter(({ saved }) => !saved).map(({ id }) => String(id)),
    };
  }

  /**
   * @param {OfflineComment | Resolution} entry
   * @param {boolean} saved whether a file holds it as it is
   * @param {string[]} code the lines that a comment is about
   */
  put(entry, saved, code = []) {
    this.#set(entry.id, { ...("body" in entry ? withoutCode(entry, code) : entry), saved });
  }

  /** @param {string} id */
  remove(id) {
    this.#set(id, undefined);
  }

  /**
   * @param {string} id
   * @param {object | undefined} item
   */
  #set(id, item) {
    if (!this.#items.set(id, item)) this.works = false;
  }
}

export const storedAuthor = () => attempt(() => localStorage.getItem(AUTHOR_KEY)) ?? "";

/** @param {string} name */
export const storeAuthor = (name) => attempt(() => localStorage.setItem(AUTHOR_KEY, name));

/** @param {string} line */
const comparable = (line) => line.slice(0, CODE_CHARACTERS).replace(/\r$/, "");

/** @type {(comment: Pick<OfflineComment, "body" | "place">, code: string[]) => object} */
export function withoutCode({ body, place, ...rest }, code) {
  const positions = new Map(code.map((line, i) => [comparable(line), i]));
  const lines = body.split("\n").map((line) => (line ? (positions.get(line) ?? line) : line));
  return { ...rest, quote: undefined, place: place && { ...place, path: "" }, lines };
}

/** @type {(lines: unknown[], code: string[]) => string} */
export const restoreBody = (lines, code) =>
  lines.map((line) => (typeof line === "number" ? comparable(code[line] ?? "") : line)).join("\n");
