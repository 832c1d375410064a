// Reads the comments that an archive carries. They may be a stranger's, so nothing of them is used as it comes.

/** @import { Attachment, Comment, Thread, ThreadPlace } from "../../comments/types.js" */
/** @import { Engine } from "../../engine/engine.js" */
/** @typedef {Thread & {views: Map<string, {place: ThreadPlace | null, outdated: boolean}>}} CarriedThread */
/** @typedef {{source: string, revision: number, comment: string}} Imported As in docs/reference/format.md. */
import { onlyAllowed } from "../../dom/allowed.js";
import { parseExtension } from "../../engine/base64.js";
import { asCount, asObjects, asText, asTime, placeFrom, quoteFrom } from "./untrusted.js";

const VERSION = 1;
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;
/** What internal/comments/markdown writes. */
const TAGS =
  "p br hr h3 h4 h5 h6 em strong del ins code pre blockquote ul ol li a span table thead tbody tr th td figure figcaption";
const ATTRIBUTES = {
  href: /^(https?:\/\/|mailto:)/i,
  class: /^(mark|suggestion)$/,
  align: /^(left|center|right)$/,
  start: /^\d+$/,
};

/**
 * @param {Engine} engine
 * @param {string[]} extensions those that the archive has
 * @returns {Promise<{review: string, threads: CarriedThread[], imported: Imported[]}>}
 */
export async function readCarried(engine, extensions) {
  if (!extensions.includes("comments")) return { review: "", threads: [], imported: [] };
  const section = parseExtension(await engine.call("extension", { name: "comments" }));
  if (section?.version !== VERSION) throw new Error("they are damaged, or need a newer Quire");
  const threads = asObjects(section.threads).map(threadFrom).filter(({ id, comments }) => id && comments.length > 0);
  const unread = new Set(extensions);
  for (const file of threads.flatMap(({ comments }) => comments).flatMap(({ attachments }) => attachments ?? [])) {
    const name = `attachment/${file.id}`;
    if (!IMAGE_TYPE.test(file.mime_type) || !unread.delete(name)) continue;
    const bytes = await engine.call("extension", { name }).catch(() => ""); // it is then listed by name
    if (bytes) Object.assign(file, { image: true, url: `data:${file.mime_type};base64,${bytes}` });
  }
  return { review: asText(section.review), threads, imported: asObjects(section.imported).map(importedFrom) };
}

/** @type {(given: any) => Imported} */
const importedFrom = (given) => ({
  source: asText(given.source),
  revision: asCount(given.revision),
  comment: asText(given.comment),
});

/** @type {(given: any) => CarriedThread} */
const threadFrom = (given) => ({
  id: asText(given.id),
  review: asText(given.review),
  origin: placeFrom(given.origin),
  commit: asText(given.commit),
  quote: quoteFrom(given.quote),
  place: null,
  outdated: false,
  resolved: given.resolved === true,
  comments: asObjects(given.comments).map((comment) => commentFrom(comment, asText(given.id))),
  views: new Map(
    Object.entries(given.views ?? {}).map((
      [view, standing],
    ) => [view, { place: standing?.place ? placeFrom(standing.place) : null, outdated: standing?.outdated === true }]),
  ),
});

/** @type {(given: any, thread: string) => Comment} */
const commentFrom = (given, thread) => ({
  id: asText(given.id),
  thread,
  author: { kind: asText(given.author?.kind), name: asText(given.author?.name) },
  mine: false,
  body: asText(given.body),
  html: sanitise(asText(given.html)),
  state: asText(given.state),
  attachments: asObjects(given.attachments).map(attachmentFrom),
  deleted: given.deleted === true,
  created_at: asTime(given.created_at),
  edited_at: given.edited_at ? asTime(given.edited_at) : null,
});

/** @type {(given: any) => Attachment} */
const attachmentFrom = (given) => ({
  id: asText(given.id),
  name: asText(given.name),
  mime_type: asText(given.mime_type),
  size: asCount(given.size),
  url: "",
  image: false,
});

/** @param {string} html */
const sanitise = (html) => onlyAllowed(html, TAGS, ATTRIBUTES).innerHTML;
