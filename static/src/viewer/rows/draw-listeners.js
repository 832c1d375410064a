/** @import { Sheet } from "./row-window.js" */
/** @import { Extent } from "../types.js" */
import { findAll } from "../../dom/elements.js";
import { extentOf } from "./row-window.js";

/** @typedef {(drawn: HTMLElement, file: Extent) => void} Handler */

/** Tells features of each heading and block that enters the sheet. */
export class Drawn {
  #sheet;
  /** @type {{kind: "file" | "block", handler: Handler, seen: WeakSet<Element>}[]} */
  #listeners = [];

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.#sheet = sheet;
  }

  /**
   * @param {"file" | "block"} kind
   * @param {Handler} handler
   */
  listen(kind, handler) {
    this.#listeners.push({ kind, handler, seen: new WeakSet() });
    this.announce();
  }

  /** @param {Element | null} [changed] a block to announce again */
  announce(changed) {
    const parts = {
      file: findAll(this.#sheet.root, ":scope > .file:not(.passed) > .heading"),
      block: this.#sheet.blocks(),
    };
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
