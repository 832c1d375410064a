/** @import { Comment, Location, Thread } from "./types.js" */

const GIST_CHARACTERS = 200;
const GIST_HTML = 8000; // characters, of which links and tables leave few as text
const SUGGESTED = "(suggested change)";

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

/**
 * The start of a comment as plain text. One without HTML is shown as it was typed, and so is its start.
 * @param {{body: string, html?: string}} comment
 */
export function gistOf({ body, html }) {
  const text = html ? textOf(html.slice(0, GIST_HTML)) : body.replace(/^`{3,}suggestion[^]*/m, SUGGESTED);
  return text.trim().slice(0, GIST_CHARACTERS);
}

/** @param {string} html */
function textOf(html) {
  const inert = document.createElement("template");
  inert.innerHTML = html;
  for (const suggestion of inert.content.querySelectorAll(".suggestion")) suggestion.replaceWith(SUGGESTED);
  return inert.content.textContent ?? "";
}

/** @param {Comment} comment a guest's that no agent has got */
export const isUnforwarded = ({ state }) => state === "held" || state === "declined";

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
