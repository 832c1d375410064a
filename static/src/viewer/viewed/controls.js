/** @import { Extent, Surface } from "../types.js" */
import { count, element, find, findAll, messageOf, numberAt } from "../../dom/elements.js";
import { fileListIn } from "../../tree/file-list.js";
import { storeOf } from "./stores.js";
import { Marks } from "./viewed-files.js";

const FOLD_REASON = "you marked it as viewed";
const GATHER_MS = 200;

/** @type {WeakMap<Surface, Viewed>} */
const attached = new WeakMap();

/**
 * The viewed marks of a viewer, for any feature to read or to set in batches.
 * @param {Surface} surface
 */
export function marksOf(surface) {
  const viewed = attached.get(surface) ?? new Viewed(surface);
  attached.set(surface, viewed);
  return viewed.marks;
}

/** @param {Surface} surface */
export function attach(surface) {
  const marks = marksOf(surface);
  surface.key("v", "Mark this file as viewed, or not", ({ repeat, target }) => {
    const file = target instanceof Element && target.closest(".heading") ? numberAt(target, "file") : surface.current();
    if (!repeat) void marks.set([file], !marks.has(file));
  });
}

/** Shows marks: as a checkbox in each heading, by folding, and as ticks and a count in the list of files. */
class Viewed {
  marks;
  #surface;
  #list;
  #notice = element("p", { class: "note warning", role: "alert", "data-viewed-notice": "", hidden: "" });
  #meter = element("progress", { "aria-hidden": "true" });
  #tally = element("span", { "data-viewed-count": "" });
  /** @type {number | undefined} */
  #gathering;

  /** @param {Surface} surface */
  constructor(surface) {
    const { root, review, signal } = surface;
    this.#surface = surface;
    this.#list = fileListIn(root);
    this.marks = new Marks(review, root.dataset.view ?? "", this.#list.tree, storeOf(root), {
      found: (file) => this.#showSoon(file),
      changed: (files, viewed) => {
        this.#show(files, viewed);
        this.#fold(files, viewed);
      },
      notice: (message, retry) => this.#say(message, retry),
    });
    surface.tools.before(this.#notice);
    this.#list.panel.append(element("p", { class: "tally" }, this.#tally, this.#meter));
    this.#list.addEventListener("listed", () => {
      this.#count();
      void this.marks.scan(signal);
    });
    surface.on("file", (section, file) => this.#addCheckbox(section, file));
    this.#count();
    void this.#load();
  }

  async #load() {
    const surface = this.#surface;
    try {
      if (!(await this.marks.load()) || surface.signal.aborted) return;
    } catch (error) {
      this.#say(`Your viewed marks could not be read: ${messageOf(error)}.`, () => void this.#load());
      return;
    }
    const { file: start, offset } = surface.place();
    const linked = offset > 0 || location.hash === "#line" ? start : -1; // a link to a line must show it
    const applyRule = () =>
      surface.foldWhen(async (
        { index, path },
      ) => ((await this.marks.check(index, path)) && index !== linked ? FOLD_REASON : ""));
    applyRule();
    // The rule cannot answer for a file that is still being indexed, so it is asked again at the end.
    let growing = surface.review.growing;
    this.#list.addEventListener("listed", () => {
      if (growing && !surface.review.growing) applyRule();
      growing = surface.review.growing;
    });
    // A file that the reader has opened already is not put to the rule.
    surface.on("file", (_, { index, path }) => void this.marks.check(index, path).catch(() => {}));
    await this.marks.scan(surface.signal);
  }

  /**
   * @param {HTMLElement} section
   * @param {Extent} file
   */
  #addCheckbox(section, { index, path }) {
    const box =
      /** @type {HTMLInputElement} */ (element("input", {
        type: "checkbox",
        autocomplete: "off",
        "aria-label": `Viewed: ${path}`,
        "data-viewed": "",
      }));
    box.checked = this.marks.has(index);
    box.addEventListener("change", () => {
      void this.marks.set([index], box.checked);
      box.checked = this.marks.has(index);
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
    for (const box of /** @type {HTMLInputElement[]} */ (findAll(this.#surface.root, "[data-viewed]"))) {
      box.checked = this.marks.has(numberAt(box, "file"));
    }
    this.#count();
  }

  /**
   * @param {number[]} files
   * @param {boolean} folded
   */
  #fold(files, folded) {
    const surface = this.#surface;
    const drawn = new Set(findAll(surface.root, "[data-scroller] .file").map((section) => numberAt(section, "file")));
    for (const file of files) {
      if (drawn.has(file)) void surface.setFolded(file, folded, FOLD_REASON);
      else surface.review.folds.choose(file, folded ? FOLD_REASON : ""); // thousands of redraws would stall the page
    }
  }

  #count() {
    const [viewed, { files }] = [this.#list.tree.viewed.size, this.#surface.review.totals];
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
