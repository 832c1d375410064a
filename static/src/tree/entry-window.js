import { find, findAll } from "../dom/elements.js";

const ENTRY_PIXELS = 28; // the height of .entry
const MAX_PIXELS = 8_000_000;
const SPARE_ENTRIES = 12;

/** Scrolls through any number of entries of one height. Only those near the viewport are in the DOM. */
export class EntryWindow {
  #viewport;
  #track;
  #window;
  #draw;
  #length = 0;
  #from = 0;
  #end = 0;

  /**
   * @param {HTMLElement} viewport
   * @param {(position: number) => HTMLElement} draw gives each entry an id
   */
  constructor(viewport, draw) {
    this.#viewport = viewport;
    this.#track = find(viewport, ".track");
    this.#window = find(viewport, ".window");
    this.#draw = draw;
  }

  /** How many entries fit in the viewport. */
  get page() {
    return Math.max(1, Math.floor(this.#viewport.clientHeight / ENTRY_PIXELS));
  }

  /**
   * Takes it that all entries have changed.
   * @param {number} length
   */
  reset(length) {
    const [top, stretch] = [this.#top(), this.#stretch()];
    this.#length = length;
    this.#end = -1;
    this.#track.style.height = `${Math.min(length * ENTRY_PIXELS, MAX_PIXELS)}px`;
    if (stretch !== this.#stretch()) this.#viewport.scrollTop = top / this.#stretch();
  }

  /**
   * @param {number} position
   * @param {boolean} centre whether an entry that is out of sight goes to the middle, and not to the nearest edge
   */
  reveal(position, centre) {
    const y = position * ENTRY_PIXELS;
    const room = this.#viewport.clientHeight - ENTRY_PIXELS;
    if (y >= this.#top() && y <= this.#top() + room) return;
    const edge = y < this.#top() ? 0 : room;
    this.#viewport.scrollTop = (y - (centre ? room / 2 : edge)) / this.#stretch();
  }

  /** Draws the entries in sight if they are not there yet. */
  fill() {
    const first = Math.max(0, Math.min(Math.floor(this.#top() / ENTRY_PIXELS), this.#length - 1));
    const end = Math.min(first + this.page + 2, this.#length);
    if (first < this.#from || end > this.#end) {
      this.#from = Math.max(0, first - SPARE_ENTRIES);
      this.#end = Math.min(end + SPARE_ENTRIES, this.#length);
      this.#show(Array.from({ length: this.#end - this.#from }, (_, i) => this.#draw(this.#from + i)));
    }
    this.#window.style.top = `${this.#from * ENTRY_PIXELS - this.#top() + this.#viewport.scrollTop}px`;
  }

  /**
   * Entries that stay keep their elements, so that a click which has begun on one is not lost.
   * @param {HTMLElement[]} entries
   */
  #show(entries) {
    const wanted = new Set(entries.map(({ id }) => id));
    for (const old of findAll(this.#window, ".entry")) if (!wanted.has(old.id)) old.remove();
    let next = this.#window.firstElementChild;
    for (const entry of entries) {
      if (next?.id === entry.id) {
        revise(next, entry);
        next = next.nextElementSibling;
      } else {
        this.#window.querySelector(`#${entry.id}`)?.remove();
        this.#window.insertBefore(entry, next);
      }
    }
  }

  /** How many pixels of entries one pixel of scrolling stands for: 1, unless the list is too tall for a browser. */
  #stretch() {
    const { clientHeight } = this.#viewport;
    const full = this.#length * ENTRY_PIXELS;
    return full <= MAX_PIXELS ? 1 : (full - clientHeight) / (MAX_PIXELS - clientHeight);
  }

  #top() {
    return this.#viewport.scrollTop * this.#stretch();
  }
}

/**
 * @param {Element} entry
 * @param {HTMLElement} latest
 */
function revise(entry, latest) {
  for (const { name, value } of latest.attributes) {
    if (entry.getAttribute(name) === value) continue;
    // The content security policy refuses a style that is set as an attribute.
    if (name === "style" && entry instanceof HTMLElement) entry.style.cssText = value;
    else entry.setAttribute(name, value);
  }
  if (entry.innerHTML !== latest.innerHTML) entry.replaceChildren(...latest.childNodes);
}
