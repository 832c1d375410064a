/** @import { Extent, Place } from "../../engine/types.js" */
/** @import { Block, Filtered, LinePlace } from "../types.js" */
import { divWithHTML, element, find, findAll, numberAt, retryLink, visible } from "../../dom/elements.js";
import { count } from "../../dom/text.js";

/** @type {WeakMap<Element, string>} the HTML that each section's heading was drawn from */
const headings = new WeakMap();
/** @type {WeakMap<Element, Filtered>} */
const filteredBy = new WeakMap();

/**
 * The run of blocks that is in the DOM: one section for each file, with a heading and at least one block.
 * The markup is the only state, so rows that the server drew stay as they are.
 */
export class RowWindow {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
  }

  blocks() {
    return findAll(this.root, ":scope > .file > .block");
  }

  /** The file and offset at which the window starts. */
  start() {
    const block = this.blocks()[0];
    return { file: extentOf(block), offset: numberAt(block, "offset") };
  }

  /** The file and offset at which the window stops. */
  end() {
    const blocks = this.blocks();
    const block = blocks[blocks.length - 1];
    const last = filteredBy.get(block)?.last;
    return last ? { file: last, offset: last.rows } : { file: extentOf(block), offset: numberAt(block, "end") };
  }

  /** @param {Block[]} blocks */
  replace(blocks) {
    this.root.replaceChildren();
    this.append(blocks);
  }

  /** @param {Block[]} blocks */
  append(blocks) {
    for (const block of blocks) {
      const section = this.section(block.file.index) ?? this.root.appendChild(drawSection(block));
      if (block.folded || block.form) fill(section, block);
      else section.append(drawBlock(block));
    }
  }

  /** @param {Block[]} blocks */
  prepend(blocks) {
    for (const block of [...blocks].reverse()) {
      const section = this.section(block.file.index)
        ?? this.root.insertBefore(drawSection(block), this.root.firstChild);
      if (block.folded || block.form) fill(section, block);
      else section.insertBefore(drawBlock(block), section.querySelector(".block"));
    }
  }

  /**
   * Puts a file's first block in the place of all its blocks. If rows are missing after it, one side of the hole goes.
   * @param {Block} block
   * @param {number} kept a file that must stay
   */
  restart(block, kept) {
    const { index, rows } = block.file;
    const section = this.section(index);
    if (!section) return;
    fill(section, block);
    if (block.end >= rows) return;
    for (const file of this.files()) if (kept > index ? file <= index : file > index) this.section(file)?.remove();
  }

  /** The positions of the files on the window. */
  files() {
    return findAll(this.root, ":scope > .file").map((section) => numberAt(section, "file"));
  }

  /**
   * Brings a file's heading and extent up to date.
   * @param {Block} block any block of that file
   */
  revise(block) {
    const section = this.section(block.file.index);
    if (!section) return;
    const latest = drawSection(block);
    Object.assign(section.dataset, latest.dataset);
    if (headings.get(section) === block.heading) return;
    headings.set(section, block.heading);
    for (const part of findAll(section, ":scope > :not(.block)")) part.remove();
    section.prepend(...latest.childNodes);
  }

  /**
   * Drops the blocks that lie wholly outside a band of the screen, but never the anchor.
   * @param {number} top
   * @param {number} bottom
   * @param {HTMLElement} anchor
   */
  trim(top, bottom, anchor) {
    const blocks = this.blocks();
    const kept = blocks.filter((block) => {
      const box = block.getBoundingClientRect();
      return (box.bottom >= top && box.top <= bottom) || block.contains(anchor);
    });
    // Only the ends may go, or the window would have a hole.
    const dropped = [
      ...blocks.slice(0, blocks.indexOf(kept[0])),
      ...blocks.slice(blocks.indexOf(kept[kept.length - 1]) + 1),
    ];
    for (const block of dropped) {
      const section = block.parentElement;
      block.remove();
      if (!section?.querySelector(".block")) section?.remove();
    }
  }

  /**
   * Makes the server's rows like any others. Those past a number are dropped instead of being laid out.
   * @param {number} kept
   */
  adopt(kept) {
    const rows = findAll(this.root, "[data-prerendered] > [data-row] ~ [data-row]");
    const cut = rows.slice(kept).find(startsCountedRow);
    const block = cut?.parentElement;
    if (cut && block) {
      block.dataset.end = cut.dataset.row;
      for (const last of [cut, block.parentElement]) while (last?.nextSibling) last.nextSibling.remove();
      cut.remove();
    }
    for (const each of this.blocks()) delete each.dataset.prerendered;
    delete this.root.dataset.starting;
  }

  /**
   * @param {number} file
   * @returns {HTMLElement | null}
   */
  section(file) {
    return this.root.querySelector(`:scope > [data-file="${file}"]`);
  }

  /**
   * @param {LinePlace} place
   * @returns {HTMLElement | null}
   */
  row({ file, offset, line }) {
    const row = `[data-kind][data-row="${offset}"], [data-line="${offset}"]`;
    return this.section(file)?.querySelector(line ? `[data-expanded][data-after="${line}"]` : row) ?? null;
  }

  /**
   * The first row that shows under the sticky heading when the screen starts at y. Where there is none it is the
   * nearest block. Either keeps its place among its neighbours when other blocks come and go.
   * @param {number} y
   */
  anchorAt(y) {
    const section = firstBelow(findAll(this.root, ":scope > .file"), y + 1);
    const line = y + headingHeight(section) + 1;
    const block = firstBelow(findAll(section, ":scope > .block"), line);
    const row = firstBelow(findAll(block, ":scope > :is([data-row], .expanded, .threads), .form > *"), line) ?? block;
    return row.matches(".expanded") ? firstBelow(findAll(row, ":scope > *"), line) : row;
  }
}

