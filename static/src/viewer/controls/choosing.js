// Lets the reader choose lines with a mouse, by touch, or with keys.

/** @import { LinePlace } from "../types.js" */
/** @import { Viewer } from "../viewer.js" */
import { closestTo, findAll } from "../../dom/elements.js";
import { comparePlaces, exactLineOf } from "../rows/row-window.js";

const LINE_NUMBER = "[data-kind] > a";

/** @param {Viewer} viewer */
export function attachChoosing(viewer) {
  const { viewport } = viewer;
  let touched = false; // not every browser says so in the click itself
  viewport.addEventListener("pointerdown", (event) => {
    touched = event.pointerType !== "mouse";
    if (!touched) drag(viewer, event);
  });
  viewport.addEventListener("click", (event) => {
    const number = closestTo(event, LINE_NUMBER);
    if (!number || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (touched) tap(viewer, exactLineOf(number));
    else choose(viewer, exactLineOf(number), event.shiftKey);
  });
  viewport.addEventListener("keydown", (event) => {
    const amongRows = event.target === viewport || closestTo(event, LINE_NUMBER);
    if (event.key === "Escape" && amongRows) viewer.dropLinkedLines();
  });
  viewer.key([".", ","], "Choose the next or previous line", ({ key }) => step(viewer, key === "." ? 1 : -1, false));
  viewer.key([">", "<"], "Extend the chosen lines down or up", ({ key }) => step(viewer, key === ">" ? 1 : -1, true));
}

/**
 * @param {Viewer} viewer
 * @param {LinePlace} place
 * @param {boolean} extend keeps the start of the range, if that is in the same file
 */
function choose(viewer, place, extend) {
  const { start } = viewer.chosenLines;
  viewer.linkLines(extend && start?.file === place.file ? start : place, place, { visit: true });
}

/**
 * A finger has no Shift. So a second tap ends the range, or on the same line drops it, and a third starts anew.
 * @param {Viewer} viewer
 * @param {LinePlace} place
 */
function tap(viewer, place) {
  const chosen = viewer.chosenLines.linked();
  const single = chosen !== undefined && comparePlaces(chosen.first, chosen.last) === 0;
  if (single && comparePlaces(chosen.first, place) === 0) viewer.dropLinkedLines();
  else choose(viewer, place, single);
}

/**
 * Chooses the lines that a mouse passes from a line's number, or from a control with data-chooses.
 * @param {Viewer} viewer
 * @param {PointerEvent} event
 */
function drag(viewer, event) {
  const handle = closestTo(event, `${LINE_NUMBER}, [data-kind] > [data-chooses]`);
  if (!handle || event.button !== 0 || event.shiftKey) return;
  const start = exactLineOf(handle);
  const dragging = new AbortController();
  const { signal } = dragging;
  /** @type {LinePlace | undefined} */
  let end;
  viewer.viewport.addEventListener("dragstart", (native) => native.preventDefault(), { signal });
  viewer.viewport.addEventListener("pointerover", (over) => {
    const line = closestTo(over, "[data-kind]");
    const place = line && exactLineOf(line);
    if (!place || place.file !== start.file || (!end && comparePlaces(place, start) === 0)) return;
    end = place;
    viewer.chosenLines.set(start, end);
  }, { signal });
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      dragging.abort();
      if (end) viewer.linkLines(start, end, { visit: true });
    }, { signal });
  }
}

/**
 * Chooses the neighbouring line. Without a choice among the drawn rows, it takes the line at the reader's place.
 * @param {Viewer} viewer
 * @param {1 | -1} direction
 * @param {boolean} extend keeps the start of the range
 */
function step(viewer, direction, extend) {
  const { rowWindow, chosenLines: { start, end } } = viewer;
  const lines = findAll(rowWindow.root, "[data-before], [data-after]").map(exactLineOf).sort(comparePlaces);
  const goesOn = start && end && rowWindow.row(end);
  let next;
  if (!goesOn) next = lines.find((line) => comparePlaces(line, viewer.place) >= 0);
  else if (direction > 0) next = lines.find((line) => comparePlaces(line, end) > 0);
  else next = lines.findLast((line) => comparePlaces(line, end) < 0);
  const first = extend && goesOn ? start : next;
  if (!next || first?.file !== next.file) return;
  viewer.chosenLines.set(first, next); // gives the row its scroll margin
  rowWindow.row(next)?.scrollIntoView({ block: "nearest" });
  viewer.linkLines(first, next, { visit: false });
}
