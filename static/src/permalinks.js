/** @import { Review } from "./review.js" */
/** @import { Extent, Place } from "./types.js" */

const SAVE_MS = 350; // Safari refuses more than 100 history updates in 30 seconds
const CHOSEN = "#line";

/**
 * @param {string} link the URL of a view
 * @param {Extent} file
 * @param {number} offset
 */
export function permalink(link, file, offset) {
  const path = encodeURIComponent(file.path).replaceAll("%2F", "/");
  return `${link}${link.includes("?") ? "&" : "?"}path=${path}&file=${file.index}${offset > 0 ? `&offset=${offset}` : ""}`;
}

/** Keeps the address bar at the reader's place. Scrolling rewrites the current entry; following a link adds one. */
export class Address {
  #review;
  #unsaved = "";
  #timer = 0;

  /**
   * @param {Review} review
   * @param {(place: Promise<Place>) => void} traversed called after Back or Forward
   * @param {AbortSignal} signal
   */
  constructor(review, traversed, signal) {
    this.#review = review;
    history.scrollRestoration = "manual";
    const onTraversal = () => {
      this.#unsaved = "";
      traversed(addressedPlace(review));
    };
    window.addEventListener("popstate", onTraversal, { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Whether the address names a row that someone chose, and not just one that was scrolled to. */
  get marksRow() {
    return location.hash.endsWith(CHOSEN);
  }

  /**
   * @param {Extent} file
   * @param {number} offset
   */
  follow(file, offset) {
    this.#unsaved = permalink(this.#review.link, file, offset);
    this.#timer ||= window.setTimeout(() => this.#save(), SAVE_MS);
  }

  /**
   * @param {string} url
   * @param {boolean} marksRow
   */
  visit(url, marksRow) {
    this.#save();
    const next = this.#forHistory(url) + (marksRow ? CHOSEN : "");
    if (next !== location.href && next !== location.hash) history.pushState(null, "", next);
  }

  #save() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#unsaved) history.replaceState(null, "", this.#forHistory(this.#unsaved));
    this.#unsaved = "";
  }

  /**
   * Browsers store their history, so an offline page leaves the file's name out of it.
   * @param {string} url
   */
  #forHistory(url) {
    return inFragment(this.#review) ? url.slice(url.indexOf("#")).replace(/&path=[^&]*/, "") : url;
  }
}

/** @param {Review} review */
const inFragment = (review) => review.link.startsWith("#");

/** The query of an offline page, which stands in its fragment. */
export const fragmentQuery = () => new URLSearchParams(location.hash.split("#")[1]);

/**
 * The place that the address names, or the nearest one that exists.
 * @param {Review} review
 * @returns {Promise<Place>}
 */
export async function addressedPlace(review) {
  const query = inFragment(review) ? fragmentQuery() : new URLSearchParams(location.search);
  const whole = (/** @type {string} */ name) => Math.max(0, Math.floor(Number(query.get(name))) || 0);
  const path = query.get("path");
  const file = path && !query.has("file") ? (await review.file({ path })).index : whole("file");
  return { file: Math.min(file, review.totals.files - 1), offset: whole("offset") };
}
