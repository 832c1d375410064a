/**
 * The shapes that modules share. docs/internals/engine.md describes those that come from the engine.
 *
 * @typedef {object} Extent Where a file's rows lie in the review.
 * @property {number} index
 * @property {string} path
 * @property {number} rows
 * @property {number} first_row
 * @property {boolean} [expandable] Whether the review holds the whole file.
 *
 * @typedef {Extent & {status: string, additions: number, deletions: number, fold?: string,
 *   split_rows: number, first_split_row: number}} DiffFile
 * @typedef {Record<"bytes" | "files" | "rows" | "split_rows" | "commits" | "additions" | "deletions" | "omitted", number> & {warnings: string[] | null}} Totals
 * @typedef {Record<"name" | "state" | "reason" | "branch", string> & Caveats & {totals: Totals, analysed?: boolean}} View
 * @typedef {{truncated: boolean, preview_only: boolean, hidden_files: number}} Caveats
 * @typedef {{title: string, summary: string, notes: string[] | null, extensions: string[] | null, views: View[] | null, growing?: boolean}} Manifest
 * @typedef {{file: number, offset: number}} Place A row: the position of its file, and its offset in that file.
 *
 * @typedef {object} Block The rows from offset up to end of one file.
 * @property {Extent} file
 * @property {number} offset
 * @property {number} end
 * @property {string} heading HTML
 * @property {string} html
 * @property {string} [failure] Why the rows could not be read.
 * @property {string} [folded] Why the file is folded. The block then stands for all its rows.
 * @property {Passed} [passed] The block stands for rows, or whole files, that are not left to read.
 *
 * @typedef {object} Passed
 * @property {string} words What is folded, with its count.
 * @property {number} from The first unified row.
 * @property {number} to The unified row after the last.
 * @property {{from: number, to: number}[]} [except] Runs among those that show, since they stand on other side-by-side rows.
 * @property {Extent} [last] The last file, if whole files are folded.
 *
 * @typedef {"unified" | "split"} Layout
 * @typedef {(file: DiffFile) => Promise<string>} FoldRule Gives the reason why a file starts folded, or "".
 * @typedef {{file: number, from: number, to: number}} Chosen The unified rows of a file from one to another, both included.
 * @typedef {object} Move
 * @property {boolean} [mark] Singles the row out, and does not scroll if it is in sight.
 * @property {boolean} [visit] Adds an entry to the history.
 * @property {boolean} [unfold] True unless given.
 *
 * @typedef {object} Surface What a feature gets of a mounted viewer. Its offsets are unified rows in either layout.
 * @property {HTMLElement} root
 * @property {import("./review.js").Review} review
 * @property {import("../engine/engine.js").Engine} engine
 * @property {AbortSignal} signal Aborts when the viewer is taken down.
 * @property {HTMLElement} tools The toolbar.
 * @property {() => number} current The file at the top.
 * @property {() => Place} place The row at the top, or the one last gone to.
 * @property {(place: Place, move?: Move) => Promise<void>} goTo Resolves once the row is drawn.
 * @property {(query: string) => void} visit Adds an entry to the history: the current place, with more fields.
 * @property {() => Promise<void>} redraw Reads the rows anew, and keeps the place.
 * @property {(place: Place) => HTMLElement | null} row The line, if it is drawn. Side by side, the left one of two.
 * @property {() => Chosen | undefined} chosen The line or range that the reader or a link has singled out.
 * @property {(change: () => void) => void} hold Runs a change to the height of blocks, while the row on screen holds still.
 * @property {(range: Range) => void} reveal Slides lines that do not wrap until this part of one is in sight.
 * @property {(file: number, folded: boolean, reason?: string) => Promise<void>} setFolded
 * @property {(rule: FoldRule) => void} foldWhen
 * @property {(layout: Layout) => Promise<void>} setLayout
 * @property {((event: "block" | "file", handler: (drawn: HTMLElement, file: Extent) => void) => void) &
 *   ((event: "went", handler: () => void) => void) &
 *   ((event: "moved", handler: (file: number) => void) => void) &
 *   ((event: "chosen", handler: (chosen: Chosen | undefined) => void) => void)} on What is drawn already is told at once. A block is
 *   told again when it gains text, and a file when its heading is drawn anew. "went" comes with each goTo.
 * @property {(block: Element | null) => void} changed Says that a block has gained text.
 * @property {(keys: string | string[], description: string, handler: (event: KeyboardEvent) => void) => void} key
 *   Keys are as in KeyboardEvent.key, after "Mod+" for Ctrl or Cmd. Only Mod with a letter works while typing.
 * @property {() => void} showHelp
 * @property {(error: unknown) => void} fail Shows that something could not be read.
 *
 * @typedef {Record<string, string | number>} Fields
 * @typedef {{kind: "range", url: string, size: number} | {kind: "page", port: MessagePort, size: number} |
 *   {kind: "file", file: File}} SourceSpec Tells the worker where the review's bytes are.
 * @typedef {{url: string} | {packed: string}} ModuleSpec A WebAssembly module; packed is gzipped, in base64.
 * @typedef {{module: ModuleSpec}} WorkerSetup
 * @typedef {{id: number, operation: string, fields: Fields, source?: SourceSpec}} WorkerCall
 * @typedef {{offset: number, length: number, reply: MessagePort}} RangeRequest What the worker asks of a page.
 * @typedef {{fraction: number, done: boolean, failure?: string}} Progress How far a file has been indexed.
 * @typedef {{id: number, result?: string, error?: string}} WorkerReply
 */

export {};
