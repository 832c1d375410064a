/** @import { Attachment, StoreMaker } from "./types.js" */
import { onNews, Stream } from "../viewer/live/event-stream.js";
import { Unreachable } from "./stores.js";

const API = "/api/v1";
const PASSING_STATUSES = [408, 429, 502, 503, 504];

/**
 * @param {string} url
 * @param {RequestInit} request
 */
async function call(url, request = {}) {
  const response = await fetch(url, { cache: "no-store", ...request }).catch(() =>
    Promise.reject(new Unreachable("the server cannot be reached"))
  );
  const text = await response.text().catch(() => Promise.reject(new Unreachable("the connection was lost")));
  const body = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text;
  if (response.ok) return body;
  const Failure = PASSING_STATUSES.includes(response.status) ? Unreachable : Error;
  throw new Failure(body.error?.message ?? `the server answered ${response.status}`, { cause: response.status });
}

/** @type {(method: string, url: string, value?: object, headers?: Record<string, string>) => Promise<any>} */
const write = (method, url, value, headers) =>
  call(url, { method, body: JSON.stringify(value), headers: { "Content-Type": "application/json", ...headers } });

/** @param {Attachment[]} attachments */
const idsOf = (attachments) => attachments.map(({ id }) => id);

/** @type {StoreMaker} */
export const serverStore = ({ root, signal }) => {
  const { archive = "", view = "", role, caller, stream } = root.dataset;
  const review = archive.replace(/\/archive$/, "");
  const commentAt = (/** @type {string} */ id) => `${API}/comments/${id}`;
  const writable = role !== "read";
  return {
    name: `${caller} ${review} ${view}`,
    writable,
    moderates: role === "owner",
    list: (cursor) =>
      call(`${review}/comments?${new URLSearchParams({ view, ...(cursor && { cursor }) })}`, { priority: "low" }),
    thread: (id) =>
      call(`${review}/comments/${id}?${new URLSearchParams({ view })}`).catch((
        error,
      ) => (error.cause === 404 ? undefined : Promise.reject(error))),
    add({ place, replyTo, body, attachments }, key) {
      const { path, file, side, line, end_line } = place ?? {};
      const subject = replyTo ? { reply_to: replyTo } : { view, path, file, side, line, end_line };
      return write("POST", `${review}/comments`, { ...subject, body, attachments: idsOf(attachments) }, {
        "Idempotency-Key": key,
      });
    },
    edit: (id, body, attachments) => write("PATCH", commentAt(id), { body, attachments: idsOf(attachments) }),
    remove: (id) => write("DELETE", commentAt(id)),
    resolve: (id, resolved) => write(resolved ? "PUT" : "DELETE", `${commentAt(id)}/resolved`),
    attach: (file) =>
      call(`${review}/attachments?${new URLSearchParams({ name: file.name })}`, {
        method: "POST",
        body: file,
        headers: { "Content-Type": file.type || "application/octet-stream" },
      }),
    forward: role === "owner"
      ? (id, version) => write("POST", `${commentAt(id)}/forward`, { when: "now", version })
      : undefined,
    send: (when) => write("POST", `${review}/feedback`, { when }),
    prompt: () => call(`${review}/prompt`),
    follow(changed, loaded) {
      onNews(({ type, thread }) => {
        if (["comment.changed", "feedback.sent", "review.deleted", "resumed"].includes(type)) {
          changed(thread || undefined);
        }
      }, signal);
      if (stream && !document.querySelector("[data-events]")) void loaded.then(() => new Stream(stream));
    },
  };
};
