/** @import { Engine } from "../engine/engine.js" */
/** @import { Extent, Layout, Manifest, Place } from "../engine/types.js" */
/** @import { Review } from "./review.js" */
/** @import { FoldRule } from "./rows/file-folds.js" */
import { find, numberAt, onLink, retryLink } from "../dom/elements.js";
import { messageOf } from "../dom/text.js";
import { FileList } from "../tree/file-list.js";
import { Shortcuts } from "./controls/shortcuts.js";
import { Address, permalink } from "./permalinks.js";
import { ChosenLines } from "./rows/chosen-lines.js";
import { handleCopying } from "./rows/copy.js";
import { DrawListeners } from "./rows/draw-listeners.js";
import { showLinePart } from "./rows/long-lines.js";
import { isFolded } from "./rows/row-window.js";
import { HorizontalScroll } from "./scroll/horizontal.js";
import { Scroller } from "./scroll/scroller.js";

/**
 * @typedef {object} GoToOptions
 * @property {boolean} [mark] Singles the row out, and does not scroll if it is in sight.
 * @property {boolean} [visit] Adds an entry to the history.
 * @property {boolean} [unfold] True unless given.
 */

/**
 * @param {HTMLElement} root
 * @param {string} message
 */
export function showAlert(root, message) {
  const alert = root.querySelector("[data-alert]");
  alert?.replaceChildren(`${message} `, retryLink());
  alert?.removeAttribute("hidden");
}

/**
 * Ties the scroller, the file list and the address bar to each other. Features work through its members, whose offsets
 * are unified rows in either layout.
 */
export class Viewer {
  #scroller;
  #address;
  #place;
  /** Counts the moves that have begun, so that one which is overtaken can give up. */
  #moves = 0;
  /** @type {(() => void)[]} */
  #goToListeners = [];

