/**
 * What a page and its workers say to each other. The first message to a worker names its module.
 *
 * @typedef {{url: string} | {packed: string}} ModuleSpec A WebAssembly module. Packed is gzipped, in base64.
 * @typedef {{kind: "range", url: string, size: number} | {kind: "page", port: MessagePort, size: number} |
 *   {kind: "file", file: File}} SourceSpec Tells the worker where the review's bytes are.
 * @typedef {Record<string, string | number | boolean | undefined>} Fields Those of any request.
 * @typedef {{operation: import("./operations.js").Operation, fields: Fields, source?: undefined} |
 *   {source: SourceSpec}} WorkerCall
 * @typedef {{id: number, result?: string, error?: string}} WorkerReply The result is JSON.
 * @typedef {{offset: number, length: number, reply: MessagePort}} RangeRequest What the worker asks of a page.
 */
