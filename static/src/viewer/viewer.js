/** @import { Engine } from "../engine/engine.js" */
/** @import { Layout, Manifest } from "../engine/types.js" */
/** @import { Addressed, Entry } from "./permalinks.js" */
/** @import { Review } from "./review.js" */
/** @import { FoldRule } from "./rows/file-folds.js" */
/** @import { LinePlace } from "./types.js" */
import { find, numberAt, onLink, retryLink } from "../dom/elements.js";
import { messageOf } from "../dom/text.js";
import { isInForm } from "../readable/file-forms.js";
import { FileList } from "../tree/file-list.js";
import { Shortcuts } from "./controls/shortcuts.js";
import { Address, addressQuery, linkToLines, permalink } from "./permalinks.js";
import { ChosenLines } from "./rows/chosen-lines.js";
import { handleCopying } from "./rows/copy.js";
import { DrawListeners } from "./rows/draw-listeners.js";
import { showLinePart } from "./rows/long-lines.js";
import { headingHeight, isFolded } from "./rows/row-window.js";
import { UnchangedLines } from "./rows/unchanged-lines.js";
import { HorizontalScroll } from "./scroll/horizontal.js";
import { handlePageKeys } from "./scroll/page-keys.js";
import { Scroller } from "./scroll/scroller.js";

