/** @import { Engine } from "./engine.js" */
/** @import { Block, DiffFile, Extent, Manifest, Place, Totals } from "./types.js" */
import { messageOf } from "./dom.js";
import { HEADING_ROWS } from "./geometry.js";

const BLOCK_ROWS = 100;

/** One view of a review, read through the engine in runs of about BLOCK_ROWS rows. */
export class Review {
  #engine;
  #view;
  /** @type {Pick<Totals, "files" | "rows">} */
  totals = { files: 0, rows: 0 };
  /** Whether indexing goes on, so that the totals and the last file's rows still rise. */
  growing = false;
  /** Whether it ever did, so that what was read earlier may be out of date. */
  grew = false;

  /**
   * @param {Engine} engine
   * @param {string} view
   * @param {string} link the URL that permalinks extend
   */
  constructor(engine, view, link) {
    this.#engine = engine;
    this.#view = view;
    this.link = link;
  }

  /** @param {Manifest} manifest */
  update({ views, growing = false }) {
    const totals = views?.find(({ name }) => name === this.#view)?.totals;
    if (!totals) throw new Error(`the review has no view named ${this.#view}`);
    this.totals = totals;
    this.growing = growing;
    this.grew ||= growing;
  }

  /**
   * @param {{file: number} | {path: string}} which
   * @returns {Promise<DiffFile>}
   */
  file(which) {
    return this.#engine.call("file", { view: this.#view, ...which });
  }

  /**
   * @param {number} from
   * @param {number} limit
   * @returns {Promise<{files: DiffFile[]}>}
   */
  files(from, limit) {
    return this.#engine.call("files", { view: this.#view, from, limit });
  }

  /**
   * @param {number} position
   * @returns {Promise<Place>}
   */
  locate(position) {
    return this.#engine.call("locate", { view: this.#view, position, gap: HEADING_ROWS });
  }

  /**
   * @param {Place} place
   * @param {number} limit
   * @param {number} textOffset
   * @returns {Promise<Block>}
   */
  rows(place, limit, textOffset = 0) {
    return this.#engine.call("rows", { view: this.#view, ...place, limit, text_offset: textOffset, link: this.link });
  }

  /**
   * Reads on from a place, into later files if its own is short.
   * @param {Place} place
   */
  async blocksFrom({ file: index, offset }) {
    const blocks = [];
    const { files } = this.totals; // all but the last of these are whole, whatever indexing adds meanwhile
    for (let left = BLOCK_ROWS; left > 0 && index < files; index++, offset = 0) {
      const file = await this.file({ file: index });
      const block = await this.#block(file, Math.max(0, Math.min(offset, file.rows - 1)), BLOCK_ROWS);
      blocks.push(block);
      if (block.end < file.rows) break;
      left -= block.end - block.offset + HEADING_ROWS;
    }
    return blocks;
  }

  /**
   * Reads what follows a file's rows up to end.
   * @param {Extent} file
   * @param {number} end
   */
  async blocksAfter({ index, rows }, end) {
    const { files } = this.totals;
    if (end >= rows && this.grew) ({ rows } = await this.file({ file: index }));
    if (end < rows) return this.blocksFrom({ file: index, offset: end });
    if (index + 1 >= files) throw new Error("the index promises rows that the patch lacks");
    return this.blocksFrom({ file: index + 1, offset: 0 });
  }

  /**
   * Reads what comes before a place, in reading order. An offset past the end of its file means that end.
   * @param {Place} place
   */
  async blocksBefore({ file: index, offset: end }) {
    if (end === 0) [index, end] = [index - 1, Infinity];
    const blocks = [];
    for (let left = BLOCK_ROWS; left > 0 && index >= 0; index--, end = Infinity) {
      const file = await this.file({ file: index });
      end = Math.min(end, file.rows);
      const start = Math.max(0, end - BLOCK_ROWS);
      blocks.unshift(...(await this.#span(file, start, end)));
      left -= end - start + HEADING_ROWS;
    }
    return blocks;
  }

  /**
   * Reads exactly the rows from start up to end. Long lines can make that several blocks.
   * @param {Extent} file
   * @param {number} start
   * @param {number} end
   */
  async #span(file, start, end) {
    const blocks = [];
    do {
      const block = await this.#block(file, start, Math.max(end - start, 1));
      blocks.push(block);
      start = block.end;
    } while (start < end);
    return blocks;
  }

  /**
   * Where rows cannot be read, the block says why, so that the rest of the review still opens.
   * @param {Extent} file
   * @param {number} offset
   * @param {number} limit
   * @returns {Promise<Block>}
   */
  async #block(file, offset, limit) {
    try {
      const block = await this.rows({ file: file.index, offset }, limit);
      if (block.end <= offset && offset < file.rows) throw new Error("the index promises rows that the patch lacks");
      return block;
    } catch (error) {
      const end = Math.min(offset + limit, file.rows);
      return { file, offset, end, heading: "", html: "", failure: messageOf(error) };
    }
  }
}
