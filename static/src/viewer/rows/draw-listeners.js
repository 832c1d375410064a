/** @import { Extent } from "../../engine/types.js" */
/** @import { RowWindow } from "./row-window.js" */
import { findAll } from "../../dom/elements.js";
import { extentOf } from "./row-window.js";

/** @typedef {(drawn: HTMLElement, file: Extent) => void} Handler */

/** Tells features of each file and block that enters the DOM. A new handler hears at once of those that are there. */
export class DrawListeners {
  #rowWindow;
  /** @type {{kind: "file" | "block", handler: Handler, seen: WeakSet<Element>}[]} */
  #listeners = [];

  /** @param {RowWindow} rowWindow */
  constructor(rowWindow) {
    this.#rowWindow = rowWindow;
  }

  /** @param {Handler} handler gets a file's section, again whenever its heading is drawn anew */
  onFile(handler) {
    this.#listeners.push({ kind: "file", handler, seen: new WeakSet() });
    this.announce();
  }

  /** @param {Handler} handler gets a block, again whenever it gains text */
  onBlock(handler) {
    this.#listeners.push({ kind: "block", handler, seen: new WeakSet() });
    this.announce();
  }

  /** @param {Element | null} [changed] a block that has gained text */
  announce(changed) {
    const headings = findAll(this.#rowWindow.root, ":scope > .file:not(.passed) > .heading");
    const parts = { file: headings, block: this.#rowWindow.blocks() };
    for (const { kind, handler, seen } of this.#listeners) {
      if (changed) seen.delete(changed);
      for (const part of parts[kind].filter((each) => !seen.has(each))) {
        seen.add(part);
        try {
          handler(kind === "file" ? (part.parentElement ?? part) : part, extentOf(part));
        } catch (error) {
          reportError(error); // rows must scroll on whatever becomes of a feature
        }
      }
    }
  }
}
