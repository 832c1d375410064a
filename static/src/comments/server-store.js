/** @import { Attachment, StoreMaker, UnsentKeeper } from "./types.js" */
import { EventStream, onServerEvent } from "../viewer/live/event-stream.js";
import { StoredItems } from "./stored-items.js";
import { Unreachable } from "./stores.js";

const API = "/api/v1";
const PASSING_STATUSES = [408, 429, 502, 503, 504];
const COMMENT_EVENTS = ["comment.changed", "draft.changed", "feedback.sent", "review.deleted", "resumed"];

/** @type {Record<string, string>} by error code, where the server's words are for programs */
const OWN_WORDS = {
  idempotency_conflict: "another tab has saved it with other text. Save again to add this text as well",
};

/**
 * @param {string} url
 * @param {RequestInit} request
 */
async function call(url, request = {}) {
  const response = await fetch(url, { cache: "no-store", ...request }).catch(() => undefined);
  if (!response) throw new Unreachable("the server cannot be reached");
  const text = await response.text().catch(() => undefined);
  if (text === undefined) throw new Unreachable("the connection was lost");
  const body = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text;
  if (response.ok) return body;
  const Failure = PASSING_STATUSES.includes(response.status) ? Unreachable : Error;
  const message = OWN_WORDS[body.error?.code] ?? body.error?.message;
  throw new Failure(message ?? `the server answered ${response.status}`, { cause: response.status });
}

/** @type {(method: string, url: string, value?: object, headers?: Record<string, string>) => Promise<any>} */
const write = (method, url, value, headers) =>
  call(url, { method, body: JSON.stringify(value), headers: { "Content-Type": "application/json", ...headers } });

/** @param {Attachment[]} attachments */
const idsOf = (attachments) => attachments.map(({ id }) => id);

/**
 * @param {DOMStringMap} viewer
 * @param {string} review
 * @returns {UnsentKeeper}
 */
function unsentKeeper({ caller, workspace, view }, review) {
  const items = new StoredItems(`quire_unsent ${caller} ${workspace} `);
  // Earlier releases kept unsent text for each view of each turn.
  const earlier = new StoredItems(`quire_unsent ${caller} ${review} ${view} `);
  return {
    async all() {
      const unmoved = earlier.all().map((item) => ({ ...item, review, view }));
      return [...items.all(), ...unmoved];
    },
    set(id, unsent) {
      const kept = items.set(id, unsent);
      if (kept) earlier.set(id, undefined);
      return kept;
    },
    follow: (changed, signal) => items.follow(changed, signal),
  };
}

/** @type {StoreMaker} */
export const serverStore = ({ root, signal }) => {
  const { archive = "", view = "", role, stream } = root.dataset;
  const review = archive.replace(/\/archive$/, "");
  const commentAt = (/** @type {string} */ id) => `${API}/comments/${id}`;
  const owner = role === "owner";
  return {
    review,
    unsent: unsentKeeper(root.dataset, review),
    writable: role !== "read",
    moderates: owner,
    list(cursor) {
      const query = new URLSearchParams(cursor ? { view, cursor } : { view });
      return call(`${review}/comments?${query}`, { priority: "low" });
    },
    thread: (id) =>
      call(`${review}/comments/${id}?${new URLSearchParams({ view })}`).catch((error) => {
        if (error.cause !== 404) throw error;
      }),
    add({ key, review: turn, view: ownView, thread, place, body, attachments }) {
      const { path, file, side, line, end_line } = place ?? {};
      const subject = thread ? { reply_to: thread } : { view: ownView, path, file, side, line, end_line };
      const comment = { ...subject, body, attachments: idsOf(attachments) };
      return write("POST", `${turn}/comments`, comment, { "Idempotency-Key": key });
    },
    edit: (id, body, attachments) => write("PATCH", commentAt(id), { body, attachments: idsOf(attachments) }),
    remove: (id) => write("DELETE", commentAt(id)),
    resolve: (id, resolved) => write(resolved ? "PUT" : "DELETE", `${commentAt(id)}/resolved`),
    attach(file) {
      const query = new URLSearchParams({ name: file.name });
      const headers = { "Content-Type": file.type || "application/octet-stream" };
      return call(`${review}/attachments?${query}`, { method: "POST", body: file, headers });
    },
    forward: owner ? (id, when, version) => write("POST", `${commentAt(id)}/forward`, { when, version }) : undefined,
    decline: owner ? (id, version) => write("POST", `${commentAt(id)}/decline`, { version }) : undefined,
    outbox: role === "read" ? undefined : () => call(`${review}/outbox`, { priority: "low" }),
    send: (when, drafts) => write("POST", `${review}/feedback`, { when, drafts }),
    prompt: () => call(`${review}/prompt`),
    follow(changed, loaded) {
      onServerEvent(({ type, thread }) => {
        if (COMMENT_EVENTS.includes(type)) changed(thread || undefined);
      }, signal);
      if (stream && !document.querySelector("[data-events]")) void loaded.then(() => new EventStream(stream));
    },
  };
};
