/** @import { Place } from "../../engine/types.js" */
/** @import { Review } from "../review.js" */
/** @import { Block, LinePlace } from "../types.js" */
import { find, numberAt, topOf } from "../../dom/elements.js";
import { isInForm } from "../../readable/file-forms.js";
import { BLOCK_ROWS } from "../review.js";
import { exactLineOf, headingHeight, isFileStart, isFolded, placeOf, RowWindow } from "../rows/row-window.js";
import { ROW_PIXELS, Scale } from "./geometry.js";
import { HeldPlace } from "./held-place.js";
import { Track } from "./track.js";

const LOAD_PIXELS = 1200; // rows are read this far beyond the viewport
const KEEP_PIXELS = 3000; // and dropped beyond this
const JUMP_PIXELS = 3000; // a longer step off the window is a jump
const CHASE_PIXELS = 15_000; // as is leaving it this far behind in short steps
const IDLE_MS = 200;

/**
 * @typedef {Place | "end" | {fraction: number}} Target
 *
 * @typedef {object} ScrollListener
 * @property {(place: LinePlace) => void} moved The reader has scrolled to this line.
 * @property {() => void} drawn Rows have entered the DOM.
 * @property {(error: unknown) => void} failed Reading has stopped until the next jump or retry.
 */

/** Scrolls all files of a review as one document, with only the rows near the viewport in the DOM. */
export class Scroller {
  #viewport;
  #review;
  #listener;
  #scale;
  #track;
  /** @type {Target | undefined} where to go next */
  #target;
  /** @type {{element: Element, offset: number} | undefined} holds the reader's row still when heights change */
  #anchor;
  /** @type {HeldPlace | undefined} takes over from the anchor until the reader scrolls */
  #held;
  /** @type {Set<number>} files that may have been folded or unfolded */
  #refolds = new Set();
  #reading = false;
  #lastRead = Promise.resolve();
  #stopped = false;
  #moved = false;
  #idleTimer = 0;
  /** Whether the reader asked for the end before indexing had reached it. */
  #awaitsEnd = false;
  /** Whether the reader went to the end and has done nothing since, so that it stays in sight while blocks fill. */
  #atEnd = false;

