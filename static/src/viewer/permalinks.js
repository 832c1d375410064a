/** @import { Extent } from "../engine/types.js" */
/** @import { Review } from "./review.js" */
/** @import { Chosen, LinePlace } from "./types.js" */
import { comparePlaces, isFileStart } from "./rows/row-window.js";

/**
 * @typedef {object} Addressed What an entry of the history names.
 * @property {LinePlace} place Where the reader is.
 * @property {[LinePlace, LinePlace]} [lines] The ends of the chosen lines.
 *
 * @typedef {object} Entry
 * @property {string} url
 * @property {LinePlace} [scrolledTo] Where the reader is, while the URL stays with the chosen lines.
 */

const SAVE_MS = 350; // Safari refuses more than 100 history updates in 30 seconds
const CHOSEN = "#line";

/**
 * @param {string} link the URL of a view
 * @param {Pick<Extent, "index" | "path">} file
 * @param {number} offset
 * @param {number} [line] an unchanged line beside that row
 */
export function permalink(link, file, offset, line) {
  const path = encodeURIComponent(file.path).replaceAll("%2F", "/");
  const url = `${link}${link.includes("?") ? "&" : "?"}path=${path}&file=${file.index}`;
  return url + field("offset", offset) + field("line", line);
}

/**
 * @param {string} link the URL of a view
 * @param {string} path
 * @param {Chosen} chosen
 * @param {string} query more fields, each after an ampersand
 */
export function linkToLines(link, path, { file, first, last }, query) {
  const start = permalink(link, { index: file, path }, first.offset, first.line);
  const end = comparePlaces(first, last) < 0 ? field("to", last.offset) + field("to_line", last.line) : "";
  return start + end + query + CHOSEN;
}

/** @type {(name: string, value: number | undefined) => string} */
const field = (name, value) => (value ? `&${name}=${value}` : "");

/** Writes the address bar. Scrolling rewrites the current entry; following a link adds one. */
export class Address {
  #review;
  /** @type {Entry | undefined} */
  #unsaved;
  #timer = 0;

  /**
   * @param {Review} review
   * @param {(addressed: Promise<Addressed>) => void} traversed called after Back or Forward
   * @param {AbortSignal} signal
   */
  constructor(review, traversed, signal) {
    this.#review = review;
    history.scrollRestoration = "manual";
    const onTraversal = () => {
      this.#unsaved = undefined;
      traversed(readAddress(review));
    };
    window.addEventListener("popstate", onTraversal, { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** @param {Entry} entry */
  replace(entry) {
    this.#unsaved = entry;
    this.#timer ||= window.setTimeout(() => this.#save(), SAVE_MS);
  }

  /** @param {Entry} entry */
  visit({ url, scrolledTo }) {
    this.#save();
    const next = this.#forHistory(url);
    if (new URL(next, location.href).href === location.href) history.replaceState({ scrolledTo }, "");
    else history.pushState({ scrolledTo }, "", next);
  }

  /** Makes the address name the layout, and the same place as before. */
  relayout() {
    this.#save();
    const url = inFragment(this.#review) ? location.hash : location.search + location.hash;
    const base = url.includes("?") ? url : this.#review.link;
    history.replaceState(history.state, "", this.#forHistory(base));
  }

  #save() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const entry = this.#unsaved;
    if (entry) history.replaceState({ scrolledTo: entry.scrolledTo }, "", this.#forHistory(entry.url));
    this.#unsaved = undefined;
  }

  /**
   * Browsers store their history, so an offline page leaves the file's name out of it.
   * @param {string} url
   */
  #forHistory(url) {
    const { layout } = this.#review;
    url = url.replace(/&layout=\w*|layout=\w*&?/, "");
    if (layout === "split") url = url.replace(/\?[^&#]*/, "$&&layout=split");
    return inFragment(this.#review) ? url.slice(url.indexOf("#")).replace(/&path=[^&]*/, "") : url;
  }
}

/** @param {Review} review */
const inFragment = (review) => review.link.startsWith("#");

/** The query of an offline page, which stands in its fragment. */
export const fragmentQuery = () => new URLSearchParams(location.hash.split("#")[1]);

/** @param {Review} review */
export const addressQuery = (review) => (inFragment(review) ? fragmentQuery() : new URLSearchParams(location.search));

/**
 * What the address names, or the nearest place that exists. Its file is opened if it would start folded.
 * @param {Review} review
 * @returns {Promise<Addressed>}
 */
export async function readAddress(review) {
  const query = addressQuery(review);
  const whole = (/** @type {string} */ name) => Math.max(0, Math.floor(Number(query.get(name))) || 0);
  const path = query.get("path");
  const named = path && !query.has("file") ? (await review.file({ path })).index : whole("file");
  const file = Math.min(named, review.totals.files - 1);
  const first = { file, offset: whole("offset"), line: whole("line") };
  if (!isFileStart(first)) review.folds.choose(file, "");
  else if ((path || query.has("file")) && !query.has("folded")) review.folds.linked.add(file);
  if (!isFileStart(first) || location.hash.endsWith(CHOSEN)) review.forms.chosen.set(file, false);
  if (!location.hash.endsWith(CHOSEN)) return { place: first };

  const last = { file, offset: whole("to"), line: whole("to_line") };
  /** @type {LinePlace} */
  const place = history.state?.scrolledTo ?? first;
  if (!isFileStart(place)) review.folds.choose(place.file, "");
  return { place, lines: [first, isFileStart(last) ? first : last] };
}
