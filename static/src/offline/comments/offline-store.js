/** @import { CommentStore } from "../../comments/types.js" */
/** @import { Engine } from "../../engine/engine.js" */
/** @import { Manifest, Surface } from "../../viewer/types.js" */
import { drawControls } from "./controls.js";
import { Book } from "./review-comments.js";
import { promptOf, threadsIn } from "./threads.js";

const POLL_MS = 100;

/** @type {Map<string, Book>} Books outlast their viewers, since the browser's storage may not hold them. */
const books = new Map();

/**
 * Keeps comments with no server: in memory, in the browser's storage and in a file that the reader saves.
 * @param {Surface} surface
 * @returns {CommentStore}
 */
export function offlineComments({ engine, root, review, signal }) {
  const view = root.dataset.view ?? "";
  const opened = untilIndexed(review, signal).then(() => bookOf(engine));
  const threads = async () => threadsIn(await opened, view);
  const thread = async (/** @type {string} */ id) =>
    (await threads()).find((found) => found.id === id || found.comments.some((comment) => comment.id === id));
  let reread = () => {};
  window.addEventListener("storage", async (event) => {
    const book = await opened;
    if (book.shelf.concerns(event)) await book.restore().then(() => reread());
  }, { signal });
  window.addEventListener("beforeunload", (event) => {
    if ([...root.querySelectorAll("textarea")].some(({ value, readOnly }) => !readOnly && value.trim())) {
      event.preventDefault();
    }
  }, { signal });
  root.addEventListener("click", ({ target }) => { // browsers save a data: address, and do not go to one
    const link = target instanceof Element && target.closest('.attachments a[href^="data:"]');
    if (link instanceof HTMLAnchorElement) link.download = link.title;
  });

  return {
    name: "", // half-written text would take its path and quote into the shared storage
    writable: true,
    moderates: false,
    controls: [drawControls(opened, () => reread(), signal)],
    list: async () => ({ threads: await threads(), next_cursor: null }),
    thread,
    async add({ place, replyTo, body }) {
      const parent = replyTo ? await thread(replyTo) : undefined;
      const at = parent ? (parent.outdated ? null : parent.place) : place;
      const { id } = await (await opened).add({ place: at && { ...at, view }, replyTo: parent?.id ?? replyTo, body });
      return { id, thread: parent?.id ?? (replyTo || id) };
    },
    edit: async (id, body) => (await opened).edit(id, body),
    remove: async (id) => (await opened).remove(id),
    resolve: async (id, resolved) => (await opened).resolve(id, resolved),
    prompt: async () => promptOf(await opened),
    follow: (changed) => (reread = changed),
  };
}

/**
 * @param {Surface["review"]} review
 * @param {AbortSignal} signal
 */
async function untilIndexed(review, signal) {
  do await new Promise((resolve) => setTimeout(resolve, POLL_MS)); // the first wait lets rows go first
   while (review.growing && !signal.aborted);
  signal.throwIfAborted();
}

/** @param {Engine} engine */
async function bookOf(engine) {
  /** @type {Manifest} */
  const manifest = await engine.call("review");
  const views = await Promise.all(
    (manifest.views ?? []).map(async ({ name, totals: { files, additions, deletions } }) => ({
      name,
      digest: String(await engine.call("digest", { view: name })),
      files,
      additions,
      deletions,
    })),
  );
  const key = JSON.stringify(views);
  const book = books.get(key) ?? new Book(engine, { id: "", title: "", views });
  if (!books.has(key)) {
    window.addEventListener("beforeunload",
      (event) => !book.shelf.works && book.unsaved.size > 0 && event.preventDefault());
  }
  books.set(key, book);
  await book.open(manifest);
  return book;
}
