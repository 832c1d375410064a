/** @import { Extent, Place } from "../engine/types.js" */
/** @import { Review } from "./review.js" */

const SAVE_MS = 350; // Safari refuses more than 100 history updates in 30 seconds
const CHOSEN = "#line";

/**
 * @param {string} link the URL of a view
 * @param {Pick<Extent, "index" | "path">} file
 * @param {number} offset
 */
export function permalink(link, file, offset) {
  const path = encodeURIComponent(file.path).replaceAll("%2F", "/");
  return `${link}${link.includes("?") ? "&" : "?"}path=${path}&file=${file.index}${
    offset > 0 ? `&offset=${offset}` : ""
  }`;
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
   * @param {boolean} folded
   */
  follow(file, offset, folded) {
    this.#unsaved = permalink(this.#review.link, file, offset) + (folded ? "&folded=1" : "");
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

  /** Makes the address name the layout, and the same place as before. */
  relayout() {
    this.#save();
    const url = inFragment(this.#review) ? location.hash : location.search + location.hash;
    const base = url.includes("?") ? url : this.#review.link;
    history.replaceState(null, "", this.#forHistory(base));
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
 * The place that the address names, or the nearest one that exists. Its file is opened if it would start folded.
 * @param {Review} review
 * @returns {Promise<Place>}
 */
export async function addressedPlace(review) {
  const query = addressQuery(review);
  const whole = (/** @type {string} */ name) => Math.max(0, Math.floor(Number(query.get(name))) || 0);
  const path = query.get("path");
  const file = path && !query.has("file") ? (await review.file({ path })).index : whole("file");
  const place = { file: Math.min(file, review.totals.files - 1), offset: whole("offset") };
  if (place.offset > 0) review.folds.choose(place.file, "");
  else if ((path || query.has("file")) && !query.has("folded")) review.folds.linked.add(place.file);
  return place;
}
