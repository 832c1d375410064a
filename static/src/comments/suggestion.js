// Writes the block with which "Suggest a change" begins.

/** @import { Call } from "../engine/operations.js" */
/** @import { ThreadPlace } from "./types.js" */
import { readLines } from "../engine/lines.js";

/**
 * Reads the lines from the review itself. A quote is cut, and a suggestion made of less than whole lines drops code.
 * @param {Call} call
 * @param {ThreadPlace} place
 */
export async function replacedCode(call, { file, side, line, end_line }) {
  const all = await readLines(call, "lines", { file, side, from: line, to: end_line + 1 });
  if (all.length !== end_line - line + 1) throw new Error("this review does not hold all of its lines");
  const cut = all.find(({ size }) => size);
  if (cut) throw new Error(`line ${cut.line} is too long`);
  return all.map(({ text }) => text.replace(/\r$/, "")).join("\n");
}

/**
 * A fence that nothing in the code can close.
 * @param {string} code
 */
export function fenceFor(code) {
  const runs = code.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), 3));
}
