// Shows matches in the drawn rows as CSS highlights, which leave the markup to others.

/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { Hits } from "./hits.js" */
import { findAll } from "../dom/elements.js";
import { paragraphsOutsideCode } from "./page-text.js";

/** @typedef {{node: Node, text: string, marked: boolean}} Piece A text node, and the code that it stands for. */

const NAME = "search";

export class MatchHighlights {
  #viewer;
  /** @type {Hits | undefined} */
  #hits;
  /** Browsers without highlights get only data-match on the row. */
  #highlight = "highlights" in CSS ? new Highlight() : undefined;
  /** @type {Map<Element, {code: HTMLElement, spans: number[], ranges: StaticRange[]}[]>} by block */
  #lines = new Map();
  /** @type {StaticRange[]} */
  #elsewhere = [];

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    if (this.#highlight) CSS.highlights.set(NAME, this.#highlight);
    viewer.drawn.onBlock((block) => void this.#find(block));
    viewer.root.addEventListener("coloured", ({ target }) => target instanceof Element && this.#paint(target));
    viewer.signal.addEventListener("abort", () => this.show(undefined));
  }

  /** @param {Hits | undefined} hits */
  show(hits) {
    this.#hits = hits;
    this.#paintElsewhere([]);
    for (const block of this.#lines.keys()) this.#forget(block);
    for (const block of findAll(this.#viewer.root, "[data-scroller] .block")) void this.#find(block);
  }

  /**
   * Scrolls to the first match of a row, which can be wider or taller than the screen.
   * @param {HTMLElement} row
   */
  async reveal(row) {
    const block = row.closest(".block");
    if (!(block instanceof HTMLElement)) return;
    await this.#find(block);
    const first = this.#lines.get(block)?.find(({ code }) => row.contains(code))?.ranges[0];
    if (!first) return;
    const range = new Range();
    range.setStart(first.startContainer, first.startOffset);
    range.setEnd(first.endContainer, first.endOffset);
    this.#viewer.horizontal.reveal(range);
    const scroller = this.#viewer.viewport;
    const [match] = range.getClientRects();
    const { top, bottom, height } = scroller.getBoundingClientRect();
    if (match?.bottom > bottom) scroller.scrollTop += match.top - top - height / 2;
  }

  /** Shows the matches in the page's other text, such as paths, hunk headers and comments, and counts them. */
  async showElsewhere() {
    const hits = this.#hits;
    if (!hits) return 0;
    const paragraphs = paragraphsOutsideCode();
    const texts = paragraphs.map((pieces) => pieces.map(({ text }) => text).join("").replaceAll("\n", " "));
    const spans = await hits.spans(texts);
    const ranges = paragraphs.flatMap((pieces, i) => rangesOf(pieces, spans[i]));
    if (hits === this.#hits) this.#paintElsewhere(ranges);
    return ranges.length;
  }

  /** @param {StaticRange[]} ranges */
  #paintElsewhere(ranges) {
    for (const range of this.#elsewhere) this.#highlight?.delete(range);
    for (const range of ranges) this.#highlight?.add(range);
    this.#elsewhere = ranges;
  }

  /** @param {HTMLElement} block */
  async #find(block) {
    const hits = this.#hits;
    if (!hits) return;
    const codes = findAll(block, "[data-kind] > code").filter((code) => hits.covers(code.parentElement?.dataset.kind));
    const texts = codes.map((code) => piecesOf(code).map(({ text }) => text).join(""));
    const spans = await hits.spans(texts).catch(() => []); // the search itself says why
    if (hits !== this.#hits) return;
    for (const other of this.#lines.keys()) if (other === block || !other.isConnected) this.#forget(other);
    this.#lines.set(block,
      codes.flatMap((code, i) => (spans[i]?.length ? [{ code, spans: spans[i], ranges: [] }] : [])));
    this.#paint(block);
  }

  /** @param {Element} block */
  #paint(block) {
    for (const line of this.#lines.get(block) ?? []) {
      for (const range of line.ranges) this.#highlight?.delete(range);
      line.ranges = rangesOf(piecesOf(line.code), line.spans);
      for (const range of line.ranges) this.#highlight?.add(range);
      line.code.parentElement?.setAttribute("data-match", this.#highlight ? "" : "row");
    }
  }

  /** @param {Element} block */
  #forget(block) {
    for (const { code, ranges } of this.#lines.get(block) ?? []) {
      for (const range of ranges) this.#highlight?.delete(range);
      code.parentElement?.removeAttribute("data-match");
    }
    this.#lines.delete(block);
  }
}

/** @param {HTMLElement} code */
function piecesOf(code) {
  /** @type {Piece[]} */
  const pieces = [];
  const walker = document.createTreeWalker(code, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [text, classes] = [node.nodeValue ?? "", node.parentElement?.classList];
    if (classes?.contains("mark")) pieces.push({ node, text: characterOf(text), marked: true });
    else if (!classes?.contains("part")) pieces.push({ node, text, marked: false });
  }
  return pieces;
}

/** @param {string} mark such as U+202E, or \xE9 for a byte that is not UTF-8 */
const characterOf = (mark) => (mark.startsWith("U+") ? String.fromCodePoint(parseInt(mark.slice(2), 16)) : "\uFFFD");

/**
 * @param {Piece[]} pieces
 * @param {number[]} spans
 */
function rangesOf(pieces, spans) {
  const ranges = [];
  let [index, passed] = [0, 0];
  /** @type {(position: number, isEnd: boolean) => [Node, number]} */
  const pointAt = (position, isEnd) => {
    while (index < pieces.length - 1 && passed + pieces[index].text.length + Number(isEnd) <= position) {
      passed += pieces[index++].text.length;
    }
    const { node, marked } = pieces[index];
    const length = node.nodeValue?.length ?? 0;
    return [node, marked ? Number(isEnd) * length : Math.min(position - passed, length)];
  };
  for (let i = 0; i < spans.length && pieces.length > 0; i += 2) {
    if (spans[i] === spans[i + 1]) continue;
    const [[startContainer, startOffset], [endContainer, endOffset]] = [
      pointAt(spans[i], false),
      pointAt(spans[i + 1], true),
    ];
    ranges.push(new StaticRange({ startContainer, startOffset, endContainer, endOffset }));
  }
  return ranges;
}