  /**
   * @param {HTMLElement} root
   * @param {Engine} engine
   * @param {Review} review
   * @param {Place} start
   * @param {AbortSignal} signal aborts when the viewer is taken down
   */
  constructor(root, engine, review, start, signal) {
    this.root = root;
    this.engine = engine;
    this.review = review;
    this.signal = signal;
    this.#place = start;
    this.viewport = find(root, "[data-scroller]");
    this.tools = find(root, "[data-tools]");
    this.fileList = new FileList(find(root, "[data-file-list]"), review, this.fail, signal);
    this.#address = new Address(review, (place) => void place.then((at) => this.#traverse(at), this.fail), signal);
    root.dataset.layout = review.layout;
    this.#scroller = new Scroller(this.viewport, review, signal, {
      moved: (file, offset) => this.#scrolledTo(file, offset),
      drawn: () => {
        this.chosenLines.mark();
        this.drawn.announce();
      },
      failed: this.fail,
    });
    root.classList.add("live");
    this.rowWindow = this.#scroller.rowWindow;
    this.drawn = new DrawListeners(this.rowWindow);
    this.chosenLines = new ChosenLines(this.viewport, this.rowWindow, review, this.#address);
    this.chosenLines.takeFromAddress(start);
    this.#arrive(start);
    this.#handleLinks();
    handleCopying(this.viewport);
    this.shortcuts = new Shortcuts(root, signal);
    this.horizontal = new HorizontalScroll(this.viewport, signal);
    this.drawn.onBlock(() => this.horizontal.measureSoon());
  }

  /** The row at the top, or the one last gone to. */
  get place() {
    return this.#place;
  }

  /** Shows that something could not be read. */
  fail = (/** @type {unknown} */ error) => {
    showAlert(this.root, `Part of this review could not be read: ${messageOf(error)}`);
  };

  /** @type {Shortcuts["add"]} */
  key(keys, description, handler) {
    this.shortcuts.add(keys, description, handler);
  }

  /** @param {() => void} listener */
  onGoTo(listener) {
    this.#goToListeners.push(listener);
  }

  /**
   * Resolves once the row is drawn.
   * @param {Place} place
   * @param {GoToOptions} options
   */
  goTo(place, options = {}) {
    return this.#goTo(place, options).catch(this.fail);
  }

  /** @param {"start" | "end"} edge */
  goToEdge(edge) {
    this.#moves++;
    this.#clearAlert();
    void this.#scroller.goTo(edge);
  }

  /**
   * Adds the current place to the history.
   * @param {string} query more fields, each after an ampersand
   */
  visit(query) {
    const { file: index, offset } = this.#place;
    const section = this.rowWindow.section(index);
    const link = permalink(this.review.link, { index, path: section?.dataset.path ?? "" }, offset);
    this.#address.visit(link + (isFolded(section) ? "&folded=1" : "") + query, false);
  }

  /** Reads the rows anew, and keeps the place. */
  redraw() {
    return this.setLayout(this.review.layout).catch(this.fail);
  }

  /** @param {Layout} layout */
  async setLayout(layout) {
    this.#moves++;
    const target = await this.review.rowOf(this.#place, layout);
    if (layout !== this.review.layout) {
      this.review.layout = layout;
      this.root.dataset.layout = layout;
      this.#address.relayout();
    }
    await this.#scroller.goTo(target);
  }

  /** @type {Scroller["keepPosition"]} */
  keepPosition(change) {
    this.#scroller.keepPosition(change);
  }

  /**
   * @param {number} file
   * @param {boolean} folded
   */
  setFolded(file, folded, reason = "your choice") {
    this.review.folds.choose(file, folded ? reason : "");
    void this.#scroller.refold([file]);
  }

  /** @param {FoldRule} rule */
  foldWhen(rule) {
    this.review.folds.addRule(rule);
    void this.#scroller.refold(this.rowWindow.files());
  }

  /**
   * Takes in what indexing has added.
   * @param {Manifest} manifest
   */
  async grow(manifest) {
    const firstUnsettled = manifest.growing ? this.review.totals.files - 1 : 0;
    this.review.update(manifest);
    this.fileList.grow();
    this.#scroller.grow();
    const unsettled = this.rowWindow.files().filter((file) => file >= firstUnsettled);
    const firstBlocks = unsettled.map((file) => this.review.rows({ file, offset: 0 }, 1));
    await Promise.all(firstBlocks.map((read) => read.then((block) => this.rowWindow.revise(block), this.fail)));
    this.drawn.announce();
  }

  #handleLinks() {
    onLink(this.root, ".entry", (link) => this.#openFile(numberAt(link, "entry")));
    onLink(this.root, ".heading h2 a", (link) => this.#openFile(numberAt(link, "file")));
    onLink(this.root, "a.part", (link) => {
      const block = link.closest(".block");
      showLinePart(this.review, link).then(() => this.drawn.announce(block), this.fail);
    });
    onLink(this.root, "[data-retry]", () => {
      this.#clearAlert();
      this.#scroller.retry();
      this.fileList.update();
    });
  }

  #clearAlert() {
    find(this.root, "[data-alert]").hidden = true;
  }

  /** @param {number} file */
  #openFile(file) {
    void this.goTo({ file, offset: 0 }, { visit: true });
    const drawer = find(this.root, ".files");
    if (drawer.matches(":popover-open")) drawer.hidePopover();
    this.viewport.focus();
  }

  /**
   * @param {Extent} file
   * @param {number} offset
   */
  #scrolledTo(file, offset) {
    this.#arrive({ file: file.index, offset });
    this.#address.follow(file, offset, isFolded(this.rowWindow.section(file.index)));
  }

  /** @param {Place} place */
  #arrive(place) {
    this.#place = place;
    this.fileList.follow(place.file);
  }

  /**
   * @param {Place} place
   * @param {GoToOptions} options
   */
  async #goTo(place, { mark = false, visit = false, unfold = true }) {
    const { review } = this;
    const move = ++this.#moves;
    this.#clearAlert();
    for (const listener of this.#goToListeners) listener();
    if (unfold) review.folds.choose(place.file, "");
    this.chosenLines.set(mark ? place : undefined);
    if (mark && !visit && this.#inSight(place)) return;
    if (unfold) review.folds.rowFilter?.reveal(place, mark);
    this.#arrive(place);
    const [file, target] = await Promise.all([review.file({ file: place.file }), review.rowOf(place)]);
    const folded = Boolean(await review.folds.reason(file));
    if (move !== this.#moves) return;
    if (visit) this.#address.visit(permalink(review.link, file, place.offset), mark);
    else this.#address.follow(file, place.offset, folded);
    await this.#scroller.goTo(target);
  }

  /** @param {Place} place */
  #inSight(place) {
    const row = this.rowWindow.row(place)?.getBoundingClientRect();
    const { top, bottom } = this.viewport.getBoundingClientRect();
    return row !== undefined && row.top >= top + 2 * row.height && row.bottom <= bottom;
  }

  /** @param {Place} place where Back or Forward leads */
  async #traverse(place) {
    const move = ++this.#moves;
    this.#clearAlert();
    this.chosenLines.takeFromAddress(place);
    if (this.#address.marksRow) this.review.folds.rowFilter?.reveal(place, true);
    this.#arrive(place);
    const target = await this.review.rowOf(place);
    if (move === this.#moves) await this.#scroller.goTo(target);
  }
}
