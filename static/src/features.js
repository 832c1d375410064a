/** @import { Surface } from "./types.js" */

/**
 * Each is called once for every mounted viewer, online and offline.
 * @type {((viewer: Surface) => void)[]}
 */
export const features = [
];
