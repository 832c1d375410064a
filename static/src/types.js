/**
 * The shapes that modules share. docs/engine.md describes those that come from the engine.
 *
 * @typedef {object} Extent Where a file's rows lie in the review.
 * @property {number} index
 * @property {string} path
 * @property {number} rows
 * @property {number} first_row
 *
 * @typedef {Extent & {status: string, additions: number, deletions: number}} DiffFile
 * @typedef {Record<"files" | "rows" | "commits" | "additions" | "deletions" | "omitted", number> & {warnings: string[] | null}} Totals
 * @typedef {Record<"name" | "state" | "reason" | "branch", string> & Caveats & {totals: Totals}} View
 * @typedef {{truncated: boolean, preview_only: boolean, hidden_files: number}} Caveats
 * @typedef {{title: string, summary: string, notes: string[] | null, views: View[] | null, growing?: boolean}} Manifest
 * @typedef {{file: number, offset: number}} Place A row: the position of its file, and its offset in that file.
 *
 * @typedef {object} Block The rows from offset up to end of one file.
 * @property {Extent} file
 * @property {number} offset
 * @property {number} end
 * @property {string} heading HTML
 * @property {string} html
 * @property {string} [failure] Why the rows could not be read.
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
