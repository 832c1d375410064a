/** @import * as types from "./types.js" */

/**
 * @typedef {Record<never, never>} Nothing
 * @typedef {{from: number, limit: number}} Slice
 * @typedef {"before" | "after"} Side
 * @typedef {{file: number, side: string, from: number, to: number}} LineRange
 */

/**
 * Every operation that a page can ask of the worker, with its request and its reply. Any request may also name a view.
 * Bytes come in base64. The worker itself answers the last five, and docs/internals/engine.md has the others.
 *
 * @typedef {{
 *   review: [Nothing, types.Manifest],
 *   file: [{file: number} | {path: string}, types.DiffFile],
 *   paths: [{from: number}, types.ListedFile[]],
 *   locate: [{position: number, gap: number, layout: types.Layout}, types.Place],
 *   convert: [types.Place & {to: types.Layout, edge?: boolean}, {offset: number}],
 *   page: [types.Place, {lines: {kind: string}[], nextOffset: number | null}],
 *   rows: [types.Place & {limit: number, link: string, layout?: types.Layout, images?: string, text_offset?: number},
 *     types.Rendered & {file: types.DiffFile, offset: number, heading: string}],
 *   excerpt: [{link: string} & Partial<Record<`${Side}_${"file" | "offset" | "rows"}`, number>>, types.Excerpt],
 *   context: [{file: number, from: number, count: number, shift: number, layout: types.Layout}, types.Rendered],
 *   lines: [LineRange, {lines: types.ListedLine[], next: number}],
 *   quote: [LineRange, {lines: types.QuotedLine[], next: number}],
 *   content: [{file: number, side: string}, string],
 *   fingerprint: [{file: number}, {fingerprint: string}],
 *   digest: [Nothing, string],
 *   extension: [{name: string}, string],
 *   search: [types.Query & types.Cursor & {to?: number, skip?: number, limit?: number},
 *     {count: number, matches: types.Hit[], next: types.Cursor | null}],
 *   "search.spans": [types.Query & {lines: string}, number[][]],
 *   overview: [Nothing, types.AnalysisTotals],
 *   patterns: [Slice, types.List<types.Pattern>],
 *   uses: [Slice & {pattern: number}, types.List<types.Use>],
 *   near: [Slice & {pattern: number}, types.List<types.Edit>],
 *   findings: [Slice, types.List<types.Finding>],
 *   moves: [Slice, types.List<types.Move>],
 *   hints: [Slice, types.List<types.Hint>],
 *   folders: [Slice & {folder: number}, types.List<types.FolderTotals>],
 *   remaining: [Slice, types.List<types.Remaining>],
 *   marks: [types.Place & {end: number}, types.RowMarks],
 *   "analyse.start": [Nothing, null],
 *   "analyse.step": [Nothing, {done: boolean, rows: number, total: number}],
 *   "analyse.take": [{offset: number}, string],
 *   start: [Nothing, null],
 *   progress: [Nothing, types.Progress],
 *   explanation: [{part: string}, string | null],
 *   "analysis.cheap": [Nothing, boolean],
 *   "analysis.advance": [Nothing, types.AnalysisStatus],
 * }} Operations
 * @typedef {keyof Operations} Operation
 */

/**
 * @template {Operation} Name
 * @typedef {Operations[Name][0] & {view?: string}} Request
 */

/**
 * @template {Operation} Name
 * @typedef {Operations[Name][1]} Reply
 */

/** @typedef {<Name extends Operation>(operation: Name, request: Request<Name>) => Promise<Reply<Name>>} Call */
