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
   */
  constructor(review, traversed) {
    this.#review = review;
    history.scrollRestoration = "manual";
    window.addEventListener("popstate", () => {
      this.#unsaved = "";
      traversed(this.#place());
    });
  }

  /** Whether the address names a row that someone chose, and not just one that was scrolled to. */
  get marksRow() {
    return location.hash === CHOSEN;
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
    const next = url + (marksRow ? CHOSEN : "");
    if (next !== location.href) history.pushState(null, "", next);
  }

  #save() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (this.#unsaved) history.replaceState(null, "", this.#unsaved);
    this.#unsaved = "";
  }

  async #place() {
    const query = new URLSearchParams(location.search);
    const path = query.get("path");
    const file = query.get("file") ?? (path ? (await this.#review.file({ path })).index : 0);
    return { file: Number(file), offset: Number(query.get("offset")) };
  }
}
