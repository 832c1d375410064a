// Finds the lines of a comment in another view of a range: one commit, or all changes. A server weighs their
// surroundings too. This goes by their text alone, so it places only lines that occur once.

/** @import { QuotedLine, Thread, ThreadPlace } from "../../comments/types.js" */
/** @import { Engine } from "../../engine/engine.js" */
import { commitOfView, isCommitView } from "../../engine/commit-views.js";
import { readLines } from "../../engine/lines.js";

/** Past so many lines, a file is not searched. */
const MAX_LINES = 20_000;

/**
 * Returns what gives a thread its place in a view, if it has none there and was begun in another.
 * @param {Engine} engine
 * @param {string} view
 */
export function threadFollower(engine, view) {
  /** @type {Map<string, Promise<ThreadPlace | null>>} by thread */
  const places = new Map();
  return async (/** @type {Thread} */ thread) => {
    const { id, origin } = thread;
    if (thread.place || !origin.path || !(isCommitView(view) || isCommitView(origin.view))) return thread;
    if (!places.has(id)) places.set(id, findPlace(engine, view, thread).catch(() => null)); // it lacks the file
    return { ...thread, place: (await places.get(id)) ?? null };
  };
}

/**
 * @param {Engine} engine
 * @param {string} view
 * @param {Thread} thread
 * @returns {Promise<ThreadPlace | null>}
 */
async function findPlace(engine, view, { origin: { path, side, line }, commit, quote }) {
  const { index: file } = await engine.call("file", { view, path });
  const place = { view, path, file, side, line: 0, end_line: 0, offset: 0, end_offset: 0, outside: false };
  if (!quote?.length) return place;
  const lines = await readLines(engine.call, "lines", { view, file, side, from: 1, to: MAX_LINES + 1 });
  const isOwn = Boolean(commit) && commit === commitOfView(view);
  const starts = startsOf(quote, lines).filter((start) => !isOwn || lines[start].line === line);
  if (starts.length !== 1) return null;
  const [first, last] = /** @type {any[]} */ ([lines[starts[0]], lines[starts[0] + quote.length - 1]]);
  const outside = Boolean(first.outside || last.outside);
  return { ...place, line: first.line, end_line: last.line, offset: first.offset, end_offset: last.offset, outside };
}

/**
 * The positions in lines at which the quote stands, with the same gaps in its numbers.
 * @param {QuotedLine[]} quote
 * @param {QuotedLine[]} lines
 */
function startsOf(quote, lines) {
  const same = (/** @type {string} */ a, /** @type {string} */ b) => a.replace(/\r$/, "") === b.replace(/\r$/, "");
  return [...lines.keys()].filter((start) =>
    quote.every(({ line, text }, i) => {
      const found = lines[start + i];
      return found && found.line - lines[start].line === line - quote[0].line && same(found.text, text);
    })
  );
}
