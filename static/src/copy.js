import { findAll } from "./dom.js";

/**
 * Copies selected rows as the code that they stand for: no headings or hunk lines, and characters instead of marks.
 * @param {ClipboardEvent} event
 */
export function copyCode(event) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return;
  const selected = selection.getRangeAt(0).cloneContents();
  const withinLine = selection.anchorNode?.parentElement?.closest("[data-kind]") && !selected.querySelector("code");
  const lines = withinLine ? [selected] : findAll(selected, ":is([data-before], [data-after]) > code");
  if (lines.length === 0) return;
  for (const link of findAll(selected, ".part")) link.remove();
  for (const mark of findAll(selected, ".mark")) {
    const hex = /^U\+(\w+)$/.exec(mark.textContent ?? "")?.[1];
    if (hex) mark.replaceWith(String.fromCodePoint(parseInt(hex, 16)));
  }
  event.clipboardData?.setData("text/plain", lines.map((line) => line.textContent).join("\n"));
  event.preventDefault();
}
