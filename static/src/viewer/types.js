/** @import { Extent, Place } from "../engine/types.js" */

/**
 * @typedef {object} Block The rows from offset up to end of one file.
 * @property {Extent} file
 * @property {number} offset
 * @property {number} end
 * @property {string} heading HTML
 * @property {string} html
 * @property {string} [failure] Why the rows could not be read.
 * @property {string} [folded] Why the file is folded. The block then stands for all its rows.
 * @property {Element} [form] The file's readable form, which stands for all its rows.
 * @property {Filtered} [filtered] The block stands for rows, or whole files, that are not left to read.
 *
 * @typedef {object} Filtered
 * @property {string} label What is folded, with its count.
 * @property {number} from The first unified row.
 * @property {number} to The unified row after the last.
 * @property {Span[]} [except] Runs among those that show, since they stand on other side-by-side rows.
 * @property {Extent} [last] The last file, if whole files are folded.
 *
 * @typedef {{from: number, to: number}} Span Rows or lines from one up to, but without, another.
 *
 * @typedef {Place & {line?: number}} LinePlace A unified row, or an unchanged line that the patch does not hold. That
 *   has its new number in line, and the offset of the row beside its gap: the hunk below, or else the file's last row.
 *
 * @typedef {object} Chosen Lines of one file, with both ends included.
 * @property {number} file
 * @property {number} from The first unified row.
 * @property {number} to The last one.
 * @property {LinePlace} first
 * @property {LinePlace} last
 */
