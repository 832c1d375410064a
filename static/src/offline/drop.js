// Files that are dropped on an offline page.

import { find, visible } from "../dom/elements.js";

/**
 * Makes the whole page a drop target, but for the parts that take files themselves.
 * @param {(file: File) => void} take
 */
export function onDrop(take) {
  const { classList } = document.body;
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    classList.toggle("dragging", !event.defaultPrevented);
    event.preventDefault();
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    classList.remove("dragging");
    const file = event.dataTransfer?.files[0];
    if (!file || event.defaultPrevented) return;
    event.preventDefault();
    take(file);
  });
}

/**
 * Says above the open review why a file did not take its place.
 * @param {string} message "" takes the last one away
 */
export function explainStay(message) {
  const note = find(document, "[data-not-opened]");
  find(note, "span").replaceChildren(...visible(message));
  find(note, "button").onclick = () => explainStay("");
  note.hidden = !message;
}
