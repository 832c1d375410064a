/** @import { Engine } from "../engine/engine.js" */
/** @import { Listener } from "./scroll/scroller.js" */
/** @import { Layout, Manifest, Move, Place, Surface } from "./types.js" */
import { find, messageOf, numberAt, onLink, retryLink } from "../dom/elements.js";
import { setting } from "../dom/settings.js";
import { FileList } from "../tree/file-list.js";
import { Shortcuts } from "./controls/shortcuts.js";
import { features } from "./features.js";
import { Address, addressedPlace, addressQuery, permalink } from "./permalinks.js";
import { Review } from "./review.js";
import { handleCopying } from "./rows/copy.js";
import { Drawn } from "./rows/draw-listeners.js";
import { Choice } from "./rows/chosen-lines.js";
import { unfold } from "./rows/long-lines.js";
import { isFolded, Sheet } from "./rows/row-window.js";
import { Pan } from "./scroll/horizontal.js";
import { Scroller } from "./scroll/scroller.js";

/**
 * Brings the markup of views.Viewer to life. Where that has no rows, it starts at the place that the address names.
 * If it throws, prerendered markup still works as it does without scripts.
 * @param {HTMLElement} root
 * @param {Engine} engine
 * @param {AbortSignal} signal takes the viewer down; its markup is then of no more use
 * @returns {Promise<Viewer | undefined>} nothing for a view without files
 */
export async function mountViewer(root, engine, signal = new AbortController().signal) {
  const { view = "", link = "", images = "", layout = "unified" } = root.dataset;
  try {
    const review = new Review(engine, view, link, images);
    review.update(await engine.call("review"));
    if (review.totals.files === 0) return undefined;
    const sheet = new Sheet(find(root, "[data-scroller] .window"));
    const prerendered = sheet.blocks().length > 0;
    review.layout = (addressQuery(review).get("layout") || setting("layout") || layout) === "split"
      ? "split"
      : "unified";
    let failure;
    const start = (await addressedPlace(review).catch((error) => void (failure = error))) ?? { file: 0, offset: 0 };
    if (!prerendered || review.layout !== layout) sheet.replace(await review.blocksFrom(await review.rowOf(start)));
    signal.throwIfAborted();
    if (failure) alertIn(root, `This link leads nowhere: ${messageOf(failure)}`);
    return new Viewer(root, engine, review, start, signal);
  } catch (error) {
    const outcome = root.querySelector(".pager")
      ? "Continuous scrolling is off, so this review is shown in pages"
      : "The rest of this review cannot be read";
    alertIn(root, `${outcome}: ${messageOf(error)}`);
    throw error;
  }
}

/**
 * @param {HTMLElement} root
 * @param {string} message
 */
function alertIn(root, message) {
  const alert = root.querySelector("[data-alert]");
  alert?.replaceChildren(`${message} `, retryLink());
  alert?.removeAttribute("hidden");
}

/** Ties the scroller, the file list and the address bar to each other and to the reader's input. */
class Viewer {
  #root;
  #review;
  #viewport;
  #scroller;
  #list;
  #address;
  #choice;
  #drawn;
  /** The unified row at the top, or the one last gone to. */
  #place;
  #moves = 0;
  /** @type {((file: number) => void)[]} */
  #followers = [];
  /** @type {(() => void)[]} */
  #leavers = [];

