/** @import { Viewer } from "./viewer.js" */
import { attach as attachComments } from "../comments/attach.js";
import { attachOverview } from "../overview/attach.js";
import { attachSearch } from "../search/search.js";
import { attachColour } from "./colour/colour-rows.js";
import { attachChoosing } from "./controls/choosing.js";
import { attachCommitKeys } from "./controls/commit-keys.js";
import { attachEdgeKeys, attachStepKeys } from "./controls/step-keys.js";
import { attachToolbar } from "./controls/toolbar.js";
import { attachFoldButtons } from "./rows/fold-buttons.js";
import { attachImages } from "./rows/images.js";
import { ViewedControls } from "./viewed/controls.js";

/**
 * Runs for every mounted viewer, online and offline. Keys are listed, and controls stand, in this order.
 * @param {Viewer} viewer
 */
export function attachFeatures(viewer) {
  attachEdgeKeys(viewer);
  attachChoosing(viewer);
  attachStepKeys(viewer);
  attachCommitKeys(viewer.root, viewer.shortcuts);
  attachFoldButtons(viewer);
  viewer.unchangedLines.attach();
  attachImages(viewer);
  attachToolbar(viewer);
  attachColour(viewer);
  attachSearch(viewer);
  viewer.key("t", "Find a file", () => viewer.fileList.focusFilter());
  const { viewedFiles } = new ViewedControls(viewer);
  attachComments(viewer);
  attachOverview(viewer, viewedFiles);
}
