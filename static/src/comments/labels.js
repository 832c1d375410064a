/** @import { Location, Thread } from "./types.js" */

const GIST_CHARACTERS = 200;

/**
 * @param {Location | null} location
 * @param {boolean} withPath
 */
export function locationLabel(location, withPath) {
  if (!location?.path) return "Whole review";
  const { path, side, line, end_line } = location;
  if (!line) return withPath ? path : "Whole file";
  let lines = end_line > line ? `lines ${line}–${end_line}` : `line ${line}`;
  if (side === "before") lines = `old ${lines}`;
  return withPath ? `${path}, ${lines}` : lines[0].toUpperCase() + lines.slice(1);
}

/** @param {string} body */
export const gistOf = (body) => body.slice(0, GIST_CHARACTERS).replace(/^`{3,}suggestion[^]*/m, "(suggested change)");

/** @param {Thread} thread */
export function statesOf({ resolved, outdated, place, origin }) {
  const states = resolved ? ["resolved"] : [];
  if (outdated) states.push("outdated");
  else if (!place && origin.path) states.push("elsewhere");
  return states;
}

/** @param {number} bytes */
export function sizeLabel(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}
