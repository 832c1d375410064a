/**
 * The shapes in the engine's replies, which docs/internals/engine.md describes.
 *
 * @typedef {"unified" | "split"} Layout
 * @typedef {{file: number, offset: number}} Place A row: the position of its file, and its offset in that file.
 *
 * @typedef {object} Extent Where a file's rows lie in the review.
 * @property {number} index
 * @property {string} path
 * @property {number} rows
 * @property {number} first_row
 * @property {boolean} [expandable] Whether the review holds the whole file.
 *
 * @typedef {Extent & {status: string, fold?: string, split_rows: number, first_split_row: number}} DiffFile
 * @typedef {[path: string, status: string, additions: number, deletions: number, fold: string, subject?: string]}
 *   ListedFile The first file of a commit has its subject.
 * @typedef {Record<"bytes" | "files" | "rows" | "split_rows" | "commits" | "additions" | "deletions" | "omitted",
 *   number> & {warnings: string[] | null}} Totals
 * @typedef {{name: string, state: string, reason: string, branch: string, totals: Totals, analysed?: boolean,
 *   patch: number, truncated: boolean, preview_only: boolean, hidden_files: number}} View
 * @typedef {{title: string, summary: string, repository: string, agent: string, authors: string[] | null,
 *   notes: string[] | null, extensions: string[] | null, views: View[] | null, growing?: boolean}} Manifest
 * @typedef {{end: number, html: string}} Rendered Rows as HTML, and the offset at which they stop.
 * @typedef {{line: number, kind: string, text: string, size?: number}} QuotedLine Only a cut line has a size.
 * @typedef {QuotedLine & {offset: number, outside?: boolean}} ListedLine With its row, or the one beside its gap.
 * @typedef {{before: Rendered, after: Rendered}} Excerpt
 * @typedef {{fraction: number, done: boolean, failure?: string}} Progress How far a file has been indexed.
 *
 * @typedef {{text: string, regexp: boolean, ignore_case: boolean, added: boolean, deleted: boolean}} Query
 * @typedef {{row: number, units: number}} Cursor Where a step of a search starts.
 * @typedef {Place & {path: string, kind: string, before: number | null, after: number | null, text: string,
 *   text_offset: number, line?: number}} Hit Only one in an unchanged line outside the patch has line.
 */

/**
 * The shapes of an analysis. Offsets are unified rows.
 *
 * @typedef {Record<"generated" | "patterns" | "moved" | "unique", number>} LineCounts
 * @typedef {Record<"patterns" | "moves" | "hints" | "findings" | "files" | "files_left" | "left" | "folded", number> &
 *   {summary: string, lines: LineCounts, limits: string[], unparsed: {reason: string, files: number}[],
 *   current: boolean}} AnalysisTotals
 * @typedef {Place & {path: string, rows: number, line: number}} Run Adjacent rows of one side.
 * @typedef {{before: Run | null, after: Run | null}} Sides
 * @typedef {Run & {deleted: number, added: number}} Edit
 * @typedef {Record<"index" | "uses" | "files" | "near", number> &
 *   {id: string, label: string, rule: "formatting" | "imports" | "rename" | "rewrite", shown: Sides}} Pattern
 * @typedef {Sides & {beside: string}} Use
 * @typedef {Sides & {reason: string, code: string, pattern: number | null}} Finding
 * @typedef {{index: number, from: Run, to: Run, edited: number}} Move
 * @typedef {{rule: string, reason: string, file: number, path: string, offset: number | null, line: number | null}} Hint
 * @typedef {Record<"index" | "files" | "first_file" | "folders" | "left", number> & {path: string, lines: LineCounts}}
 *   FolderTotals
 * @typedef {[read: boolean, left: number, folded: number, patterns: number[] | null]} Remaining
 * @typedef {{offset: number, rows: number, patterns: number[]}} MarkedRun
 * @typedef {MarkedRun & {lines: number, reason: "generated" | "pattern" | "moved"}} FoldedRun
 * @typedef {MarkedRun & Finding & {unchanged: boolean}} OpenRun
 * @typedef {Move & {side: "from" | "to", changed: number[]}} MarkedMove
 * @typedef {{end: number, edits: Edit[], patterns: Pattern[], moves: MarkedMove[], hints: Hint[], folds: FoldedRun[],
 *   open: OpenRun[]}} RowMarks All that touches some rows. End falls short of them only past 1,000 edits.
 *
 * @typedef {object} AnalysisStatus
 * @property {"absent" | "working" | "ready" | "failed"} state Absent until somebody asks for it.
 * @property {number} [fraction] How far the work is, where that is known.
 * @property {string} [failure]
 */

/**
 * @template Item
 * @typedef {{items: Item[], total: number, short?: boolean}} List Short if it ended early for want of bytes.
 */
