// The file that offline comments are saved to. docs/reference/format.md specifies it, and
// internal/comments/carry reads it.

/** @import { QuotedLine, ThreadPlace } from "../../comments/types.js" */
/**
 * @typedef {{name: string, digest: string, files: number, additions: number, deletions: number}} NamedPatch
 * @typedef {{id: string, title: string, views: NamedPatch[]}} Subject
 * @typedef {{id: string, author: string, reply_to: string, place: ThreadPlace | null, quote: QuotedLine[], body: string,
 *   revision: number, created_at: string}} Written
 * @typedef {{id: string, thread: string, resolved: boolean, revision: number}} Resolution
 */
import { element } from "../../dom/elements.js";

const VERSION = 1;
const MAX_BYTES = 32 << 20;
const REVOKE_MS = 60_000;

/** @param {unknown} value */
export const text = (value) => (typeof value === "string" ? value : "");
/** @param {unknown} value */
export const whole = (value) => (Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : 0);
/** @type {(value: unknown) => any[]} */
export const objects = (
  value,
) => (Array.isArray(value) ? value.filter((item) => item && typeof item === "object") : []);
/** @param {unknown} value */
export const moment = (value) =>
  new Date(Math.min(Math.max(Date.parse(text(value)) || 0, 0), Date.now())).toISOString();

/** @type {(given: any) => ThreadPlace} */
export const placeFrom = (given) => ({
  view: text(given?.view),
  path: text(given?.path),
  file: whole(given?.file),
  side: text(given?.side),
  line: whole(given?.line),
  end_line: whole(given?.end_line),
  offset: whole(given?.offset),
  end_offset: whole(given?.end_offset),
  outside: given?.outside === true,
});

/** @type {(given: unknown) => QuotedLine[]} */
export const quoteFrom = (given) =>
  objects(given).map((line) => ({ line: whole(line.line), kind: text(line.kind), text: text(line.text) }));

/** @type {(given: any) => Written} */
export const writtenFrom = (given) => ({
  id: text(given.id),
  author: text(given.author),
  reply_to: text(given.reply_to),
  place: given.place ? placeFrom(given.place) : null,
  quote: quoteFrom(given.quote),
  body: text(given.body),
  revision: whole(given.revision),
  created_at: moment(given.created_at),
});

/** @type {(given: any) => Resolution} */
export const resolutionFrom = (given) => ({
  id: text(given.id),
  thread: text(given.thread),
  resolved: given.resolved === true,
  revision: whole(given.revision),
});

/**
 * @param {Subject} review
 * @param {Written[]} comments
 * @param {Resolution[]} resolutions
 */
export function saveFile(review, comments, resolutions) {
  const json = JSON.stringify({ quire_comments: VERSION, review, comments, resolutions }, null, 2);
  const href = URL.createObjectURL(new Blob([json, "\n"], { type: "application/json" }));
  const name = `comments-${review.views[0].digest.slice(0, 8)}.json`;
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_MS);
  return name;
}

/**
 * Reads a saved file, whose places then name the views of this review.
 * @param {File} file
 * @param {Subject} review
 */
export async function loadFile(file, review) {
  const saved = file.size <= MAX_BYTES ? parse(new Uint8Array(await file.arrayBuffer())) : undefined;
  if (whole(saved?.quire_comments) > VERSION) throw new Error("it was saved by a newer Quire");
  if (saved?.quire_comments !== VERSION) throw new Error("it is not a comments file, or is damaged");
  const names = new Map(objects(saved.review?.views).map(({ name, digest }) => {
    const same = review.views.filter((view) => view.digest === digest);
    return [name, (same.find((view) => view.name === name) ?? same[0])?.name];
  }));
  if (![...names.values()].some(Boolean)) throw new Error("its comments are on another review");
  const comments = objects(saved.comments).map(writtenFrom);
  const resolutions = objects(saved.resolutions).map(resolutionFrom);
  if (comments.some(({ id, body }) => !id || !body) || resolutions.some(({ id, thread }) => !id || !thread)) {
    throw new Error("it is damaged");
  }
  for (const { place } of comments) {
    if (!place) continue;
    place.view = names.get(place.view) ?? "";
    if (!place.view) throw new Error("some of its comments are on a view that this file lacks");
  }
  return { comments, resolutions };
}

/** @param {Uint8Array} bytes */
function parse(bytes) {
  const encoding = bytes[0] === 0xff || bytes[1] === 0
    ? "utf-16le"
    : bytes[0] === 0xfe || bytes[0] === 0
    ? "utf-16be"
    : "utf-8";
  try {
    return JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch {
    return undefined;
  }
}
