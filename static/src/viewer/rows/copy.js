import { findAll } from "../../dom/elements.js";

/**
 * Keeps selections to the side on which they start, so that what is copied is one version of the code.
 * @param {HTMLElement} viewport
 */
export function handleCopying(viewport) {
  viewport.addEventListener("copy", copyCode);
  viewport.addEventListener("pointerdown", ({ target, shiftKey, button }) => {
    const side = target instanceof Node && sideOf(target);
    if (side && !shiftKey && button === 0) viewport.dataset.selects = side;
  });
}

/**
 * The old side for a deleted line or the left half, and the new side for any other line.
 * @param {Node | null} node
 */
function sideOf(node) {
  const line = (node instanceof Element ? node : node?.parentElement)?.closest("[data-before], [data-after]");
  return line && (line.hasAttribute("data-after") ? "after" : "before");
}

/**
 * Copies selected rows as the code that they stand for: no headings or hunk lines, and characters instead of marks.
 * @param {ClipboardEvent} event
 */
function copyCode(event) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return;
  const selected = selection.getRangeAt(0).cloneContents();
  const withinLine = selection.anchorNode?.parentElement?.closest("[data-kind]") && !selected.querySelector("code");
  const side = sideOf(selection.anchorNode) ?? (selected.querySelector("[data-after]") ? "after" : "before");
  const lines = withinLine ? [selected] : findAll(selected, `[data-${side}] > code`);
  if (lines.length === 0) return;
  restoreCharacters(selected);
  event.clipboardData?.setData("text/plain", lines.map((line) => line.textContent).join("\n"));
  event.preventDefault();
}

/**
 * Leaves only the text of the code in a copy of rows.
 * @param {ParentNode} rows
 */
function restoreCharacters(rows) {
  for (const link of findAll(rows, ".part")) link.remove();
  for (const mark of findAll(rows, ".mark")) {
    const hex = /^U\+(\w+)$/.exec(mark.textContent ?? "")?.[1];
    if (hex) mark.replaceWith(String.fromCodePoint(parseInt(hex, 16)));
  }
}
