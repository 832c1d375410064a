import { closestTo, findAll } from "../../dom/elements.js";

const OVERLAP_PIXELS = 40;
const TYPED_IN = "input:not([type=checkbox]), textarea, select";
const PRESSED_BY_SPACE = "button, summary, input";

/**
 * Scrolls by the height that the pinned heading leaves free. A browser's own step would put rows under it unread.
 * @param {HTMLElement} viewport
 */
export function handlePageKeys(viewport) {
  viewport.addEventListener("keydown", (event) => {
    const direction = directionOf(event);
    if (direction === 0) return;
    event.preventDefault();
    const covered = Math.max(...findAll(viewport, ".heading").map((heading) => heading.offsetHeight));
    const free = viewport.clientHeight - covered;
    viewport.scrollTop += direction * Math.max(free - OVERLAP_PIXELS, free / 2);
  });
}

/** @param {KeyboardEvent} event */
function directionOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || closestTo(event, TYPED_IN)) return 0;
  if (event.key === " " && !closestTo(event, PRESSED_BY_SPACE)) return event.shiftKey ? -1 : 1;
  if (event.shiftKey) return 0; // extends a selection
  return { PageDown: 1, PageUp: -1 }[event.key] ?? 0;
}
