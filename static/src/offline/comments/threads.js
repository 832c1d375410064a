/** @import { Comment, Thread } from "../../comments/types.js" */
/** @import { Book } from "./review-comments.js" */
/** @import { Written } from "./file.js" */
import { placeFrom } from "./file.js";

/**
 * Joins carried and written comments into the threads of one view. A reply whose thread is gone stands at its own place.
 * @param {Book} book
 * @param {string} view
 */
export function threadsIn(book, view) {
  const digestOf = (/** @type {string} */ name) => book.subject.views.find((patch) => patch.name === name)?.digest;
  /** @type {Map<string, Thread>} */
  const threads = new Map(
    book.carried.map((
      { views, ...thread },
    ) => [thread.id, { ...thread, ...views.get(view), comments: [...thread.comments] }]),
  );
  for (const written of book.written) {
    const { place, quote } = written;
    const id = written.reply_to || written.id;
    const thread = threads.get(id)
      ?? {
        id,
        review: book.subject.id,
        origin: place ?? placeFrom({ view }),
        quote,
        outdated: false,
        resolved: false,
        comments: [],
        place: place && digestOf(place.view) === digestOf(view) ? { ...place, view } : null,
      };
    thread.comments.push(draftOf(written, id, book.author));
    threads.set(id, thread);
  }
  for (const thread of threads.values()) thread.resolved = book.resolutions.get(thread.id)?.resolved ?? thread.resolved;
  return [...threads.values()];
}

/** @type {(written: Written, thread: string, reader: string) => Comment} */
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
 * @param {Book} book
 */
export function promptOf(book) {
  const open = book.written.filter(({ id, reply_to }) => !book.resolutions.get(reply_to || id)?.resolved);
  if (open.length === 0) return "";
  return `Please address these review comments.\n\n${open.map(wordComment).join("\n\n")}\n`;
}

/** @type {(comment: Written, position: number) => string} */
function wordComment({ place, quote, body, reply_to }, position) {
  let where = place ? JSON.stringify(place.path) : "the whole review";
  if (place?.line) {
    where += place.end_line > place.line ? `, lines ${place.line}-${place.end_line}` : `, line ${place.line}`;
    where += place.side === "before" ? " (before the change)" : " (after the change)";
  }
  const lines = quote.map(({ line, text }) => `> ${line}: ${text}\n`).join("");
  return `## ${position + 1}. ${reply_to ? "A reply on" : "On"} ${where}\n${lines}\n${body}`;
}
