// The file that offline comments are saved to. docs/reference/format.md specifies it, and
// internal/comments/carry reads it.

/** @import { QuotedLine, ThreadPlace } from "../../comments/types.js" */
/**
 * @typedef {{name: string, digest: string, files: number, additions: number, deletions: number}} NamedPatch
 * @typedef {{id: string, title: string, views: NamedPatch[]}} ReviewIdentity
 * @typedef {{id: string, author: string, reply_to: string, place: ThreadPlace | null, quote: QuotedLine[], body: string,
 *   revision: number, created_at: string}} OfflineComment
 * @typedef {{id: string, thread: string, resolved: boolean, revision: number}} Resolution
 */
import { attempt } from "../../comments/stored-items.js";
import { isCommitView } from "../../engine/commit-views.js";
import { asCount, asObjects, offlineCommentFrom, resolutionFrom } from "./untrusted.js";

const VERSION = 1;
const TITLE_CHARACTERS = 50;
const MAX_BYTES = 32 << 20;

/**
 * @param {ReviewIdentity} review
 * @param {OfflineComment[]} comments
 * @param {Resolution[]} resolutions
 */
export function encodeFile(review, comments, resolutions) {
  const json = JSON.stringify({ quire_comments: VERSION, review, comments, resolutions }, null, 2);
  return new File([json, "\n"], fileNameOf(review), { type: "application/json" });
}

/**
 * It takes only letters and digits from the title, since the page shows it in a command. The digest tells apart the
 * many reviews that share a title.
 * @param {ReviewIdentity} review
 */
function fileNameOf({ title, views }) {
  const words = title.slice(0, TITLE_CHARACTERS).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${["comments", ...words, views[0].digest.slice(0, 8)].join("-")}.json`;
}

/**
 * Reads a saved file, whose places then name the views of this review.
 * @param {File} file
 * @param {ReviewIdentity} review
 */
export async function decodeFile(file, review) {
  const saved = file.size <= MAX_BYTES ? parse(new Uint8Array(await file.arrayBuffer())) : undefined;
  if (asCount(saved?.quire_comments) > VERSION) throw new Error("it was saved by a newer Quire");
  if (saved?.quire_comments !== VERSION) throw new Error("it is not a comments file, or is damaged");
  const names = new Map(asObjects(saved.review?.views).map(({ name, digest }) => {
    const same = review.views.filter((view) => view.digest === digest);
    return [name, (same.find((view) => view.name === name) ?? same[0])?.name];
  }));
  if (![...names.values()].some(Boolean)) throw new Error("its comments are on another review");
  const comments = asObjects(saved.comments).map(offlineCommentFrom);
  const resolutions = asObjects(saved.resolutions).map(resolutionFrom);
  if (comments.some(({ id, body }) => !id || !body) || resolutions.some(({ id, thread }) => !id || !thread)) {
    throw new Error("it is damaged");
  }
  for (const { place } of comments) {
    if (!place || isCommitView(place.view)) continue;
    place.view = names.get(place.view) ?? "";
    if (!place.view) throw new Error("some of its comments are on a view that this file lacks");
  }
  return { comments, resolutions };
}

/** @param {Uint8Array} bytes as an editor may have saved them */
function parse(bytes) {
  let encoding = "utf-8";
  if (bytes[0] === 0xff || bytes[1] === 0) encoding = "utf-16le";
  else if (bytes[0] === 0xfe || bytes[0] === 0) encoding = "utf-16be";
  return attempt(() => JSON.parse(new TextDecoder(encoding).decode(bytes)));
}
