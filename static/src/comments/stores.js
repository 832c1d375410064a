/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { StoreMaker } from "./types.js" */

/** A failure that may pass by itself. */
export class Unreachable extends Error {}

/** @type {StoreMaker | undefined} */
let maker;

/**
 * Says where comments live. A page calls it before it mounts a viewer; without a store there are no comments.
 * @param {StoreMaker} make
 */
export function keepCommentsIn(make) {
  maker = make;
}

/** @param {Viewer} viewer */
export const storeFor = (viewer) => maker?.(viewer);
