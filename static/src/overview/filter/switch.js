// The switch "Only what is left to read".

/** @import { Surface } from "../../viewer/types.js" */
/** @import { Analysis } from "../analysis.js" */
import { count, element, find, findAll, messageOf, numberAt, several } from "../../dom/elements.js";
import { passedOf } from "../../viewer/rows/row-window.js";
import { statusWords } from "../parts.js";
import { remainingOf } from "../remaining.js";
import { Sieve } from "./row-filter.js";

/** @typedef {{file: number, offset: number, end_offset: number}} Rows Both ends are included. */

/** @type {WeakMap<Surface, Rows[]>} */
const needed = new WeakMap();

/**
 * Names the rows that must not fold, such as those with comments.
 * @param {Surface} surface
 * @param {Rows[]} places
 */
export function keepInSight(surface, places) {
  needed.set(surface, places);
  const { sieve } = surface.review.folds;
  if (!sieve) return;
  for (const { file, offset, end_offset } of places) sieve.keep(file, { from: offset, to: end_offset + 1 });
  if (findAll(surface.root, "[data-passed]").some((block) => places.some(hiddenBy(block)))) void surface.redraw();
}

/**
 * @param {HTMLElement} block
 * @returns {(rows: Rows) => boolean}
 */
function hiddenBy(block) {
  const [first, { from = 0, to = 0, last, except = [] } = {}] = [numberAt(block, "file"), passedOf(block)];
  return ({ file, offset, end_offset }) => {
    if (last) return first <= file && file <= last.index;
    const shown = except.some((run) => run.from <= offset && end_offset < run.to);
    return file === first && from <= end_offset && offset < to && !shown;
  };
}

/**
 * @param {Surface} surface
 * @param {Analysis} analysis
 */
export function offerOnlyLeft(surface, analysis) {
  const { root, review, tools } = surface;
  const box = /** @type {HTMLInputElement} */ (find(tools, "[data-only-left]"));
  const scroller = find(root, "[data-scroller]");
  const total = element("p", { class: "note left-total", role: "status", "data-left-total": "", hidden: "" });
  let turn = 0;

  async function apply() {
    const mine = ++turn;
    total.hidden = !box.checked;
    total.textContent = statusWords(analysis.status);
    const read = box.checked
      ? await Promise.all([analysis.overview(), remainingOf(analysis), analysis.patterns()])
      : undefined;
    if (mine !== turn) return;
    review.folds.sieve = read && new Sieve(review, analysis, read[1], read[2].items);
    if (read) {
      const [{ folded, left, files, files_left }] = read;
      total.textContent = `${several(folded, "line")} folded. Left to read: ${several(left, "line")} in ${
        count(files_left)
      } of ${several(files, "file")}.`;
      const chosen = surface.chosen();
      if (chosen) review.folds.sieve?.keep(chosen.file, { from: chosen.from, to: chosen.to + 1 });
      keepInSight(surface, needed.get(surface) ?? []);
    }
    await surface.redraw();
  }

  function changed() {
    apply().catch((error) => {
      box.checked = false;
      total.textContent = `Nothing is folded, because the analysis failed: ${messageOf(error)}.`;
    });
  }

  /** @param {Element} block */
  function show(block) {
    const [file, passed, { sieve }] = [numberAt(block, "file"), passedOf(block), review.folds];
    if (!passed || !sieve) return;
    if (passed.last) { for (let each = file; each <= passed.last.index; each++) sieve.keep(each); }
    else sieve.keep(file, passed);
    scroller.focus(); // the button is about to go
    void surface.redraw();
  }

  tools.after(total);
  box.addEventListener("change", changed);
  if (box.checked) changed(); // before the script was ready
  analysis.watch((status) => box.checked && status.state === "working" && (total.textContent = statusWords(status)));
  scroller.addEventListener("click", ({ target }) => {
    const block = target instanceof Element && target.closest("[data-show-passed]")?.closest(".block");
    if (block) show(block);
  });
  surface.key("r", "Only what is left to read, or everything", () => box.click());
}
