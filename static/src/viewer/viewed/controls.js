/** @import { Extent } from "../../engine/types.js" */
/** @import { Viewer } from "../viewer.js" */
import { closestTo, element, find, findAll, numberAt } from "../../dom/elements.js";
import { count, messageOf } from "../../dom/text.js";
import { isFileStart } from "../rows/row-window.js";
import { storeOf } from "./stores.js";
import { ViewedFiles } from "./viewed-files.js";

const FOLD_REASON = "you marked it as viewed";
const GATHER_MS = 200;

/** Shows marks: as a checkbox in each heading, by folding, and as ticks and a count in the list of files. */
export class ViewedControls {
  #viewer;
  #list;
  #notice = element("p", { class: "note warning", role: "alert", "data-viewed-notice": "", hidden: "" });
  #meter = element("progress", { "aria-hidden": "true" });
  #tally = element("span", { "data-viewed-count": "" });
  /** @type {number | undefined} */
  #gathering;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    const { root, review, signal } = viewer;
    this.#viewer = viewer;
    this.#list = viewer.fileList;
    this.viewedFiles = new ViewedFiles(review, root.dataset.view ?? "", this.#list.tree, storeOf(root), {
      found: (file) => this.#showSoon(file),
      changed: (files, viewed) => {
        this.#show(files, viewed);
        this.#fold(files, viewed);
      },
      notice: (message, retry) => this.#say(message, retry),
    });
    viewer.tools.before(this.#notice);
    this.#list.panel.append(element("p", { class: "tally" }, this.#tally, this.#meter));
    this.#list.addEventListener("listed", () => {
      this.#count();
      void this.viewedFiles.scan(signal);
    });
    viewer.drawn.onFile((section, file) => this.#addCheckbox(section, file));
    viewer.key("v", "Mark this file as viewed, or not", (event) => {
      const heading = closestTo(event, ".heading");
      const file = heading ? numberAt(heading, "file") : viewer.place.file;
      if (!event.repeat) void this.viewedFiles.set([file], !this.viewedFiles.has(file));
    });
    this.#count();
    void this.#load();
  }

  async #load() {
    const viewer = this.#viewer;
    try {
      if (!(await this.viewedFiles.load()) || viewer.signal.aborted) return;
    } catch (error) {
      this.#say(`Your viewed marks could not be read: ${messageOf(error)}.`, () => void this.#load());
      return;
    }
    const { place } = viewer;
    const linked = !isFileStart(place) || viewer.chosenLines.linked()?.file === place.file ? place.file : -1; // a link to a line must show it
    const applyRule = () =>
      viewer.foldWhen(async (
        { index, path },
      ) => ((await this.viewedFiles.check(index, path)) && index !== linked ? FOLD_REASON : ""));
    applyRule();
    // The rule cannot answer for a file that is still being indexed, so it is asked again at the end.
    let growing = viewer.review.growing;
    this.#list.addEventListener("listed", () => {
      if (growing && !viewer.review.growing) applyRule();
      growing = viewer.review.growing;
    });
    // A file that the reader has opened already is not put to the rule.
    viewer.drawn.onFile((_, { index, path }) => void this.viewedFiles.check(index, path).catch(() => {}));
    await this.viewedFiles.scan(viewer.signal);
  }

  /**
   * @param {HTMLElement} section
   * @param {Extent} file
   */
  #addCheckbox(section, { index, path }) {
    const box = element("input", {
      type: "checkbox",
      autocomplete: "off",
      "aria-label": `Viewed: ${path}`,
      "data-viewed": "",
    });
    box.checked = this.viewedFiles.has(index);
    box.addEventListener("change", () => {
      void this.viewedFiles.set([index], box.checked);
      box.checked = this.viewedFiles.has(index);
    });
    find(section, ".heading").append(
      element("label", { class: "viewed", title: "Viewed (v)" }, box, element("span", {}, "Viewed")),
    );
  }

  /**
   * @param {number[]} files
   * @param {boolean} viewed
   */
  #show(files, viewed) {
    for (const file of files) this.#list.tree.setViewed(file, viewed);
    this.#draw();
  }

  /**
   * A scan finds marks one by one, and would crawl if each cost a frame.
   * @param {number} file
   */
  #showSoon(file) {
    this.#list.tree.setViewed(file, true);
    if (this.#gathering !== undefined) return;
    this.#draw();
    this.#gathering = window.setTimeout(() => {
      this.#gathering = undefined;
      this.#draw();
    }, GATHER_MS);
  }

  #draw() {
    this.#list.refresh();
    for (const box of /** @type {HTMLInputElement[]} */ (findAll(this.#viewer.root, "[data-viewed]"))) {
      box.checked = this.viewedFiles.has(numberAt(box, "file"));
    }
    this.#count();
  }

  /**
   * @param {number[]} files
   * @param {boolean} folded
   */
  #fold(files, folded) {
    const viewer = this.#viewer;
    const drawn = new Set(findAll(viewer.root, "[data-scroller] .file").map((section) => numberAt(section, "file")));
    for (const file of files) {
      if (drawn.has(file)) viewer.setFolded(file, folded, FOLD_REASON);
      else viewer.review.folds.choose(file, folded ? FOLD_REASON : ""); // thousands of redraws would stall the page
    }
  }

  #count() {
    const [viewed, { files }] = [this.#list.tree.viewed.size, this.#viewer.review.totals];
    this.#tally.textContent = `${count(viewed)} of ${count(files)} viewed`;
    Object.assign(this.#meter, { max: files, value: viewed });
  }

  /**
   * The notice stays until it is answered, as the viewer's own alert goes at the next jump.
   * @param {string} message
   * @param {() => void} [retry]
   */
  #say(message, retry) {
    const button = (/** @type {string} */ label, /** @type {(() => void) | undefined} */ act) => {
      const made = element("button", { class: "button" }, label);
      made.addEventListener("click", () => {
        this.#notice.hidden = true;
        act?.();
      });
      return made;
    };
    this.#notice.replaceChildren(message, ...(retry ? [button("Try again", retry)] : []), button("Dismiss", undefined));
    this.#notice.hidden = false;
  }
}
