// The parts of an explanation that internal/explain/outline writes.

/**
 * @typedef {{file: number, offset: number, outside: boolean}} UseRow
 * @typedef {{path: string, line: number, text: string, changed: boolean, untouched: boolean, stale: boolean,
 *   test: boolean, row: UseRow | null}} Use
 * @typedef {{path: string, name: string, parent: string | null, previous_name: string | null, kind: string,
 *   change: string, line: number, lines: number, file: number, offset: number, origin: string, before: string,
 *   after: string, attention: string, reason: string, uses: Use[], use_count: number, searched: boolean}} ChangedSymbol
 * @typedef {{file: number, path: string, reason: string}} Entry
 * @typedef {{title: string, files: Entry[]}} Group
 * @typedef {{symbols: ChangedSymbol[], first: number[], order: Group[], notes: string[]}} Outline
 *
 * @typedef {[first: number, last: number, title: string]} Scope
 * @typedef {Record<number, Record<"before" | "after", Scope[]> | undefined>} Scopes
 */
