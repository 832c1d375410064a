/** @import { CommentStore } from "../../comments/types.js" */
/** @import { Engine } from "../../engine/engine.js" */
/** @import { Viewer } from "../../viewer/viewer.js" */
import { threadWith } from "../../comments/thread-cache.js";
import { element } from "../../dom/elements.js";
import { drawControls } from "./controls.js";
import { ReviewComments } from "./review-comments.js";
import { promptOf, threadsIn } from "./threads.js";

const POLL_MS = 100;

/** @type {Map<string, ReviewComments>} They outlast their viewers, since the browser's storage may not hold them. */
const byReview = new Map();

/**
 * Keeps comments with no server: in memory, in the browser's storage and in a file that the reader saves.
 * @param {Viewer} viewer
 * @returns {CommentStore}
 */
export function offlineComments({ engine, root, review, signal }) {
  const view = root.dataset.view ?? "";
  const opened = untilIndexed(review, signal).then(() => openComments(engine));
  const threads = async () => threadsIn(await opened, view);
  const thread = async (/** @type {string} */ id) => {
    const all = await threads();
    return all.find((each) => each.id === id) ?? threadWith(all, id);
  };
  let reread = () => {};
  const controls = element("div", { class: "keeping" });
  // If they cannot be opened, the list says why.
  opened.then((all) => controls.replaceWith(drawControls(all, () => reread(), signal)), () => {});
  window.addEventListener("storage", async (event) => {
    const all = await opened;
    if (all.storage.concerns(event)) await all.restore().then(() => reread());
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
    controls,
    list: async () => ({ threads: await threads(), next_cursor: null }),
    thread,
    async add({ place, replyTo, body }) {
      const parent = replyTo ? await thread(replyTo) : undefined;
      let at = place;
      if (parent) at = parent.outdated ? null : parent.place;
      const parentID = parent?.id ?? replyTo;
      const id = await (await opened).add({ place: at && { ...at, view }, replyTo: parentID, body });
      return { thread: parentID || id };
    },
    edit: async (id, body) => (await opened).edit(id, body),
    remove: async (id) => (await opened).remove(id),
    resolve: async (id, resolved) => (await opened).resolve(id, resolved),
    prompt: async () => promptOf(await opened),
    follow: (changed) => (reread = changed),
  };
}

/**
 * @param {Viewer["review"]} review
 * @param {AbortSignal} signal
 */
async function untilIndexed(review, signal) {
  do await new Promise((resolve) => setTimeout(resolve, POLL_MS)); // the first wait lets rows go first
   while (review.growing && !signal.aborted);
  signal.throwIfAborted();
}

/** @param {Engine} engine */
async function openComments(engine) {
  const manifest = await engine.call("review", {});
  const views = [];
  for (const { name, totals: { files, additions, deletions } } of manifest.views ?? []) {
    views.push({ name, digest: await engine.call("digest", { view: name }), files, additions, deletions });
  }
  const key = JSON.stringify(views);
  const all = byReview.get(key) ?? new ReviewComments(engine, { id: "", title: "", views });
  if (!byReview.has(key)) {
    byReview.set(key, all);
    window.addEventListener("beforeunload", (event) => {
      if (!all.storage.works && all.unsaved.size > 0) event.preventDefault();
    });
  }
  await all.open(manifest);
  return all;
}
