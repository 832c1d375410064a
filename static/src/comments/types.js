/**
 * The values are those of docs/reference/api.md.
 *
 * @typedef {{view: string, path: string, file: number | null, side: string, line: number, end_line: number}} Location
 * @typedef {Location & {file: number, offset: number, end_offset: number, outside: boolean}} ThreadPlace
 * @typedef {import("../engine/types.js").QuotedLine} QuotedLine
 * @typedef {{id: string, name: string, mime_type: string, size: number, url: string, image: boolean}} Attachment
 *
 * @typedef {object} Comment
 * @property {string} id
 * @property {string} thread
 * @property {{kind: string, name: string}} author
 * @property {number} [version]
 * @property {boolean} mine
 * @property {string} body Markdown
 * @property {string} html Trusted. Where it is empty, the body is shown as plain text.
 * @property {string} state
 * @property {Attachment[] | null} attachments
 * @property {string} created_at
 * @property {string | null} edited_at
 * @property {boolean} deleted
 *
 * @typedef {object} Thread
 * @property {string} id
 * @property {string} review
 * @property {Location} origin
 * @property {string} [commit] The commit of a range that it was begun on.
 * @property {QuotedLine[] | null} quote
 * @property {ThreadPlace | null} place Its file is the position in this view.
 * @property {boolean} outdated
 * @property {boolean} resolved
 * @property {Comment[]} comments
 *
 * @typedef {{drafts: number, later: number, recipient: string, awaited?: string}} Outbox
 *
 * @typedef {object} UnsentComment A comment that the store does not have yet.
 * @property {string} id
 * @property {string} key Its idempotency key, from the moment that the reader saves it.
 * @property {string} review The turn in which it was begun, and goes to wherever it is saved from.
 * @property {string} view
 * @property {string} thread The one that it belongs to, or "".
 * @property {string} edits The comment that it replaces, or "".
 * @property {ThreadPlace | null} place A reply has none, nor has a comment on the whole review.
 * @property {string} body
 * @property {Attachment[]} attachments
 *
 * @typedef {object} UnsentKeeper Keeps what is being written in a workspace, for all its turns, views and tabs.
 * @property {() => Promise<UnsentComment[]>} all
 * @property {(id: string, unsent?: UnsentComment) => boolean} set Says whether it will outlast the page.
 * @property {(changed: (id: string, unsent?: UnsentComment) => void, signal: AbortSignal) => void} follow Tells what
 *   other tabs set.
 *
 * @typedef {Thread | import("./composer.js").Composer} Item What stands under a row, and in the panel's list.
 *
 * @typedef {object} CommentStore Keeps the comments of one view, on a server or offline. A control is shown only if
 *   the store has its method. A method that fails with an Unreachable is tried again; other errors are shown.
 * @property {string} review Tells this turn from the others of its workspace.
 * @property {UnsentKeeper} unsent
 * @property {boolean} writable
 * @property {boolean} moderates Whether the reader may delete the comments of others.
 * @property {(cursor: string) => Promise<{threads: Thread[] | null, next_cursor: string | null}>} list Begins at "".
 * @property {(comment: string) => Promise<Thread | undefined>} thread The one that holds a comment, unless it is gone.
 * @property {(comment: UnsentComment) => Promise<{thread: string}>} add Makes a draft, once for each key.
 * @property {(id: string, body: string, attachments: Attachment[]) => Promise<unknown>} edit
 * @property {(id: string) => Promise<unknown>} remove
 * @property {(thread: string, resolved: boolean) => Promise<unknown>} resolve
 * @property {() => Promise<string>} prompt
 * @property {(changed: (thread?: string) => void, loaded: Promise<void>) => void} follow Tells of changes made
 *   elsewhere; without a thread, all are read again. What costs a connection should wait until the first read is over.
 * @property {(file: File) => Promise<Attachment>} [attach]
 * @property {(id: string, when: "now" | "queue", version?: number) => Promise<unknown>} [forward]
 * @property {(id: string, version?: number) => Promise<unknown>} [decline]
 * @property {() => Promise<Outbox>} [outbox]
 * @property {(when: "now" | "queue", drafts: number) => Promise<{count: number, state: string}>} [send] Fails unless
 *   there are just so many drafts.
 * @property {HTMLElement} [controls] More for the send bar, such as a button that saves the comments to a file.
 *
 * @typedef {(viewer: import("../viewer/viewer.js").Viewer) => CommentStore | undefined} StoreMaker
 */

export {};
