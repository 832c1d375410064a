/** @import { CommentStore } from "../../comments/types.js" */
/** @import { Engine } from "../../engine/engine.js" */
/** @import { Viewer } from "../../viewer/viewer.js" */
import { element } from "../../dom/elements.js";
import { isCommitView } from "../../engine/commit-views.js";
import { drawControls } from "./controls.js";
import { threadFollower } from "./follow.js";
import { ReviewComments } from "./review-comments.js";
import { findThread, placeOf, promptOf, threadsIn } from "./threads.js";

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
  const follow = threadFollower(engine, view);
  const threads = async () => Promise.all(threadsIn(await opened, view).map(follow));
  const thread = async (/** @type {string} */ id) => findThread(await threads(), id);
  let reread = () => {};
  const controls = element("div", { class: "keeping" });
  // If they cannot be opened, the list says why.
  opened.then((all) => controls.replaceWith(drawControls(all, () => reread(), signal)), () => {});
  window.addEventListener("storage", async (event) => {
    const all = await opened;
    if (all.storage.concerns(event)) await all.restore().then(() => reread());
  }, { signal });
  root.addEventListener("click", ({ target }) => { // browsers save a data: address, and do not go to one
    const link = target instanceof Element && target.closest('.attachments a[href^="data:"]');
    if (link instanceof HTMLAnchorElement) link.download = link.title;
  });

  return {
    review: "",
    unsent: {
      all: () => opened.then(({ unsent }) => unsent.all(), () => []),
      set(id, unsent) {
        opened.then((all) => all.unsent.set(id, unsent), () => {});
        return !review.growing; // until then it has no digest to be kept under
      },
      follow: (changed) => void opened.then(({ unsent }) => unsent.follow(changed, signal), () => {}),
    },
    writable: true,
    moderates: false,
    controls,
    list: async () => ({ threads: await threads(), next_cursor: null }),
    thread,
    async add(unsent) {
      const all = await opened;
      const parent = (await thread(unsent.thread))?.id ?? unsent.thread;
      const id = await all.add({ id: unsent.key, place: placeOf(all, unsent), reply_to: parent, body: unsent.body });
      return { thread: parent || id };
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
    if (isCommitView(name)) continue;
    views.push({ name, digest: await engine.call("digest", { view: name }), files, additions, deletions });
  }
  const key = JSON.stringify(views);
  const all = byReview.get(key) ?? new ReviewComments(engine, { id: "", title: "", views });
  if (!byReview.has(key)) {
    byReview.set(key, all);
    window.addEventListener("beforeunload", (event) => {
      if (all.unsent.atRisk || (!all.storage.works && all.unsaved.size > 0)) event.preventDefault();
    });
  }
  await all.open(engine, manifest);
  return all;
}
