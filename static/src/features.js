/** @import { Surface } from "./types.js" */
import { attach as colour } from "./colour.js";
import { attach as comments } from "./comments.js";
import { attach as context } from "./context.js";
import { attach as folding } from "./folding.js";
import { attach as images } from "./images.js";
import { attach as patterns } from "./patterns.js";
import { attach as steps } from "./steps.js";
import { attach as toolbar } from "./toolbar.js";
import { attach as search } from "./search.js";
import { attachFileFinder as fileFinder } from "./filelist.js";
import { attach as viewed } from "./viewed.js";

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
