/** @import { Review } from "./review.js" */
/** @import { DiffFile } from "./types.js" */
import { count, element, find, findAll, numberAt, visible } from "./dom.js";
import { permalink } from "./permalinks.js";

const ENTRY_PIXELS = 28; // the height of .entry
const MAX_PIXELS = 8_000_000;
const SPARE_ENTRIES = 30;

/** The list of all files. Only the entries near its viewport are in the DOM. */
export class FileList {
  #viewport;
  #window;
  #review;
  #failed;
  #current = -1;
  #from = 0;
  #end = 0;
  #reading = false;
  #stale = false;

  /**
   * @param {HTMLElement} viewport
   * @param {Review} review
   * @param {(error: unknown) => void} failed
   * @param {AbortSignal} signal
   */
  constructor(viewport, review, failed, signal) {
    this.#viewport = viewport;
    this.#window = find(viewport, ".window");
    this.#review = review;
    this.#failed = failed;

    const first = viewport.querySelector(".entry");
    const top = first ? numberAt(first, "entry") * ENTRY_PIXELS : 0;
    const seen = top + viewport.scrollTop;
    find(viewport, ".track").style.height = `${this.#height()}px`;
    viewport.scrollTop = seen / this.#stretch();
    this.#window.style.top = `${top - this.#top() + viewport.scrollTop}px`;
    viewport.addEventListener("scroll", () => this.update(), { passive: true });
    const resizes = new ResizeObserver(() => this.#reveal());
    resizes.observe(viewport);
    signal.addEventListener("abort", () => resizes.disconnect());
  }

  /** Takes in the files and counts that indexing has added. */
  grow() {
    find(this.#viewport, ".track").style.height = `${this.#height()}px`;
    this.#stale = true;
    this.update();
  }

  /**
   * Marks the file that is being read, and keeps it in sight.
   * @param {number} index
   */
  follow(index) {
    if (index === this.#current) return;
    this.#current = index;
    this.#mark();
    this.#reveal();
  }

  /** Reads the entries in sight if they are not there yet. */
  update() {
    if (this.#reading) return;
    this.#reading = true;
    this.#fill().catch(this.#failed).finally(() => (this.#reading = false));
  }

  async #fill() {
    for (;;) {
      const total = this.#review.totals.files;
      const first = Math.min(Math.max(0, Math.floor(this.#top() / ENTRY_PIXELS)), total - 1);
      const end = Math.min(first + Math.ceil(this.#viewport.clientHeight / ENTRY_PIXELS) + 1, total);
      if (this.#end > 0) this.#window.style.top = `${this.#from * ENTRY_PIXELS - this.#top() + this.#viewport.scrollTop}px`;
      if (first >= this.#from && end <= this.#end && !this.#stale) return;
      this.#stale = false;

      const from = Math.max(0, first - SPARE_ENTRIES);
      const { files } = await this.#review.files(from, end - from + SPARE_ENTRIES);
      this.#draw(files);
      [this.#from, this.#end] = [from, end + SPARE_ENTRIES];
    }
  }

  /**
   * Entries that stay are left in place, so that one of them keeps the focus.
   * @param {DiffFile[]} files
   */
  #draw(files) {
    const wanted = new Map(files.map((file) => [file.index, file]));
    let firstKept = Infinity;
    for (const entry of findAll(this.#window, ".entry")) {
      const index = numberAt(entry, "entry");
      const file = wanted.get(index);
      if (!file) {
        entry.remove();
        continue;
      }
      wanted.delete(index);
      firstKept = Math.min(firstKept, index);
      if (this.#review.grew) redraw(entry, drawEntry(file, this.#review.link));
    }
    const fresh = [...wanted.values()];
    const draw = (/** @type {DiffFile} */ file) => drawEntry(file, this.#review.link);
    this.#window.prepend(...fresh.filter((file) => file.index < firstKept).map(draw));
    this.#window.append(...fresh.filter((file) => file.index > firstKept).map(draw));
    this.#mark();
  }

  #mark() {
    this.#window.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.#window.querySelector(`[data-entry="${this.#current}"]`)?.setAttribute("aria-current", "true");
  }

  #reveal() {
    const y = this.#current * ENTRY_PIXELS;
    const { clientHeight } = this.#viewport;
    if (y < this.#top() || y + ENTRY_PIXELS > this.#top() + clientHeight) {
      this.#viewport.scrollTop = (y - clientHeight / 2) / this.#stretch();
    }
    this.update();
  }

  #height() {
    return Math.min(this.#review.totals.files * ENTRY_PIXELS, MAX_PIXELS);
  }

  /** How many pixels of entries one pixel of scrolling stands for: 1, unless the list is too tall for a browser. */
  #stretch() {
    const { clientHeight } = this.#viewport;
    const full = this.#review.totals.files * ENTRY_PIXELS;
    return full <= MAX_PIXELS ? 1 : (full - clientHeight) / (MAX_PIXELS - clientHeight);
  }

  #top() {
    return this.#viewport.scrollTop * this.#stretch();
  }
}

/**
 * @param {HTMLElement} entry
 * @param {HTMLElement} latest
 */
function redraw(entry, latest) {
  if (entry.innerHTML !== latest.innerHTML) entry.replaceChildren(...latest.childNodes);
}

/**
 * The same markup as fileEntry in views/viewer.templ.
 * @param {DiffFile} file
 * @param {string} link
 */
function drawEntry(file, link) {
  const slash = file.path.lastIndexOf("/", file.path.length - 2);
  const folder = element("small", {}, ...visible(file.path.slice(0, Math.max(slash, 0))));
  const counts = element("span", { class: "counts" });
  if (file.additions > 0) counts.append(element("ins", {}, `+${count(file.additions)}`));
  if (file.deletions > 0) counts.append(element("del", {}, `−${count(file.deletions)}`));
  return element(
    "a",
    { class: "entry", href: permalink(link, file, 0), title: file.path, "data-entry": file.index },
    element("span", { class: `letter ${file.status}`, role: "img", "aria-label": file.status }),
    element("span", { class: "name" }, ...visible(file.path.slice(slash + 1)), folder),
    counts,
  );
}
