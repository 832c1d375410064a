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
 * @typedef {{files: number, rows: number}} Totals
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
 * @typedef {{kind: "range", url: string, size: number}} SourceSpec Tells the worker where the archive's bytes are.
 * @typedef {{module: string, source: SourceSpec}} WorkerSetup
 * @typedef {{id: number, operation: string, fields: Fields}} WorkerCall
 * @typedef {{id: number, result?: string, error?: string}} WorkerReply
 */

export {};
