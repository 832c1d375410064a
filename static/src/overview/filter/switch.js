// The switch "Only what is left to read".

/** @import { Viewer } from "../../viewer/viewer.js" */
/** @import { Analysis } from "../analysis.js" */
import { element, find, findAll, numberAt } from "../../dom/elements.js";
import { count, messageOf, several } from "../../dom/text.js";
import { filteredOf } from "../../viewer/rows/row-window.js";
import { statusWords } from "../parts.js";
import { RowFilter } from "./row-filter.js";

/** @typedef {{file: number, offset: number, end_offset: number}} Rows Both ends are included. */

/** @type {WeakMap<Viewer, Rows[]>} */
const needed = new WeakMap();

/**
 * Names the rows that must not fold, such as those with comments.
 * @param {Viewer} viewer
 * @param {Rows[]} places
 */
export function keepInSight(viewer, places) {
  needed.set(viewer, places);
  const { rowFilter } = viewer.review.folds;
  if (!rowFilter) return;
  for (const { file, offset, end_offset } of places) rowFilter.keep(file, { from: offset, to: end_offset + 1 });
  if (findAll(viewer.root, "[data-passed]").some((block) => places.some(hiddenBy(block)))) void viewer.redraw();
}

/**
 * @param {HTMLElement} block
 * @returns {(rows: Rows) => boolean}
 */
function hiddenBy(block) {
  const [first, { from = 0, to = 0, last, except = [] } = {}] = [numberAt(block, "file"), filteredOf(block)];
  return ({ file, offset, end_offset }) => {
    if (last) return first <= file && file <= last.index;
    const shown = except.some((run) => run.from <= offset && end_offset < run.to);
    return file === first && from <= end_offset && offset < to && !shown;
  };
}

/**
 * @param {Viewer} viewer
 * @param {Analysis} analysis
 */
export function offerOnlyLeft(viewer, analysis) {
  const { root, review, tools } = viewer;
  const box = /** @type {HTMLInputElement} */ (find(tools, "[data-only-left]"));
  const scroller = find(root, "[data-scroller]");
  const total = element("p", { class: "note left-total", role: "status", "data-left-total": "", hidden: "" });
  let turn = 0;

  async function apply() {
    const mine = ++turn;
    total.hidden = !box.checked;
    total.textContent = statusWords(analysis.status);
    const read = box.checked
      ? await Promise.all([
        analysis.call("overview", {}),
        analysis.remaining(),
        analysis.list("patterns", { from: 0, limit: 100 }),
      ])
      : undefined;
    if (mine !== turn) return;
    review.folds.rowFilter = read && new RowFilter(review, analysis, read[1], read[2].items);
    if (read) {
      const [{ folded, left, files, files_left }] = read;
      total.textContent = `${several(folded, "line")} folded. Left to read: ${several(left, "line")} in ${
        count(files_left)
      } of ${several(files, "file")}.`;
      const chosen = viewer.chosenLines.range();
      if (chosen) review.folds.rowFilter?.keep(chosen.file, { from: chosen.from, to: chosen.to + 1 });
      keepInSight(viewer, needed.get(viewer) ?? []);
    }
    await viewer.redraw();
  }

  function changed() {
    apply().catch((error) => {
      box.checked = false;
      total.textContent = `Nothing is folded, because the analysis failed: ${messageOf(error)}.`;
    });
  }

  /** @param {Element} block */
  function show(block) {
    const [file, passed, { rowFilter }] = [numberAt(block, "file"), filteredOf(block), review.folds];
    if (!passed || !rowFilter) return;
    if (passed.last) { for (let each = file; each <= passed.last.index; each++) rowFilter.keep(each); }
    else rowFilter.keep(file, passed);
    scroller.focus(); // the button is about to go
    void viewer.redraw();
  }

  tools.after(total);
  box.addEventListener("change", changed);
  if (box.checked) changed(); // before the script was ready
  analysis.watch((status) => box.checked && status.state === "working" && (total.textContent = statusWords(status)));
  scroller.addEventListener("click", ({ target }) => {
    const block = target instanceof Element && target.closest("[data-show-passed]")?.closest(".block");
    if (block) show(block);
  });
  viewer.key("r", "Only what is left to read, or everything", () => box.click());
}
