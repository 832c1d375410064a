/** @import { Folder, Row, Tree } from "./tree.js" */
import { find } from "../dom/elements.js";
import { drawFile, drawFolder, entryId } from "./entries.js";
import { EntryWindow } from "./entry-window.js";
import { Filter } from "./filter.js";

/** Shows a tree's rows, or a filter's matches, with the current file and the row that the keyboard is on. */
export class TreeView {
  #viewport;
  #tree;
  #window;
  #drawn;
  #rows = new Int32Array();
  #stale = true;
  #awaitsFrame = false;
  #current = 0;
  #following = true;
  /** @type {Row | undefined} set once the keyboard has moved it */
  #cursor;
  /** @type {Filter | undefined} */
  filter;

  /**
   * @param {HTMLElement} viewport
   * @param {Tree} tree
   * @param {() => string} link
   * @param {(activeId: string | undefined) => void} drawn
   */
  constructor(viewport, tree, link, drawn) {
    this.#viewport = viewport;
    this.#tree = tree;
    this.#drawn = drawn;
    this.#window = new EntryWindow(viewport, (position) => {
      const row = this.#rows[position];
      if (row < 0) return drawFolder(tree.folders[~row]);
      return drawFile(tree, row, link(), this.filter && [position + 1, this.#rows.length]);
    });
  }

  get length() {
    return this.#rows.length;
  }

  get page() {
    return this.#window.page;
  }

  /** Draws again before the next frame, because the tree has changed. */
  refresh() {
    this.#stale = true;
    if (this.#awaitsFrame) return;
    this.#awaitsFrame = true;
    requestAnimationFrame(() => {
      this.#awaitsFrame = false;
      this.draw();
    });
  }

  /** @param {number} file */
  follow(file = this.#current) {
    if (file !== this.#current && !this.filter) this.#cursor = undefined;
    this.#current = file;
    this.#following = true;
    this.draw();
  }

  /** @param {string} query */
  setFilter(query) {
    this.filter?.stop();
    this.filter = query.trim() ? new Filter(this.#tree, query, () => this.refresh()) : undefined;
    this.#cursor = undefined;
    this.#viewport.scrollTop = 0;
    this.#following = true;
    this.refresh();
    void this.filter?.run();
  }

  /** @param {Folder} folder */
  toggle(folder) {
    folder.collapsed = !folder.collapsed;
    this.#cursor = ~folder.id;
    this.#stale = true;
    this.draw();
  }

  /**
   * The row that keys act on.
   * @returns {Row | undefined}
   */
  active() {
    if (this.filter) return this.#cursor ?? this.#rows[0];
    return this.shownFor(this.#cursor ?? this.#current);
  }

  /**
   * A row itself or, where that is not shown, the nearest folder around it that is.
   * @param {Row} row
   */
  shownFor(row) {
    if (this.#rows.includes(row)) return row;
    return this.filter ? undefined : this.parentOf(row);
  }

  /** @param {Row} row */
  parentOf(row) {
    return this.#tree.ancestors(row).map(({ id }) => ~id).find((folder) => this.#rows.includes(folder));
  }

  /** @param {number} steps */
  move(steps) {
    const from = this.#rows.indexOf(this.active() ?? NaN);
    this.moveTo(this.#rows[Math.max(0, Math.min(from + steps, this.length - 1))]);
  }

  /** @param {Row | undefined} row */
  moveTo(row) {
    if (row === undefined) return;
    this.#cursor = row;
    this.#window.reveal(this.#rows.indexOf(row), false);
    this.draw();
  }

  /** Does what a click on the active row does. */
  async pick() {
    await this.filter?.run();
    this.draw();
    const row = this.active();
    this.moveTo(row);
    if (row !== undefined) find(this.#viewport, `#${entryId(row)}`).click();
  }

  draw() {
    const listed = this.#current < this.#tree.length;
    if (!listed && !this.filter && !this.#viewport.role) return; // the prerendered entries serve until then
    if (!this.#viewport.role) Object.assign(this.#viewport, { role: "tree", ariaLabel: "Changed files", tabIndex: 0 });
    if (this.#stale) {
      this.#stale = false;
      this.#rows = this.filter?.rows() ?? this.#tree.rows();
      this.#window.reset(this.length);
    }
    const current = this.shownFor(this.#current);
    if (this.#following && current !== undefined && !this.filter) {
      this.#following = false;
      this.#window.reveal(this.#rows.indexOf(current), true);
    }
    this.#window.fill();
    this.#single("aria-current", current);
    this.#drawn(this.#single("aria-selected", this.active())?.id);
  }

  /**
   * @param {string} attribute
   * @param {Row | undefined} row the only one to have it
   */
  #single(attribute, row) {
    const entry = row === undefined ? null : this.#viewport.querySelector(`#${entryId(row)}`);
    const earlier = this.#viewport.querySelector(`[${attribute}]`);
    if (entry !== earlier) {
      earlier?.removeAttribute(attribute);
      entry?.setAttribute(attribute, "true");
    }
    return entry;
  }
}
