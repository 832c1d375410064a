/** @import { Surface } from "./types.js" */
import { attach as colour } from "./colour.js";

/**
 * Each is called once for every mounted viewer, online and offline.
 * @type {((viewer: Surface) => void)[]}
 */
export const features = [
  colour,
];
