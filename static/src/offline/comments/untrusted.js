// Gives values from files and from the browser's storage the shapes that their types promise.

/** @import { QuotedLine, ThreadPlace } from "../../comments/types.js" */
/** @import { OfflineComment, Resolution } from "./file.js" */

/** @param {unknown} value */
export const asText = (value) => (typeof value === "string" ? value : "");
/** @param {unknown} value */
export const asCount = (value) => (Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : 0);
/** @type {(value: unknown) => any[]} */
export const asObjects = (
  value,
) => (Array.isArray(value) ? value.filter((item) => item && typeof item === "object") : []);
/** @param {unknown} value */
export const asTime = (value) =>
  new Date(Math.min(Math.max(Date.parse(asText(value)) || 0, 0), Date.now())).toISOString();

/** @type {(given: any) => ThreadPlace} */
export const placeFrom = (given) => ({
  view: asText(given?.view),
  path: asText(given?.path),
  file: asCount(given?.file),
  side: asText(given?.side),
  line: asCount(given?.line),
  end_line: asCount(given?.end_line),
  offset: asCount(given?.offset),
  end_offset: asCount(given?.end_offset),
  outside: given?.outside === true,
});

/** @type {(given: unknown) => QuotedLine[]} */
export const quoteFrom = (given) =>
  asObjects(given).map((line) => ({ line: asCount(line.line), kind: asText(line.kind), text: asText(line.text) }));

/** @type {(given: any) => OfflineComment} */
export const offlineCommentFrom = (given) => ({
  id: asText(given.id),
  author: asText(given.author),
  reply_to: asText(given.reply_to),
  place: given.place ? placeFrom(given.place) : null,
  quote: quoteFrom(given.quote),
  body: asText(given.body),
  revision: asCount(given.revision),
  created_at: asTime(given.created_at),
});

/** @type {(given: any) => Resolution} */
export const resolutionFrom = (given) => ({
  id: asText(given.id),
  thread: asText(given.thread),
  resolved: given.resolved === true,
  revision: asCount(given.revision),
});