  /**
   * @param {HTMLElement} root
   * @param {Engine} engine
   * @param {Review} review
   * @param {Place} start
   * @param {AbortSignal} signal
   */
  constructor(root, engine, review, start, signal) {
    this.#place = start;
    this.#root = root;
    this.#review = review;
    this.#viewport = find(root, "[data-scroller]");
    this.#list = new FileList(find(root, "[data-file-list]"), review, this.#fail, signal);
    this.#address = new Address(review, (place) => void place.then((at) => this.#traverse(at), this.#fail), signal);
    /** @type {Listener} */
    const listener = {
      moved: (file, offset) => {
        this.#arrive({ file: file.index, offset });
        this.#address.follow(file, offset, isFolded(this.#scroller.sheet.section(file.index)));
      },
      drawn: () => {
        this.#choice.mark();
        this.#drawn.announce();
      },
      failed: this.#fail,
    };
    root.dataset.layout = review.layout;
    this.#scroller = new Scroller(this.#viewport, review, listener, signal);
    root.classList.add("live");
    this.#drawn = new Drawn(this.#scroller.sheet);
    this.#choice = new Choice(this.#viewport, this.#scroller.sheet, review, this.#address);
    this.#choice.takeFromAddress(start);
    this.#arrive(start);
    this.#listen();
    const surface = this.#surface(engine, signal);
    surface.key(["Home", "Mod+ArrowUp"], "First row", () => this.#goToEdge("start"));
    surface.key(["End", "Mod+ArrowDown"], "Last row", () => this.#goToEdge("end"));
    surface.key([".", ","], "Choose the next or previous line",
      ({ key }) => this.#choice.step(key === "." ? 1 : -1, false, this.#place));
    surface.key([">", "<"], "Extend the chosen lines down or up",
      ({ key }) => this.#choice.step(key === ">" ? 1 : -1, true, this.#place));
    for (const attach of features) attach(surface);
  }

  /**
   * Takes in what indexing has added.
   * @param {Manifest} manifest
   */
  async grow(manifest) {
    const review = this.#review;
    const { sheet } = this.#scroller;
    const firstUnsettled = manifest.growing ? review.totals.files - 1 : 0;
    review.update(manifest);
    this.#list.grow();
    this.#scroller.grow();
    const unsettled = sheet.files().filter((file) => file >= firstUnsettled);
    await Promise.all(
      unsettled.map((file) => review.rows({ file, offset: 0 }, 1).then((block) => sheet.revise(block), this.#fail)),
    );
    this.#drawn.announce();
  }

  /**
   * @param {Engine} engine
   * @param {AbortSignal} signal
   * @returns {Surface}
   */
  #surface(engine, signal) {
    const [root, review, scroller] = [this.#root, this.#review, this.#scroller];
    const shortcuts = new Shortcuts(root, signal);
    const pan = new Pan(this.#viewport, signal);
    this.#drawn.listen("block", () => pan.measureSoon());
    return {
      root,
      review,
      engine,
      signal,
      tools: find(root, "[data-tools]"),
      current: () => this.#place.file,
      place: () => this.#place,
      goTo: (place, move) => this.#goTo(place, move).catch(this.#fail),
      visit: (query) => {
        const section = scroller.sheet.section(this.#place.file);
        const file = { index: this.#place.file, path: section?.dataset.path ?? "" };
        this.#address.visit(
          permalink(review.link, file, this.#place.offset) + (isFolded(section) ? "&folded=1" : "") + query,
          false,
        );
      },
      redraw: () => this.#redraw(review.layout).catch(this.#fail),
      row: (place) => scroller.sheet.row(place),
      chosen: () => this.#choice.chosen(),
      hold: (change) => scroller.hold(change),
      reveal: (range) => pan.reveal(range),
      setFolded: (file, folded, reason = "your choice") => {
        review.folds.choose(file, folded ? reason : "");
        return scroller.refold([file]);
      },
      foldWhen: (rule) => {
        review.folds.addRule(rule);
        void scroller.refold(scroller.sheet.files());
      },
      setLayout: (layout) => this.#redraw(layout),
      on: (
        /** @type {"block" | "file" | "moved" | "went" | "chosen"} */ event,
        /** @type {(...values: any[]) => void} */ handler,
      ) => {
        if (event === "moved") this.#followers.push(handler);
        else if (event === "went") this.#leavers.push(handler);
        else if (event === "chosen") this.#choice.followers.push(handler);
        else this.#drawn.listen(event, handler);
      },
      changed: (block) => this.#drawn.announce(block),
      key: (keys, description, handler) => shortcuts.add(keys, description, handler),
      showHelp: () => shortcuts.showHelp(),
      fail: this.#fail,
    };
  }

  #listen() {
    const root = this.#root;
    onLink(root, ".entry", (link) => this.#openFile(numberAt(link, "entry")));
    onLink(root, ".heading h2 a", (link) => this.#openFile(numberAt(link, "file")));
    onLink(root, "a.part", (link) => {
      const block = link.closest(".block");
      unfold(this.#review, link).then(() => this.#drawn.announce(block), this.#fail);
    });
    onLink(root, "[data-retry]", () => {
      this.#clearAlert();
      this.#scroller.retry();
      this.#list.update();
    });
    handleCopying(this.#viewport);
  }

  #fail = (/** @type {unknown} */ error) =>
    alertIn(this.#root, `Part of this review could not be read: ${messageOf(error)}`);

  #clearAlert() {
    find(this.#root, "[data-alert]").hidden = true;
  }

  /** @param {number} file */
  #openFile(file) {
    this.#goTo({ file, offset: 0 }, { visit: true }).catch(this.#fail);
    const drawer = find(this.#root, ".files");
    if (drawer.matches(":popover-open")) drawer.hidePopover();
    this.#viewport.focus();
  }

  /** @param {Place} place */
  #arrive(place) {
    this.#place = place;
    this.#list.follow(place.file);
    for (const follow of this.#followers) follow(place.file);
  }

  /**
   * @param {Place} place
   * @param {Move} move
   */
  async #goTo(place, { mark = false, visit = false, unfold: opens = true } = {}) {
    const review = this.#review;
    const move = ++this.#moves;
    this.#clearAlert();
    for (const leave of this.#leavers) leave();
    if (opens) review.folds.choose(place.file, "");
    this.#choice.set(mark ? place : undefined);
    if (mark && !visit && this.#inSight(place)) return;
    if (opens) review.folds.sieve?.reveal(place, mark);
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
    const row = this.#scroller.sheet.row(place)?.getBoundingClientRect();
    const { top, bottom } = this.#viewport.getBoundingClientRect();
    return row !== undefined && row.top >= top + 2 * row.height && row.bottom <= bottom;
  }

  /** @param {Place} place where Back or Forward leads */
  async #traverse(place) {
    const move = ++this.#moves;
    this.#clearAlert();
    this.#choice.takeFromAddress(place);
    if (this.#address.marksRow) this.#review.folds.sieve?.reveal(place, true);
    this.#arrive(place);
    const target = await this.#review.rowOf(place);
    if (move === this.#moves) await this.#scroller.goTo(target);
  }

  /** @param {"start" | "end"} edge */
  #goToEdge(edge) {
    this.#moves++;
    this.#clearAlert();
    void this.#scroller.goTo(edge);
  }

  /** @param {Layout} layout */
  async #redraw(layout) {
    this.#moves++;
    const target = await this.#review.rowOf(this.#place, layout);
    if (layout !== this.#review.layout) {
      this.#root.dataset.layout = this.#review.layout = layout;
      this.#address.relayout();
    }
    await this.#scroller.goTo(target);
  }
}
