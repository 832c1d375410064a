/** @import { Call, Request } from "./operations.js" */

/**
 * Reads a range of lines to its end, which may take the engine several calls. A range from 0 has none.
 * @param {Call} call
 * @param {"lines" | "quote"} operation
 * @param {Request<"lines">} range
 */
export async function readLines(call, operation, range) {
  const all = [];
  for (let { from } = range; from > 0;) {
    const { lines, next } = await call(operation, { ...range, from });
    all.push(...lines);
    from = next;
  }
  return all;
}
