/** @import { Engine } from "../engine/engine.js" */
/** @import { Addressed } from "./permalinks.js" */
import { find } from "../dom/elements.js";
import { setting } from "../dom/settings.js";
import { messageOf } from "../dom/text.js";
import { attachCommitKeys } from "./controls/commit-keys.js";
import { Shortcuts } from "./controls/shortcuts.js";
import { attachFeatures } from "./features.js";
import { addressQuery, readAddress } from "./permalinks.js";
import { Review } from "./review.js";
import { RowWindow } from "./rows/row-window.js";
import { showAlert, Viewer } from "./viewer.js";

/**
 * Brings the markup of views.Viewer to life. Where that has no rows, it starts at the place that the address names.
 * If it throws, prerendered markup still works as it does without scripts.
 * @param {HTMLElement} root
 * @param {Engine} engine
 * @param {AbortSignal} signal takes the viewer down; its markup is then of no more use
 * @returns {Promise<Viewer | undefined>} nothing for a view without files
 */
export async function mountViewer(root, engine, signal = new AbortController().signal) {
  const { view = "", link = "", images = "", layout: drawnLayout = "unified" } = root.dataset;
  try {
    const review = new Review(engine, view, link, images);
    review.update(await engine.call("review", {}));
    if (review.totals.files === 0) {
      attachCommitKeys(root, new Shortcuts(root, signal));
      return undefined;
    }
    const layout = addressQuery(review).get("layout") || setting("layout") || drawnLayout;
    review.layout = layout === "split" ? "split" : "unified";

    /** @type {Addressed} */
    let start = { place: { file: 0, offset: 0 } };
    let linkFailure;
    try {
      start = await readAddress(review);
    } catch (error) {
      linkFailure = error;
    }
    const rowWindow = new RowWindow(find(root, "[data-scroller] .window"));
    const scrolledOn = start.lines && start.place !== start.lines[0]; // the server drew the chosen lines
    if (rowWindow.blocks().length === 0 || review.layout !== drawnLayout || scrolledOn) {
      rowWindow.replace(await review.blocksFrom(await review.rowOf(start.place)));
    }
    signal.throwIfAborted();
    if (linkFailure) showAlert(root, `This link leads nowhere: ${messageOf(linkFailure)}`);
    const viewer = new Viewer(root, engine, review, start, signal);
    attachFeatures(viewer);
    return viewer;
  } catch (error) {
    const outcome = root.querySelector(".pager")
      ? "Continuous scrolling is off, so this review is shown in pages"
      : "The rest of this review cannot be read";
    showAlert(root, `${outcome}: ${messageOf(error)}`);
    throw error;
  }
}

/**
 * Says how the engine's start has ended. Styles go by a class, or each outcome would have all rows styled again.
 * @param {"ready" | "relayed" | "failed"} outcome
 */
export function reportEngine(outcome) {
  document.documentElement.dataset.engine = outcome;
  document.documentElement.classList.toggle("paged", outcome === "failed");
}
