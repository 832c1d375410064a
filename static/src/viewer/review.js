/** @import { Engine } from "../engine/engine.js" */
/** @import { Call } from "../engine/operations.js" */
/** @import { DiffFile, Extent, Layout, Manifest, Place, Totals } from "../engine/types.js" */
/** @import { Block } from "./types.js" */
import { messageOf } from "../dom/text.js";
import { FileForms } from "../readable/file-forms.js";
import { FileFolds } from "./rows/file-folds.js";
import { HEADING_ROWS } from "./scroll/geometry.js";

export const BLOCK_ROWS = 100;

/** One view of a review, read through the engine in runs of about BLOCK_ROWS rows. Offsets count rows of its layout. */
export class Review {
  #engine;
  #view;
  #link;
  #images;
  /** @type {Pick<Totals, "files" | "rows" | "split_rows">} */
  #totals = { files: 0, rows: 0, split_rows: 0 };
  /** @type {Layout} */
  layout = "unified";
  folds = new FileFolds();
  forms = new FileForms();
  /** Whether indexing goes on, so that the totals and the last file's rows still rise. */
  growing = false;
  /** Whether it ever did, so that what was read earlier may be out of date. */
  grew = false;

  /**
   * @param {Engine} engine
   * @param {string} view
   * @param {string} link the URL that permalinks extend
   * @param {string} images the URL that the addresses of images extend, if a server has them
   */
  constructor(engine, view, link, images) {
    this.#engine = engine;
    this.#view = view;
    this.#link = link;
    this.#images = images;
  }

  get link() {
    return this.layout === "split" ? `${this.#link}&layout=split` : this.#link;
  }

  get totals() {
    const { files, rows, split_rows } = this.#totals;
    return { files, rows: this.layout === "split" ? split_rows : rows };
  }

  /** @type {Call} on this view */
  call = (operation, request) => this.#engine.call(operation, { view: this.#view, ...request });

  /**
   * Finds the row of a layout that shows a unified row.
   * @param {Place} place
   * @param {Layout} layout
   */
  rowOf(place, layout = this.layout) {
    return this.#convert(place, layout, false);
  }

  /**
   * Finds the border above a unified row in the layout. An edit starts at its first deleted line, although side by
   * side added lines may stand higher.
   * @param {Place} place
   */
  inLayout(place) {
    return this.#convert(place, this.layout, true);
  }

  /**
   * @param {Place} place
   * @param {Layout} layout
   * @param {boolean} edge
   * @returns {Promise<Place>}
   */
  async #convert({ file, offset }, layout, edge) {
    if (layout === "unified" || offset === 0) return { file, offset };
    return { file, ...(await this.call("convert", { file, offset, to: layout, edge }).catch(() => ({ offset }))) }; // its block says what failed
  }

  /** @param {DiffFile} file */
  #measured(file) {
    return this.layout === "split" ? { ...file, rows: file.split_rows, first_row: file.first_split_row } : file;
  }

  /** @param {Manifest} manifest */
  update({ views, growing = false }) {
    const totals = views?.find(({ name }) => name === this.#view)?.totals;
    if (!totals) throw new Error(`the review has no view named ${this.#view}`);
    this.#totals = totals;
    this.growing = growing;
    this.grew ||= growing;
  }

  /**
   * @param {{file: number} | {path: string}} which
   * @returns {Promise<DiffFile>}
   */
  async file(which) {
    return this.#measured(await this.call("file", which));
  }

  /**
   * @param {number} position
   * @returns {Promise<Place>}
   */
  locate(position) {
    return this.call("locate", { position, gap: HEADING_ROWS, layout: this.layout });
  }

  /**
   * @param {Place} place
   * @param {number} limit
   * @returns {Promise<Block>}
   */
  async rows({ file, offset }, limit) {
    const block = await this.call("rows", {
      file,
      offset,
      limit,
      link: this.link,
      layout: this.layout,
      images: this.#images,
    });
    return { ...block, file: this.#measured(block.file) };
  }

  /**
   * Reads a block from a place, or the one that stands for it if it is folded.
   * @param {Place} place
   */
  async blockAt({ file: index, offset }) {
    const file = await this.file({ file: index });
    offset = Math.max(0, Math.min(offset, file.rows - 1));
    const { end, standIn } = await this.#stretchAt(file, offset);
    return standIn ?? this.#block(file, offset, Math.max(1, Math.min(BLOCK_ROWS, end - offset)));
  }

  /**
   * The rows around an offset that are all shown, or all folded or in a readable form, with a block that stands for them.
   * @param {DiffFile} file
   * @param {number} offset
   * @returns {Promise<{start: number, end: number, standIn?: Block}>}
   */
  async #stretchAt(file, offset) {
    const { rowFilter } = this.folds;
    const run = await rowFilter?.filesAround(file.index);
    if (run) return { start: 0, end: file.rows, standIn: run };
    const folded = await this.folds.reason(file);
    const form = folded ? undefined : await this.forms.formOf(file);
    const whole = folded || form;
    const { start = 0, end = Infinity, filtered } = (!whole && (await rowFilter?.rowsAround(file, offset))) || {};
    if (!whole && !filtered) return { start, end };
    const { heading } = await this.#block(file, 0, 1);
    return {
      start,
      end,
      standIn: { file, offset: start, end: Math.min(end, file.rows), heading, html: "", folded, filtered, form },
    };
  }

  /**
   * Reads on from a place, into later files if its own is short.
   * @param {Place} place
   */
  async blocksFrom({ file: index, offset }) {
    const blocks = [];
    const { files } = this.totals; // all but the last of these are whole, whatever indexing adds meanwhile
    for (let left = BLOCK_ROWS; left > 0 && index < files; index++, offset = 0) {
      const block = await this.blockAt({ file: index, offset });
      blocks.push(block);
      if (block.end < block.file.rows) break;
      left -= (block.folded || block.filtered ? 0 : block.end - block.offset) + HEADING_ROWS;
      index = block.filtered?.last?.index ?? index;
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
   * @param {number} rows about how many
   */
  async blocksBefore({ file: index, offset: end }, rows = BLOCK_ROWS) {
    if (end === 0) [index, end] = [index - 1, Infinity];
    /** @type {Promise<Block[]>[]} read while the next file is looked up, since either may be a request */
    const spans = [];
    for (let left = rows; left > 0 && index >= 0; index--, end = Infinity) {
      const file = await this.file({ file: index });
      end = Math.min(end, file.rows);
      const { start: first, standIn } = await this.#stretchAt(file, Math.max(0, end - 1));
      const start = standIn ? first : Math.max(first, end - rows);
      spans.unshift(standIn ? Promise.resolve([standIn]) : this.#span(file, start, end));
      if (start > 0) break;
      left -= (standIn ? 0 : end) + HEADING_ROWS;
      index = standIn?.file.index ?? index;
    }
    return (await Promise.all(spans)).flat();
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
