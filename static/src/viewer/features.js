/** @import { Surface } from "./types.js" */
import { attach as comments } from "../comments/attach.js";
import { attach as patterns } from "../overview/attach.js";
import { attach as search } from "../search/search.js";
import { attachFileFinder as fileFinder } from "../tree/file-list.js";
import { attach as colour } from "./colour/colour-rows.js";
import { attach as steps } from "./controls/step-keys.js";
import { attach as toolbar } from "./controls/toolbar.js";
import { attach as folding } from "./rows/fold-buttons.js";
import { attach as images } from "./rows/images.js";
import { attach as context } from "./rows/unchanged-lines.js";
import { attach as viewed } from "./viewed/controls.js";

/**
 * Each is called once for every mounted viewer, online and offline.
 * @type {((viewer: Surface) => void)[]}
 */
export const features = [
  steps,
  folding,
  context,
  images,
  toolbar,
  colour,
  search,
  fileFinder,
  viewed,
  comments,
  patterns,
];
