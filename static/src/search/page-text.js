/** @import { Piece } from "./highlights.js" */

/** The elements within which text runs on, so that a match may span their text nodes. */
const PARAGRAPH = "div, p, li, h1, h2, h3, td, button, summary, label, .name";
const LEFT_OUT = "[data-before], [data-after], .search";

/** The text that the page shows, but for lines of code and the search's own controls. */
export function paragraphsOutsideCode() {
  /** @type {Map<Element | null, Piece[]>} */
  const paragraphs = new Map();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!parent || parent.closest(LEFT_OUT) || !parent.checkVisibility()) continue;
    const paragraph = parent.closest(PARAGRAPH);
    const pieces = paragraphs.get(paragraph) ?? [];
    pieces.push({ node, text: node.nodeValue ?? "", marked: false });
    paragraphs.set(paragraph, pieces);
  }
  return [...paragraphs.values()];
}
