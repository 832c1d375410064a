/** @import { Resolution, Written } from "./file.js" */
import { resolutionFrom, writtenFrom } from "./file.js";

const PREFIX = "quire_comment_";
const NAME = "quire_name";

/**
 * Keeps the reader's comments on one review over a reload. Every file:// page can read this storage, so it gets no path
 * and no quoted line. Each comment is an item, so tabs do not undo each other's.
 */
export class Shelf {
  /** False once the browser has refused a write. */
  works = true;
  #prefix;

  /** @param {string} review a digest */
  constructor(review) {
    this.#prefix = `${PREFIX}${review}_`;
    this.#change("probe", "");
    this.#change("probe");
  }

  /** @param {StorageEvent} event */
  concerns = ({ key }) => Boolean(key?.startsWith(this.#prefix)) && key !== `${this.#prefix}probe`;

  /** Comments come without their path and quote; fill gives the body once the quote is known. */
  load() {
    const items = this.#items();
    return {
      resolutions: items.filter((item) => item.thread).map((item) => resolutionFrom(item)),
      comments: items.filter((item) => Array.isArray(item.lines)).map((item) => ({
        comment: writtenFrom(item),
        fill: (/** @type {Written["quote"]} */ quote) =>
          item.lines.map((/** @type {unknown} */ line) => (typeof line === "number" ? quote[line]?.text : line)).join(
            "\n",
          ),
      })),
      unsaved: items.filter((item) => !item.saved).map((item) => String(item.id)),
    };
  }

  /**
   * @param {Written | Resolution} entry
   * @param {boolean} saved whether a file holds it as it is
   */
  put(entry, saved) {
    this.#change(entry.id, JSON.stringify({ ...("body" in entry ? ownWords(entry) : entry), saved }));
  }

  /** @param {string} id */
  remove(id) {
    this.#change(id);
  }

  /** @returns {any[]} */
  #items() {
    return attempt(() => Object.entries(localStorage), []).filter(([key]) => key.startsWith(this.#prefix)).map((
      [, value],
    ) => attempt(() => JSON.parse(value), null)).filter((item) => item?.id);
  }

  /**
   * @param {string} id
   * @param {string} [value]
   */
  #change(id, value) {
    try {
      if (value === undefined) localStorage.removeItem(this.#prefix + id);
      else localStorage.setItem(this.#prefix + id, value);
    } catch {
      this.works = false;
    }
  }
}

export const storedName = () => attempt(() => localStorage.getItem(NAME), null) ?? "";

/** @param {string} name */
export const storeName = (name) => attempt(() => localStorage.setItem(NAME, name), undefined);

/**
 * A suggestion repeats quoted lines, which are kept as their positions in the quote.
 * @param {Written} comment
 */
function ownWords({ quote, body, place, ...rest }) {
  const positions = new Map(quote.map(({ text }, i) => [text, i]));
  return {
    ...rest,
    place: place && { ...place, path: "" },
    lines: body.split("\n").map((line) => (line ? (positions.get(line) ?? line) : line)),
  };
}

/**
 * @template Value
 * @param {() => Value} step
 * @param {Value} otherwise
 */
function attempt(step, otherwise) {
  try {
    return step();
  } catch {
    return otherwise;
  }
}
