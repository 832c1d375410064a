/** @import { Extent, Place } from "../../engine/types.js" */
/** @import { Address } from "../permalinks.js" */
/** @import { Review } from "../review.js" */
/** @import { Chosen } from "../types.js" */
/** @import { RowWindow } from "./row-window.js" */
import { findAll } from "../../dom/elements.js";
import { addressQuery, permalink } from "../permalinks.js";
import { extentOf, lineOf } from "./row-window.js";

/** @type {(a: Place, b: Place) => number} */
const compare = (a, b) => a.file - b.file || a.offset - b.offset;

/** The line, or the range of lines in one file, that a link singles out. */
export class ChosenLines {
  #rowWindow;
  #review;
  #address;
  /** @type {Place | undefined} */
  #start;
  /** The offset of the other end, which may lie before the start. */
  #to = 0;
  /** @type {((chosen: Chosen | undefined) => void)[]} */
  #listeners = [];

  /**
   * @param {HTMLElement} viewport
   * @param {RowWindow} rowWindow
   * @param {Review} review
   * @param {Address} address
   */
  constructor(viewport, rowWindow, review, address) {
    this.#rowWindow = rowWindow;
    this.#review = review;
    this.#address = address;
    viewport.addEventListener("click", (event) => this.#click(event));
    viewport.addEventListener("pointerdown", (event) => this.#drag(viewport, event));
  }

  /**
   * @param {Place | undefined} start
   * @param {number} to
   */
  set(start, to = start?.offset ?? 0) {
    [this.#start, this.#to] = [start, to];
    this.mark();
    for (const listener of this.#listeners) listener(this.range());
  }

  /** @param {(chosen: Chosen | undefined) => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @returns {Chosen | undefined} */
  range() {
    const [from, to] = this.#ends();
    return this.#start && { file: this.#start.file, from, to };
  }

  /** @param {Place} place the one that the address names */
  takeFromAddress(place) {
    this.set(this.#address.marksRow ? place : undefined, Number(addressQuery(this.#review).get("to")) || place.offset);
  }

  mark() {
    for (const line of findAll(this.#rowWindow.root, ".chosen")) line.classList.remove("chosen");
    const section = this.#start && this.#rowWindow.section(this.#start.file);
    if (!section) return;
    const [from, to] = this.#ends();
    for (const line of findAll(section, "[data-kind][data-row], [data-line]")) {
      const offset = Number(line.dataset.line ?? line.dataset.row);
      if (from <= offset && offset <= to) line.classList.add("chosen");
    }
  }

  /**
   * Chooses the neighbouring line, for those who have no mouse. Without a choice on the window it takes the line at the top.
   * @param {1 | -1} direction
   * @param {boolean} extend keeps the start of the range
   * @param {Place} top
   */
  step(direction, extend, top) {
    const start = this.#start && this.#rowWindow.row({ file: this.#start.file, offset: this.#to })
      ? this.#start
      : undefined;
    const from = start ? { file: start.file, offset: this.#to + direction } : top;
    const sign = start ? direction : 1;
    const lines = findAll(this.#rowWindow.root, ":is([data-before], [data-after]):not([data-expanded])").map(lineOf);
    const [next] = lines.filter((line) => sign * compare(line, from) >= 0).sort((a, b) => sign * compare(a, b));
    const row = next && this.#rowWindow.row(next);
    if (!row || (extend && start && next.file !== start.file)) return;
    this.set(extend && start ? start : next, next.offset);
    row.scrollIntoView({ block: "nearest" });
  }

  #ends() {
    return [this.#start?.offset ?? 0, this.#to].sort((a, b) => a - b);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const link = event.target instanceof Element && event.target.closest("[data-kind] > a");
    if (!link || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const place = lineOf(link);
    this.set(event.shiftKey && this.#start?.file === place.file ? this.#start : place, place.offset);
    this.#visit(extentOf(link));
  }

  /**
   * Chooses the lines that a mouse passes from a line's number, or from a control with data-chooses.
   * @param {HTMLElement} viewport
   * @param {PointerEvent} event
   */
  #drag(viewport, { target, button, pointerType, shiftKey }) {
    const handle = target instanceof Element
      && target.closest("[data-kind]:not([data-expanded]) > :is(a, [data-chooses])");
    if (!handle || button !== 0 || pointerType !== "mouse" || shiftKey) return;
    const [start, file, drag] = [lineOf(handle), extentOf(handle), new AbortController()];
    const { signal } = drag;
    let moved = false;
    viewport.addEventListener("dragstart", (event) => event.preventDefault(), { signal });
    viewport.addEventListener("pointerover", ({ target: over }) => {
      const line = over instanceof Element && over.closest("[data-kind]");
      const end = line && lineOf(line);
      if (!end || end.file !== start.file || (!moved && end.offset === start.offset)) return;
      moved = true;
      this.set(start, end.offset);
    }, { signal });
    for (const type of ["pointerup", "pointercancel"]) {
      document.addEventListener(type, () => {
        drag.abort();
        if (moved) this.#visit(file);
      }, { signal });
    }
  }

  /** @param {Extent} file */
  #visit(file) {
    const [from, to] = this.#ends();
    this.#address.visit(permalink(this.#review.link, file, from) + (to > from ? `&to=${to}` : ""), true);
  }
}