  /**
   * @param {HTMLElement} viewport holds the rows to start from
   * @param {Review} review
   * @param {LinePlace} start where those rows start
   * @param {AbortSignal} signal
   * @param {ScrollListener} listener
   */
  constructor(viewport, review, start, signal, listener) {
    this.#viewport = viewport;
    this.#review = review;
    this.#listener = listener;
    this.#scale = new Scale(review);
    this.rowWindow = new RowWindow(find(viewport, ".window"));
    this.#track = new Track(viewport, this.rowWindow, this.#scale);
    this.#moved = viewport.scrollTop > 0; // while the engine was loading
    if (!this.#moved) this.#held = new HeldPlace(this.rowWindow, start, 0);
    const { before, after } = this.#track.room();
    this.rowWindow.adopt(before + after > 0 ? this.#rowsToFill(viewport.scrollTop + LOAD_PIXELS) : Infinity);
    this.#track.align();
    viewport.addEventListener("scroll", () => this.#update(), { passive: true });
    for (const input of ["pointerdown", "keydown"]) viewport.addEventListener(input, () => (this.#atEnd = false));
    viewport.addEventListener("pointerdown", ({ clientY }) => this.#pressedAt(clientY));
    const resizes = new ResizeObserver(() => this.#resized());
    resizes.observe(viewport);
    resizes.observe(this.rowWindow.root);
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      clearTimeout(this.#idleTimer);
      this.#stopped = true;
    });
  }

  /** Takes in the rows that indexing has added, while those on screen hold still. */
  grow() {
    this.#noticeScroll();
    if (this.#awaitsEnd && !this.#review.growing) this.goToEdge("end");
    else if (!this.#idleTimer) this.#rest();
  }

  /**
   * The listener hears where this led.
   * @param {"start" | "end"} edge
   */
  goToEdge(edge) {
    this.#track.takeScroll();
    this.#moved = true;
    this.#jump(edge === "start" ? { file: 0, offset: 0 } : edge);
    this.#update();
  }

  /**
   * Shows a place, and holds it still until the reader scrolls. Near the end it stands as high as it can.
   * @param {LinePlace} place
   * @param {Place} row the same place in the layout
   * @param {number} top pixels below the top of the viewport
   */
  goTo(place, row, top = 0) {
    this.#track.takeScroll();
    this.#moved = false;
    this.#jump(row);
    this.#held = new HeldPlace(this.rowWindow, place, top);
    this.#update();
    return this.#lastRead;
  }

  /**
   * Holds a place that is on the screen where it is, until the reader scrolls.
   * @param {LinePlace} place
   */
  hold(place) {
    const top = this.distanceTo(place);
    this.#moved = false;
    this.#held = new HeldPlace(this.rowWindow, place, top);
  }

  /**
   * How far below the top of the viewport a place is, or 0 if it is not on the screen.
   * @param {LinePlace} place
   */
  distanceTo(place) {
    this.#catchUp();
    const element = new HeldPlace(this.rowWindow, place, 0).element();
    const distance = element ? topOf(element) - topOf(this.#viewport) : 0;
    return distance > 0 && distance < this.#viewport.clientHeight ? distance : 0;
  }

  /**
   * Draws files again if they are no longer folded, or in the form, that they should be.
   * @param {number[]} files
   */
  refold(files) {
    for (const file of files) this.#refolds.add(file);
    this.#update();
    return this.#lastRead;
  }

  /**
   * Runs a change to the height of blocks, while the row on screen holds still. Changes that come without this call
   * are made up for before the next paint.
   * @param {() => void} change
   */
  keepPosition(change) {
    this.#catchUp();
    this.#remember();
    change();
    this.#restore();
  }

  /** Reads the rows on screen again, or those that a failed jump was meant to show. */
  retry() {
    const { above, below } = this.#track.margins();
    const offWindow = Math.min(above, below) < -this.#viewport.clientHeight;
    this.#jump(this.#target ?? (offWindow ? this.#scrollbarTarget() : placeOf(this.#topRow())));
    this.#update();
  }

  /** @param {Target} target */
  #jump(target) {
    this.#target = target;
    this.#held = undefined;
    this.#atEnd = false;
    this.#awaitsEnd = target === "end" && this.#review.growing;
    this.#stopped = false;
  }

  /**
   * How many rows are sure to fill the viewport.
   * @param {number} more pixels
   */
  #rowsToFill(more = 0) {
    return Math.ceil((this.#viewport.clientHeight + more) / ROW_PIXELS);
  }

  #topRow() {
    return this.rowWindow.anchorAt(topOf(this.#viewport));
  }

  /** What holds still when heights change. */
  #steadyRow() {
    return this.#held?.element() ?? this.#topRow();
  }

  /**
   * What the reader presses must not move away, whatever the press opens.
   * @param {number} y
   */
  #pressedAt(y) {
    const element = this.#held?.element();
    if (!this.#held || !element || this.#target) return;
    if (y < topOf(element)) this.#held = undefined;
    else this.hold(this.#held.place);
    this.#remember();
  }

  /** Runs before every change, as events come late: the reader may have scrolled, or an image above may have loaded. */
  #catchUp() {
    this.#noticeScroll();
    if (Math.abs(this.#shift()) >= 1) this.#restore();
  }

  /** Decides whether the reader's scrolling was a jump. */
  #noticeScroll() {
    const step = this.#track.takeScroll();
    if (step === 0) return;
    if (step < 0) this.#awaitsEnd = this.#atEnd = false;
    this.#moved = true;
    this.#restLater();
    this.#held = undefined;

    const target = this.#scrollbarTarget();
    const { above, below } = this.#track.margins();
    const gap = -Math.min(above, below);
    const { before, after } = this.#track.room();
    const leapt = gap > CHASE_PIXELS || (gap > 0 && Math.abs(step) > JUMP_PIXELS);
    const hitEnd = target === "end" ? after > 0 : "file" in target && before > 0;
    if (leapt || hitEnd) this.#jump(target);
    else if (gap <= 0 && this.#stopped) this.#target = undefined;
  }

  /** @returns {Target} */
  #scrollbarTarget() {
    const { scrollTop, scrollHeight, clientHeight } = this.#viewport;
    if (scrollTop <= 0) return { file: 0, offset: 0 };
    return scrollTop >= scrollHeight - clientHeight - 1 ? "end" : { fraction: scrollTop / scrollHeight };
  }

  #restLater() {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = window.setTimeout(() => this.#rest(), IDLE_MS);
  }

  #rest() {
    this.#idleTimer = 0;
    this.#noticeScroll();
    if (this.#reading) this.#restLater();
    else if (!this.#stopped && !this.#target) this.#track.align();
    this.#update();
  }

  #resized() {
    this.#noticeScroll();
    this.#restore();
    this.#remember();
    this.#update();
  }

  /** How far the reader's row has moved down the window since it was remembered. */
  #shift() {
    const anchor = this.#anchor;
    return anchor?.element.isConnected ? this.#track.offsetInWindow(anchor.element) - anchor.offset : 0;
  }

  #restore() {
    const [anchor, shift] = [this.#anchor, this.#shift()];
    const { above, below } = this.#track.margins();
    const held = this.#held?.pixelsAbove();
    if (anchor) anchor.offset += shift;
    if (this.#target) return;
    if (held === undefined) this.#track.show(above + (this.#atEnd ? below : shift));
    else this.#track.align(held);
  }

  /** While the start of a file is in sight, that holds still, and what grows below its heading pushes its rows down. */
  #remember() {
    const row = this.#steadyRow();
    const section = row.closest(".file") ?? row;
    const element = topOf(section) >= topOf(this.#viewport) - 1 ? section : row;
    this.#anchor = { element, offset: this.#track.offsetInWindow(element) };
    return row;
  }

  #update() {
    this.#noticeScroll();
    if (this.#reading || this.#stopped) return;
    this.#reading = true;
    this.#lastRead = this.#read();
  }

  /** Reads until the window covers the viewport. One read runs at a time, so blocks always join up. */
  async #read() {
    try {
      for (let work = this.#nextWork(); work; work = this.#nextWork()) {
        this.#viewport.ariaBusy = "true";
        await work;
        if (this.#stopped) return; // taken down meanwhile
        this.keepPosition(() => this.#listener.drawn());
        this.#report();
      }
      this.#report();
    } catch (error) {
      this.#stopped = true;
      this.#listener.failed(error);
    }
    this.#viewport.ariaBusy = "false";
    this.#reading = false;
  }

  #report() {
    const row = this.#remember();
    if (!this.#moved || this.#target) return;
    this.#moved = false;
    // The address must not name a line of a readable form, since it would then lead to the raw rows.
    this.#listener.moved(exactLineOf(row.closest(".form")?.parentElement ?? row));
  }

  #nextWork() {
    this.#catchUp();
    if (this.#target) return this.#land(this.#target);
    const [refolded] = this.#refolds;
    if (this.#refolds.delete(refolded)) return this.#refold(refolded);
    const { above, below } = this.#track.margins();
    const { before, after } = this.#track.room();
    const wantsAbove = before > 0 && above < LOAD_PIXELS;
    if (after > 0 && below < LOAD_PIXELS && !(wantsAbove && above < 0)) return this.#extendDown();
    return wantsAbove ? this.#extendUp() : undefined;
  }

  /** @param {number} file */
  async #refold(file) {
    const review = this.#review;
    const section = this.rowWindow.section(file);
    if (!section || section.matches(".passed")) return;
    const folded = Boolean(await review.folds.reason(await review.file({ file })));
    if (isFolded(section) === folded && (folded || isInForm(section) === review.forms.shows(file))) return;
    const block = await review.blockAt({ file, offset: 0 });
    this.#catchUp();
    if (this.#target) return;
    const steady = this.#steadyRow();
    const within = section.contains(steady);
    const anchor = within ? section : steady;
    const distance = this.#track.margins().above - this.#track.offsetInWindow(anchor);
    const wasAtStart = this.#held ? isFileStart(this.#held.place) : distance <= 0;
    this.rowWindow.restart(block, numberAt(steady, "file"));
    this.#track.align(this.#track.offsetInWindow(anchor) + (within ? Math.min(distance, 0) : distance));
    if (within) this.hold({ file, offset: 0 }); // so that the next key acts on the same file
    if (within && !wasAtStart) this.#listener.moved({ file, offset: 0 });
    this.#remember();
  }

  async #extendDown() {
    const { file, offset } = this.rowWindow.end();
    const blocks = await this.#review.blocksAfter(file, offset);
    this.#holdStill(() => this.rowWindow.append(blocks));
  }

  async #extendUp() {
    const { file, offset } = this.rowWindow.start();
    const blocks = await this.#review.blocksBefore({ file: file.index, offset });
    this.#holdStill(() => this.rowWindow.prepend(blocks));
  }

  /**
   * Adds blocks and drops far ones, while the rows on screen stay where they are.
   * @param {() => void} add
   */
  #holdStill(add) {
    this.#catchUp();
    if (this.#target) return;
    const { top, bottom } = this.#viewport.getBoundingClientRect();
    const anchor = this.#steadyRow();
    const distance = this.#track.margins().above - this.#track.offsetInWindow(anchor);
    const keep = KEEP_PIXELS + Math.abs(distance);
    this.rowWindow.trim(top - keep, bottom + keep, anchor);
    add();
    this.#track.show(this.#track.offsetInWindow(anchor) + distance);
    this.#remember();
  }

  /** @param {Target} target */
  async #land(target) {
    const { growing } = this.#review;
    const blocks = await this.#blocksAt(target);
    this.#noticeScroll();
    if (target === "end" && growing !== this.#review.growing) return; // the true end is known only now
    const dragged = target !== "end" && "fraction" in target;
    // While the thumb is dragged, rows that come a moment late are better than none.
    if (this.#target !== target && !dragged) return;
    if (this.#target === target) this.#target = undefined;
    this.rowWindow.replace(blocks);
    if (target === "end") {
      this.#atEnd = !growing;
      this.#track.align(this.rowWindow.root.offsetHeight - this.#viewport.clientHeight);
      return;
    }
    const [first] = this.rowWindow.blocks();
    const above = blocks[0].offset > 0 ? this.#track.offsetInWindow(first) - headingHeight(this.rowWindow.root) : 0;
    if (dragged) this.#track.show(above);
    else this.#track.align(this.#held?.pixelsAbove() ?? above);
  }

  /**
   * @param {Target} target
   * @returns {Promise<Block[]>}
   */
  async #blocksAt(target) {
    const review = this.#review;
    const end = { file: review.totals.files - 1, offset: Infinity };
    if (target === "end") return review.blocksBefore(end, Math.min(this.#rowsToFill(), BLOCK_ROWS));
    return review.blocksFrom("file" in target ? target : await review.locate(this.#scale.positionAt(target.fraction)));
  }
}
