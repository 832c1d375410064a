/** @import { Chosen } from "../viewer/types.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { CommentController } from "./controller.js" */
import { find, findAll } from "../dom/elements.js";
import { messageOf } from "../dom/text.js";
import { exactLineOf } from "../viewer/rows/row-window.js";
import { subjectOfExpanded, subjectOfRows } from "./subject.js";
import { cloneButton } from "./templates.js";

const LINE = "[data-kind]:is([data-before], [data-after]), .form [data-line]";

/** Keeps letters from acting as keys while a form is on its way. The result types them into the focused field. */
function bufferTyping() {
  let typed = "";
  const listening = new AbortController();
  window.addEventListener("keydown", (event) => {
    if (event.key.length > 1 || event.ctrlKey || event.metaKey || event.target instanceof HTMLTextAreaElement) return;
    typed += event.key;
    event.preventDefault();
  }, { capture: true, signal: listening.signal });
  return () => {
    listening.abort();
    const field = document.activeElement;
    if (!typed || !(field instanceof HTMLTextAreaElement)) return;
    field.value += typed;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
}

/**
 * Lets the reader begin a comment on lines. One button serves all rows: it moves to the one pointed at or chosen.
 * @param {Viewer} viewer
 * @param {CommentController} controller
 */
export function addLineButton(viewer, controller) {
  const scroller = find(viewer.root, "[data-scroller]");
  const plus = cloneButton("comment-line", commentOnLine);
  let pressed = false;
  let dragged = false; // lines have been chosen since the button was pressed

  /** @param {Chosen} rows */
  async function commentOnRows(rows) {
    const typeBuffered = bufferTyping();
    try {
      const expanded = rows.first.line || rows.last.line;
      await controller.compose(
        expanded ? subjectOfExpanded(viewer, drawnLines(rows)) : await subjectOfRows(viewer, rows),
      );
    } catch (error) {
      controller.bar.showFailure(`These lines take no comment: ${messageOf(error)}.`);
    }
    typeBuffered();
  }

  /**
   * The new side of a range that ends on an unchanged line, which only the drawn rows have.
   * @param {Chosen} rows
   */
  function drawnLines({ first, last }) {
    if (!viewer.rowWindow.row(first) || !viewer.rowWindow.row(last)) throw new Error("choose fewer lines");
    return findAll(scroller, ".chosen[data-after]");
  }

  function commentOnLine() {
    const line = /** @type {HTMLElement} */ (plus.parentElement);
    const chosen = viewer.chosenLines.range();
    const place = exactLineOf(line);
    const { file, offset } = place;
    if (chosen && line.matches(".chosen")) void commentOnRows(chosen);
    else if (place.line) void controller.compose(subjectOfExpanded(viewer, [line]));
    else void commentOnRows({ file, from: offset, to: offset, first: place, last: place });
  }

  /** @param {EventTarget | null} target */
  function moveTo(target) {
    const line = target instanceof Element && target.closest(LINE);
    if (line && line !== plus.parentElement && !pressed) line.append(plus);
  }

  scroller.addEventListener("pointerover", ({ target, buttons, pointerType }) => {
    if (buttons === 0 || pointerType !== "mouse") moveTo(target);
  });
  scroller.addEventListener("pointerleave", ({ pointerType }) => {
    if (pointerType === "mouse" && !pressed && plus !== document.activeElement) plus.remove();
  });
  plus.addEventListener("pointerdown", () => {
    pressed = true;
    dragged = false;
  });
  viewer.chosenLines.onChange((chosen) => {
    dragged = pressed;
    if (chosen) moveTo(findAll(scroller, ".chosen").at(-1) ?? null);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      const chosen = viewer.chosenLines.range();
      if (dragged && chosen) void commentOnRows(chosen);
      pressed = dragged = false;
    }, { signal: viewer.signal });
  }
  viewer.key("c", "Comment on the chosen lines, the line pointed at, or this file", () => {
    const chosen = viewer.chosenLines.range();
    if (chosen && scroller.querySelector(".chosen")) void commentOnRows(chosen);
    else if (plus.parentElement?.matches(":hover, :focus-within")) commentOnLine();
    else find(scroller, `[data-file="${viewer.place.file}"] .bubble`).click();
  });
}
