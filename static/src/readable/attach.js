// Offers the readable forms that the analysis lists, with a switch in each file's heading.

/** @import { Extent } from "../engine/types.js" */
/** @import { Analysis } from "../overview/analysis.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
import { element, find, findAll, numberAt, visible } from "../dom/elements.js";
import { asCount, asObjects, asText } from "../offline/comments/untrusted.js";
import { noteHint } from "../overview/marks/row-notes.js";
import { isFolded } from "../viewer/rows/row-window.js";
import { drawForm, spotInForm } from "./draw.js";
import { isInForm } from "./file-forms.js";
import { KeptChoices } from "./kept-choices.js";

const NOT_MADE = "the browser has analysed this change itself, and only quire makes readable forms";
const UNLISTED = "this review has more such files than are prepared for a page; quire page --readable prints it";

/**
 * @param {Viewer} viewer
 * @param {Analysis} analysis
 */
export function attachForms(viewer, analysis) {
  const { review, rowWindow } = viewer;
  const { forms } = review;
  const kept = new KeptChoices(viewer);
  /** Why a notebook or a Markdown file that is not listed has no form, if there are such. */
  let unlistedBecause = "";
  let isListed = false;
  let hasBegunReading = false;

  /**
   * @param {number} file
   * @param {boolean} readable
   */
  function choose(file, readable) {
    const section = rowWindow.section(file);
    if (!section || !forms.offers.has(file)) return;
    kept.set(file, readable);
    forms.chosen.set(file, readable);
    viewer.setFolded(file, false);
    viewer.keepPosition(() => label(section));
  }

  /**
   * @param {HTMLElement} section
   * @param {Extent} file
   */
  function addSwitch(section, { index, path, rows }) {
    if (unlistedBecause && rows > 0 && !forms.offers.has(index) && /\.(ipynb|md|markdown)$/i.test(path)) {
      forms.offers.set(index, { isFirst: /\.ipynb$/i.test(path), reason: unlistedBecause });
    }
    if (!forms.offers.has(index)) return;
    const buttons = ["Readable", "Raw"].map((name, i) => {
      const button = element("button", {}, name);
      // On a phone the two lie on each other, where a double click would switch back.
      button.addEventListener("click", ({ detail }) => detail < 2 && choose(index, i === 0));
      return button;
    });
    const control = element("div", { class: "switch form-switch", role: "group", "aria-label": "Form" }, ...buttons);
    find(section, ".heading h2").after(control);
    label(section);
  }

  /** @param {HTMLElement} section */
  function label(section) {
    const file = numberAt(section, "file");
    const readable = isFolded(section) ? forms.shows(file) : isInForm(section);
    findAll(section, ".form-switch button").forEach((
      button,
      i,
    ) => (button.ariaPressed = String(readable === (i === 0))));
    section.querySelector(".form-reason")?.remove();
    const reason = forms.offers.get(file)?.reason;
    if (!reason || !forms.wants(file)) return;
    const note = element("p", { class: "note form-reason" }, ...visible(`Shown raw, since ${reason}.`));
    find(section, ".heading").after(note);
  }

  /**
   * @param {HTMLElement} block
   * @param {Extent} file
   */
  async function addHints(block, { index: file }) {
    const { rows } = await review.call("file", { file });
    for (let from = 0; from < rows && block.isConnected;) {
      const { hints, end } = await analysis.call("marks", { file, offset: from, end: rows });
      for (const hint of hints) {
        const { offset } = hint;
        if (offset === null) continue;
        viewer.keepPosition(() => noteHint([[offset, spotInForm(block, offset) ?? block]], hint));
      }
      from = Math.max(end, from + 1);
    }
  }

  /** Once the reader has begun, a file on the screen stays as it is. */
  function keepWhatIsRead() {
    const screen = viewer.viewport.getBoundingClientRect();
    for (const file of rowWindow.files()) {
      const section = rowWindow.section(file);
      if (!section || isFolded(section) || isInForm(section) || section.dataset.rows === "0") continue;
      const { top, bottom } = section.getBoundingClientRect();
      if (hasBegunReading && top < screen.bottom && bottom > screen.top && forms.shows(file)) {
        forms.chosen.set(file, false);
      }
    }
  }

  /** @param {any} index */
  function offer(index) {
    if (viewer.signal.aborted) return;
    if (!index || index.unlisted) unlistedBecause = index ? UNLISTED : NOT_MADE;
    for (const { file, kind, reason } of asObjects(index?.files)) {
      forms.offers.set(asCount(file), { isFirst: kind !== "markdown", reason: asText(reason) });
    }
    forms.draw = async (file) => drawForm(await analysis.explanation(`readable/${file.index}`), file, review.link);
    keepWhatIsRead();
    viewer.keepPosition(() => viewer.drawn.onFile(addSwitch));
    viewer.drawn.onBlock((block, file) => {
      const section = /** @type {HTMLElement} */ (block.parentElement);
      if (forms.offers.has(file.index)) label(section);
      if (isInForm(section) && file.rows > 0) addHints(block, file).catch(viewer.fail);
    });
    if (rowWindow.files().some((file) => forms.shows(file))) viewer.refold();
  }

  for (const file of rowWindow.files()) if (isInForm(rowWindow.section(file))) forms.chosen.set(file, true);
  // Only a chosen line overrules the choice that was made before a reload.
  for (const [file, readable] of kept.all) {
    if (file !== viewer.chosenLines.start?.file) forms.chosen.set(file, readable);
  }
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    const options = { capture: true, passive: true, once: true, signal: viewer.signal };
    viewer.viewport.addEventListener(type, () => (hasBegunReading = true), options);
  }
  viewer.key("d", "Show this file's readable form, or its raw rows", () => {
    choose(viewer.place.file, !forms.wants(viewer.place.file));
  });
  analysis.watch(({ state }) => {
    if (state !== "ready" || isListed) return;
    isListed = true;
    analysis.explanation("readable").then(offer, viewer.fail);
  });
}
