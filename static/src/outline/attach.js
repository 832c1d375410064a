/** @import { Analysis } from "../overview/analysis.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
import { closestTo } from "../dom/elements.js";
import { OutlinePanel } from "./panel.js";
import { pinNames } from "./pinned-name.js";

/**
 * @param {Viewer} viewer
 * @param {Analysis} analysis
 */
export function attachOutline(viewer, analysis) {
  const panel = new OutlinePanel(viewer, analysis);
  const selectedName = () => /^[\p{L}\p{N}_$#]+$/u.exec(String(getSelection()).trim())?.[0];
  viewer.key("u", "Outline, and who uses the selected name", () => void panel.showName(selectedName() ?? ""));
  viewer.viewport.addEventListener("dblclick", (event) => {
    const name = selectedName();
    if (name && panel.showsOutline && closestTo(event, "[data-kind]")) void panel.showName(name);
  });
  let started = false;
  analysis.watch(({ state }) => {
    if (state !== "ready" || started) return;
    started = true;
    pinNames(viewer, analysis).catch(() => {}); // a heading does without
  });
  return panel;
}
