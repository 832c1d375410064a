/** @import { Engine } from "./engine.js" */
/** @import { Listener } from "./scroller.js" */
/** @import { Manifest, Place } from "./types.js" */
import { copyCode } from "./copy.js";
import { find, messageOf, numberAt, onLink, retryLink } from "./dom.js";
import { FileList } from "./filelist.js";
import { unfold } from "./longlines.js";
import { Address, addressedPlace } from "./permalinks.js";
import { Review } from "./review.js";
import { Scroller } from "./scroller.js";
import { placeOf, Sheet } from "./sheet.js";

/**
 * Brings the markup of views.Viewer to life. Where that has no rows, it starts at the place that the address names.
 * If it throws, prerendered markup still works as it does without scripts.
 * @param {HTMLElement} root
 * @param {Engine} engine
 * @param {AbortSignal} signal takes the viewer down; its markup is then of no more use
 * @returns {Promise<Viewer | undefined>} nothing for a view without files
 */
export async function mountViewer(root, engine, signal = new AbortController().signal) {
  const { view = "", link = "" } = root.dataset;
  try {
    const review = new Review(engine, view, link);
    review.update(await engine.call("review"));
    if (review.totals.files === 0) return undefined;
    const sheet = new Sheet(find(root, "[data-scroller] .window"));
    let failure;
    if (sheet.blocks().length === 0) {
      const start = await addressedPlace(review).catch((error) => void (failure = error));
      sheet.replace(await review.blocksFrom(start ?? { file: 0, offset: 0 }));
    }
    signal.throwIfAborted();
    if (failure) alertIn(root, `This link leads nowhere: ${messageOf(failure)}`);
    return new Viewer(root, review, signal);
  } catch (error) {
    const outcome = root.querySelector(".pager") ? "Continuous scrolling is off, so this review is shown in pages" : "The rest of this review cannot be read";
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
  /** @type {Place | undefined} the row that a link singles out */
  #chosen;

  /**
   * @param {HTMLElement} root
   * @param {Review} review
   * @param {AbortSignal} signal
   */
  constructor(root, review, signal) {
    this.#root = root;
    this.#review = review;
    this.#viewport = find(root, "[data-scroller]");
    this.#list = new FileList(find(root, "[data-file-list]"), review, this.#fail, signal);
    this.#address = new Address(review, (place) => void place.then((at) => this.#goTo(at), this.#fail), signal);
    /** @type {Listener} */
    const listener = {
      moved: (file, offset) => {
        this.#list.follow(file.index);
        this.#address.follow(file, offset);
      },
      drawn: () => this.#markChosen(),
      failed: this.#fail,
    };
    this.#scroller = new Scroller(this.#viewport, review, listener, signal);
    root.classList.add("live");
    const start = placeOf(this.#scroller.sheet.blocks()[0]);
    this.#list.follow(start.file);
    this.#choose(start);
    this.#listen(signal);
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
    await Promise.all(unsettled.map((file) => review.rows({ file, offset: 0 }, 1).then((block) => sheet.revise(block), this.#fail)));
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    const root = this.#root;
    onLink(root, ".entry", (link) => this.#openFile(link, numberAt(link, "entry")));
    onLink(root, ".heading a", (link) => this.#openFile(link, numberAt(link, "file")));
    onLink(root, "[data-kind] > a", (link) => {
      this.#address.visit(link.href, true);
      this.#choose(placeOf(link));
    });
    onLink(root, ".part", (link) => void unfold(this.#review, link).catch(this.#fail));
    onLink(root, "[data-retry]", () => {
      this.#clearAlert();
      this.#scroller.retry();
      this.#list.update();
    });
    this.#viewport.addEventListener("copy", copyCode);
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  #fail = (/** @type {unknown} */ error) => alertIn(this.#root, `Part of this review could not be read: ${messageOf(error)}`);

  #clearAlert() {
    find(this.#root, "[data-alert]").hidden = true;
  }

  /**
   * @param {HTMLAnchorElement} link
   * @param {number} file
   */
  #openFile(link, file) {
    this.#address.visit(link.href, false);
    this.#goTo({ file, offset: 0 });
    const drawer = find(this.#root, ".files");
    if (drawer.matches(":popover-open")) drawer.hidePopover();
    this.#viewport.focus();
  }

  /** @param {Place} place */
  #goTo(place) {
    this.#clearAlert();
    this.#choose(place);
    this.#list.follow(place.file);
    this.#scroller.goTo(place);
  }

  /** @param {Place} place */
  #choose(place) {
    this.#chosen = this.#address.marksRow ? place : undefined;
    this.#markChosen();
  }

  #markChosen() {
    this.#viewport.querySelector(".chosen")?.classList.remove("chosen");
    if (this.#chosen) this.#scroller.sheet.row(this.#chosen)?.classList.add("chosen");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const typing = event.target instanceof Element && event.target.closest("input, textarea, select, [contenteditable]");
    if (typing || event.altKey || event.shiftKey) return;
    const key = event.metaKey ? { ArrowUp: "Home", ArrowDown: "End" }[event.key] : event.key;
    if (key !== "Home" && key !== "End") return;
    event.preventDefault();
    this.#clearAlert();
    this.#scroller.goTo(key === "End" ? "end" : "start");
  }
}