/**
 * @typedef {object} GoToOptions
 * @property {boolean} [mark] Singles the row out.
 * @property {boolean} [visit] Adds an entry to the history, which names the row if it is singled out.
 * @property {number} [room] The pixels to leave above the row. With it, a row that is in sight does not move.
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
  /** @type {number[] | undefined} the files as the keys step through them, if not in the order of the patch */
  fileOrder;

  /**
   * @param {HTMLElement} root
   * @param {Engine} engine
   * @param {Review} review
   * @param {Addressed} start
   * @param {AbortSignal} signal aborts when the viewer is taken down
   */
  constructor(root, engine, review, start, signal) {
    this.root = root;
    this.engine = engine;
    this.review = review;
    this.signal = signal;
    this.#place = start.place;
    this.viewport = find(root, "[data-scroller]");
    this.tools = find(root, "[data-tools]");
    this.fileList = new FileList(find(root, "[data-file-list]"), review, this.fail, signal);
    this.#address = new Address(review, (read) => void read.then((to) => this.#traverse(to)).catch(this.fail), signal);
    root.dataset.layout = review.layout;
    root.classList.add("live"); // before anything is measured, as it hides the pager
    this.#scroller = new Scroller(this.viewport, review, start.place, signal, {
      moved: (place) => this.#scrolledTo(place),
      drawn: () => {
        this.chosenLines.mark();
        this.drawn.announce();
      },
      failed: this.fail,
    });
    this.rowWindow = this.#scroller.rowWindow;
    this.drawn = new DrawListeners(this.rowWindow);
    this.chosenLines = new ChosenLines(this.rowWindow);
    this.unchangedLines = new UnchangedLines(this);
    this.#takeFromAddress(start);
    this.#handleLinks();
    handleCopying(this.viewport);
    handlePageKeys(this.viewport);
    this.shortcuts = new Shortcuts(root, signal);
    this.horizontal = new HorizontalScroll(this.viewport, signal);
    this.drawn.onBlock(() => this.horizontal.measureSoon());
  }

  /** The line last gone to or chosen, or once the reader has scrolled, the one at the top. Keys act on its file. */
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
   * @param {LinePlace} place
   * @param {GoToOptions} options
   */
  goTo(place, options = {}) {
    return this.#goTo(place, options).catch(this.fail);
  }

  /** @param {"start" | "end"} edge */
  goToEdge(edge) {
    this.#moves++;
    this.#clearAlert();
    this.#scroller.goToEdge(edge);
  }

  /**
   * Adds the current place to the history.
   * @param {string} query more fields, each after an ampersand
   */
  visit(query) {
    this.#address.visit(this.#entry(query));
  }

  /**
   * Chooses lines among the drawn rows, and makes the address name them.
   * @param {LinePlace} start
   * @param {LinePlace} end
   * @param {{visit: boolean}} options whether to add an entry to the history
   */
  linkLines(start, end, { visit }) {
    this.chosenLines.set(start, end, this.#pathOf(end.file));
    this.#scroller.hold(end);
    this.#arrive(end);
    const { url } = this.#entry();
    if (visit) this.#address.visit({ url });
    else this.#address.replace({ url });
  }

  /** Lets the address follow the scrolling again. */
  dropLinkedLines() {
    if (!this.chosenLines.linked()) return;
    this.chosenLines.set(undefined);
    this.#address.replace(this.#entry());
  }

  /** Reads the rows anew, and keeps the place. */
  redraw() {
    return this.setLayout(this.review.layout).catch(this.fail);
  }

  /** @param {Layout} layout */
  async setLayout(layout) {
    this.#moves++;
    const place = this.#place;
    const row = await this.review.rowOf(place, layout);
    const top = this.#scroller.distanceTo(place);
    if (layout !== this.review.layout) {
      this.review.layout = layout;
      this.root.dataset.layout = layout;
      this.#address.relayout();
    }
    await this.#scroller.goTo(place, row, top);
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
    this.refold();
  }

  /** Draws those files again that are no longer folded, or in the form, that they should be. */
  refold() {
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
    this.fileList.close();
    this.viewport.focus();
  }

  /** @param {number} file one that is drawn */
  #pathOf(file) {
    return this.rowWindow.section(file)?.dataset.path ?? "";
  }

  /**
   * What the address should be now.
   * @returns {Entry}
   */
  #entry(query = "") {
    const { link } = this.review;
    const { linkedPath = "" } = this.chosenLines;
    const lines = this.chosenLines.linked();
    if (lines) return { url: linkToLines(link, linkedPath, lines, query), scrolledTo: this.#place };
    const { file, offset, line } = this.#place;
    const folded = isFolded(this.rowWindow.section(file)) ? "&folded=1" : "";
    return { url: permalink(link, { index: file, path: this.#pathOf(file) }, offset, line) + folded + query };
  }

  /** @param {LinePlace} place */
  #scrolledTo(place) {
    this.#arrive(place);
    this.#address.replace(this.#entry());
  }

  /** @param {LinePlace} place */
  #arrive(place) {
    this.#place = place;
    this.fileList.follow(place.file);
  }

  /**
   * @param {LinePlace} place
   * @param {GoToOptions} options
   */
  async #goTo(place, { mark = false, visit = false, unfold = true, room }) {
    const { review } = this;
    const move = ++this.#moves;
    this.#clearAlert();
    for (const listener of this.#goToListeners) listener();
    if (unfold) review.folds.choose(place.file, "");
    if (mark) review.forms.chosen.set(place.file, false);
    this.chosenLines.set(mark ? place : undefined);
    if (room !== undefined && this.#inSight(place)) {
      this.#scroller.hold(place);
      return this.#scrolledTo(place);
    }
    if (unfold) review.folds.rowFilter?.reveal(place, mark);
    this.#arrive(place);
    const [file, row] = await Promise.all([review.file({ file: place.file }), review.rowOf(place)]);
    const folded = (await review.folds.reason(file)) ? "&folded=1" : "";
    if (move !== this.#moves) return;
    const url = permalink(review.link, file, place.offset, place.line);
    if (mark && visit) this.chosenLines.linkedPath = file.path;
    if (visit) this.#address.visit({ url: mark ? this.#entry().url : url });
    else this.#address.replace({ url: url + folded });
    this.#arrive(place); // the last of a scroll may have come in between
    await this.#scroller.goTo(place, row, room);
    await this.unchangedLines.drawn();
  }

  /** @param {LinePlace} place */
  #inSight(place) {
    const row = this.rowWindow.row(place);
    const section = this.rowWindow.section(place.file);
    if (!row || !section || isInForm(section)) return false;
    const { top, bottom } = row.getBoundingClientRect();
    const screen = this.viewport.getBoundingClientRect();
    return top >= screen.top + headingHeight(section) && bottom <= screen.bottom;
  }

  /** @param {Addressed} addressed */
  #takeFromAddress({ place, lines }) {
    this.chosenLines.set(lines?.[0], lines?.[1], addressQuery(this.review).get("path") ?? "");
    if (lines) this.unchangedLines.opened.include(...lines);
    this.unchangedLines.opened.include(place, place);
    this.#arrive(place);
  }

  /** @param {Addressed} addressed where Back or Forward leads */
  async #traverse(addressed) {
    const { place, lines } = addressed;
    const move = ++this.#moves;
    this.#clearAlert();
    this.#takeFromAddress(addressed);
    if (lines) this.review.folds.rowFilter?.reveal(lines[0], true);
    const row = await this.review.rowOf(place);
    if (move === this.#moves) await this.#scroller.goTo(place, row);
  }
}
