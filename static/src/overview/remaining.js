/** @import { Analysis, Remaining } from "./analysis.js" */

/** @type {WeakMap<Analysis, Remaining[]>} */
const known = new WeakMap();

/**
 * What is left to read of every file.
 * @param {Analysis} analysis
 */
export async function remainingOf(analysis) {
  const files = known.get(analysis) ?? [];
  for (let more = !known.has(analysis); more;) {
    const { items, total } = await analysis.remaining(files.length);
    files.push(...items);
    more = items.length > 0 && files.length < total;
  }
  known.set(analysis, files);
  return files;
}
