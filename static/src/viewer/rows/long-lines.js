/** @import { Review } from "../review.js" */
import { divWithHTML, find, numberAt } from "../../dom/elements.js";
import { lineOf } from "./row-window.js";

/**
 * Puts the part of a long line that a link names in the link's place. The link to earlier text starts the line again.
 * @param {Review} review
 * @param {HTMLElement} link
 */
export async function showLinePart(review, link) {
  const textOffset = numberAt(link, "text-offset");
  const { html } = await review.call("rows", { ...lineOf(link), limit: 1, text_offset: textOffset, link: review.link });
  const code = link.parentElement;
  if (!code) return; // a second click came first
  const part = find(divWithHTML(html), "code");
  part.querySelector('[data-text-offset="0"]')?.remove();
  const focused = document.activeElement === link;
  const next = part.querySelector("a");
  if (textOffset === 0) code.replaceChildren(...part.childNodes);
  else link.replaceWith(...part.childNodes);
  if (focused) next?.focus({ preventScroll: true });
}
