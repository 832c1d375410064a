/** @import { ViewedFiles } from "../viewer/viewed/viewed-files.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
import { numberAt, onLink } from "../dom/elements.js";
import { attachOutline } from "../outline/attach.js";
import { attachForms } from "../readable/attach.js";
import { Analysis } from "./analysis.js";
import { offerOnlyLeft } from "./filter/switch.js";
import { markRows } from "./marks/row-marks.js";
import { Overview } from "./overview.js";
import { ViewedRules } from "./viewed-rules.js";

/**
 * @param {Viewer} viewer
 * @param {ViewedFiles} viewedFiles
 */
export function attachOverview(viewer, viewedFiles) {
  const analysis = new Analysis(viewer.review, viewer.signal);
  const viewedRules = new ViewedRules(viewer, analysis, viewedFiles);
  const overview = new Overview(viewer, analysis, viewedRules, attachOutline(viewer, analysis));
  offerOnlyLeft(viewer, analysis);
  attachForms(viewer, analysis);
  let started = false;
  analysis.watch(({ state }) => {
    if (state !== "ready" || started) return;
    started = true;
    markRows(viewer, analysis, viewedRules);
    onLink(viewer.viewport, "[data-to-pattern]", (link) => overview.open(numberAt(link, "to-pattern")));
    viewedRules.load().catch(() => {}); // the Overview says why
  });
}
