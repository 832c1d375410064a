/** @import { Chosen, LinePlace } from "../types.js" */
/** @import { RowWindow } from "./row-window.js" */
import { findAll, numberAt } from "../../dom/elements.js";
import { comparePlaces, exactLineOf } from "./row-window.js";

/** The line, or the range of lines in one file, that is singled out. */
export class ChosenLines {
  #rowWindow;
  /** @type {LinePlace | undefined} where the choice began */
  start;
  /** @type {LinePlace | undefined} the other end, which may lie before the start */
  end;
  /** @type {string | undefined} The file's path, if the address names the lines. It does not name a search's hit. */
  linkedPath;
  /** @type {((chosen: Chosen | undefined) => void)[]} */
  #listeners = [];

  /** @param {RowWindow} rowWindow */
  constructor(rowWindow) {
    this.#rowWindow = rowWindow;
  }

  /**
   * @param {LinePlace | undefined} start
   * @param {LinePlace | undefined} end
   * @param {string} [linkedPath]
   */
  set(start, end = start, linkedPath) {
    this.linkedPath = linkedPath;
    this.start = start;
    this.end = end;
    this.mark();
    for (const listener of this.#listeners) listener(this.range());
  }

  /** @param {(chosen: Chosen | undefined) => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @returns {Chosen | undefined} */
  range() {
    if (!this.start || !this.end) return undefined;
    const [first, last] = [this.start, this.end].sort(comparePlaces);
    return { file: first.file, from: first.offset, to: last.offset, first, last };
  }

  /** The range, if the address names it. */
  linked() {
    return this.linkedPath === undefined ? undefined : this.range();
  }

  mark() {
    for (const line of findAll(this.#rowWindow.root, ".chosen")) line.classList.remove("chosen");
    const chosen = this.range();
    const section = chosen && this.#rowWindow.section(chosen.file);
    if (!section) return;
    // A whole file can have very many unchanged lines, so only the runs near the choice are looked at.
    const runs = findAll(section, ".expanded").filter((run) => {
      const near = numberAt(run, "near");
      return chosen.from <= near && near <= chosen.to;
    });
    const rows = findAll(section, "[data-kind][data-row], [data-line]");
    for (const line of [...rows, ...runs.flatMap((run) => findAll(run, "[data-expanded]"))]) {
      const place = exactLineOf(line);
      const within = comparePlaces(chosen.first, place) <= 0 && comparePlaces(place, chosen.last) <= 0;
      if (within) line.classList.add("chosen");
    }
  }
}
