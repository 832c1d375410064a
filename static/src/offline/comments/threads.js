/** @import { Comment, Thread, UnsentComment } from "../../comments/types.js" */
/** @import { ReviewComments } from "./review-comments.js" */
/** @import { OfflineComment } from "./file.js" */
import { threadWith } from "../../comments/thread-cache.js";
import { withVisibleControls } from "../../dom/text.js";
import { commitOfView } from "../../engine/commit-views.js";
import { placeFrom } from "./untrusted.js";

/**
 * Joins carried and written comments into the threads of one view. A reply whose thread is gone stands at its own place.
 * @param {ReviewComments} all
 * @param {string} view
 */
export function threadsIn(all, view) {
  /** @param {string} name that of a commit stands for its digest */
  const digestOf = (name) => all.review.views.find((patch) => patch.name === name)?.digest ?? name;
  /** @type {Map<string, Thread>} */
  const threads = new Map(
    all.carried.map((
      { views, ...thread },
    ) => [thread.id, { ...thread, ...views.get(view), comments: [...thread.comments] }]),
  );
  const threadOfCarried = new Map(all.carried.flatMap(({ id, comments }) => comments.map((each) => [each.id, id])));
  /** The carried thread into which one of the reader's comments was imported. */
  const returnedIn = (/** @type {string} */ own) => threadOfCarried.get(all.imported.get(own)?.comment ?? "");
  for (const own of all.oldestFirst()) {
    const { place, quote } = own;
    const id = returnedIn(own.id) ?? returnedIn(own.reply_to) ?? (own.reply_to || own.id);
    const thread = threads.get(id)
      ?? {
        id,
        review: all.review.id,
        origin: place ?? placeFrom({ view }),
        commit: commitOfView(place?.view ?? ""),
        quote,
        outdated: false,
        resolved: false,
        comments: [],
        place: place && digestOf(place.view) === digestOf(view) ? { ...place, view } : null,
      };
    addOwn(all, thread, own);
    threads.set(id, thread);
  }
  for (const { id, thread, resolved, revision } of all.resolutions.values()) {
    const target = threads.get(returnedIn(thread) ?? thread);
    const known = revision <= (all.imported.get(id)?.revision ?? -1); // the carried thread then says what came of it
    if (target && !known) target.resolved = resolved;
  }
  return [...threads.values()];
}

/**
 * Adds one of the reader's comments to a thread. If it has come back with the review, it takes the place of that copy.
 * @param {ReviewComments} all
 * @param {Thread} thread
 * @param {OfflineComment} own
 */
function addOwn(all, { id, comments }, own) {
  const draft = draftOf(own, id, all.author);
  const imported = all.imported.get(own.id);
  const at = comments.findIndex((comment) => comment.id === imported?.comment);
  if (!imported || at < 0) comments.push(draft);
  else if (own.revision > imported.revision || comments[at].deleted) comments[at] = draft;
  else comments[at] = { ...comments[at], id: own.id, author: draft.author, mine: true };
}

/** @type {(threads: Thread[], id: string) => Thread | undefined} by its own id, or by that of a comment in it */
export const findThread = (threads, id) => threads.find((each) => each.id === id) ?? threadWith(threads, id);

/**
 * The lines that a comment is about. A reply has those of its thread, unless they are gone.
 * @param {ReviewComments} all
 * @param {UnsentComment} unsent
 */
export function placeOf(all, { view, thread, place }) {
  const parent = thread ? findThread(threadsIn(all, view), thread) : undefined;
  const at = parent && !parent.outdated ? parent.place : place;
  return at && { ...at, view };
}

/** @type {(comment: OfflineComment, thread: string, reader: string) => Comment} */
const draftOf = ({ id, author, body, created_at }, thread, reader) => ({
  id,
  thread,
  author: { kind: "", name: author || reader || "You" },
  mine: true,
  body,
  html: "",
  state: "draft",
  attachments: [],
  created_at,
  edited_at: null,
  deleted: false,
});

/**
 * Words the reader's unresolved comments for an agent. Carried ones are left out, since anyone may have written them.
 * @param {ReviewComments} all
 */
export function promptOf(all) {
  const open = all.oldestFirst().filter(({ id, reply_to }) => !all.resolutions.get(reply_to || id)?.resolved);
  if (open.length === 0) return "";
  return withVisibleControls(`Please address these review comments.\n\n${open.map(wordComment).join("\n\n")}\n`);
}

/** @type {(comment: OfflineComment, position: number) => string} */
function wordComment({ place, quote, body, reply_to }, position) {
  let where = place ? JSON.stringify(place.path) : "the whole review";
  if (place?.line) {
    where += place.end_line > place.line ? `, lines ${place.line}-${place.end_line}` : `, line ${place.line}`;
    where += place.side === "before" ? " (before the change)" : " (after the change)";
  }
  const commit = commitOfView(place?.view ?? "");
  if (commit) where += `, written on commit ${commit.slice(0, 7)}`;
  const lines = quote.map(({ line, text }) => `> ${line}: ${text}\n`).join("");
  return `## ${position + 1}. ${reply_to ? "A reply on" : "On"} ${where}\n${lines}\n${body}`;
}