/**
 * The place of a row, or of a block's first row.
 * @param {Element} inside
 * @returns {Place}
 */
export function placeOf(inside) {
  return { file: numberAt(inside, "file"), offset: numberAt(inside, inside.closest("[data-row]") ? "row" : "offset") };
}

/**
 * As placeOf, but as a unified row in either layout. An expanded line gives the row beside its run.
 * @param {Element} inside
 * @returns {Place}
 */
export function lineOf(inside) {
  if (inside.closest("[data-near]")) return { file: numberAt(inside, "file"), offset: numberAt(inside, "near") };
  const side = inside.closest("[data-line]") ?? inside.querySelector(":scope > [data-line]");
  return side ? { file: numberAt(side, "file"), offset: numberAt(side, "line") } : placeOf(inside);
}

/**
 * As lineOf, but an expanded line, or a thread below one, also gives that line's number.
 * @param {Element} inside
 * @returns {LinePlace}
 */
export function exactLineOf(inside) {
  const inRun = inside.closest(".expanded > *");
  const row = inRun?.matches(".threads") ? inRun.previousElementSibling : inRun;
  if (!row) return lineOf(inside);
  return { ...lineOf(row), line: newNumberOf(row) };
}

/** @param {Element} row an expanded one, in either layout */
export const newNumberOf = (row) => numberAt(row.querySelector("[data-after]") ?? row, "after");

/** @type {(a: LinePlace, b: LinePlace) => number} */
export const comparePlaces = (a, b) => a.file - b.file || a.offset - b.offset || (a.line ?? 0) - (b.line ?? 0);

/** @param {LinePlace} place */
export const isFileStart = ({ offset, line }) => offset === 0 && !line;

/** @param {Element | null} section */
export const isFolded = (section) => Boolean(section?.querySelector(":scope > [data-folded]"));

/**
 * What a block stands for, if that is not left to read.
 * @param {Element} block
 */
export const filteredOf = (block) => filteredBy.get(block);

/** @param {Element} section */
export const headingHeight = (section) => find(section, ".heading").offsetHeight;

/**
 * @param {Element} inside
 * @returns {Extent}
 */
export function extentOf(inside) {
  return {
    index: numberAt(inside, "file"),
    path: inside.closest("[data-path]")?.getAttribute("data-path") ?? "",
    rows: numberAt(inside, "rows"),
    first_row: numberAt(inside, "first-row"),
  };
}

/**
 * Side by side, several elements can share one offset. A block must hold all of them or none.
 * @param {HTMLElement} row
 */
function startsCountedRow(row) {
  return row.parentElement?.querySelector(`:scope > [data-row="${row.dataset.row}"]`) === row;
}

/**
 * @param {HTMLElement[]} elements
 * @param {number} y
 */
function firstBelow(elements, y) {
  return elements.find((each) => each.getBoundingClientRect().bottom > y) ?? elements[elements.length - 1];
}

/** @param {Block} block */
function drawSection({ file, heading, filtered }) {
  const section = element("section", {
    class: filtered?.last ? "file passed" : "file",
    "data-path": file.path,
    "data-file": file.index,
    "data-rows": file.rows,
    "data-first-row": file.first_row,
  });
  section.toggleAttribute("data-expandable", Boolean(file.expandable));
  headings.set(section, heading);
  if (heading) section.innerHTML = heading;
  else section.append(element("header", { class: "heading" }, element("h2", {}, file.path)));
  return section;
}

/**
 * @param {HTMLElement} section
 * @param {Block} block
 */
function fill(section, block) {
  for (const old of findAll(section, ":scope > .block")) old.remove();
  section.append(drawBlock(block));
}

/** @param {Block} block */
function drawBlock({ file, offset, end, html, failure, folded, filtered, form }) {
  const block = divWithHTML(html, { class: "block", "data-offset": offset, "data-end": end });
  if (form) block.append(form);
  if (folded) {
    block.dataset.folded = folded;
    block.append(
      element("p", { class: "note" }, `Folded: ${folded}. `,
        element("button", { class: "button", "data-unfold": "" }, "Show this file")),
    );
  }
  if (filtered) {
    filteredBy.set(block, filtered);
    Object.assign(block.dataset, { passed: "", near: filtered.from });
    block.append(
      element("p", { class: "note" }, ...visible(filtered.label), " ",
        element("button", { class: "button", "data-show-passed": "" }, "Show")),
    );
  }
  if (failure) {
    const rows = `Rows ${count(Math.min(offset + 1, end))}–${count(end)} of ${count(file.rows)}`;
    block.append(element("p", { class: "note failure" }, `${rows} could not be read: ${failure} `, retryLink()));
  }
  return block;
}
