/** @import { Chosen, Surface } from "../viewer/types.js" */
/** @import { Desk } from "./controller.js" */
import { find, findAll, messageOf } from "../dom/elements.js";
import { lineOf } from "../viewer/rows/row-window.js";
import { subjectOfExpanded, subjectOfRows } from "./subject.js";
import { button } from "./templates.js";

const LINE = "[data-kind]:is([data-before], [data-after])";

/** Keeps letters from acting as keys while a form is on its way. The result types them into the field that has the focus. */
function holdTyping() {
  let typed = "";
  const held = new AbortController();
  window.addEventListener("keydown", (event) => {
    if (event.key.length > 1 || event.ctrlKey || event.metaKey || event.target instanceof HTMLTextAreaElement) return;
    typed += event.key;
    event.preventDefault();
  }, { capture: true, signal: held.signal });
  return () => {
    held.abort();
    const field = document.activeElement;
    if (!typed || !(field instanceof HTMLTextAreaElement)) return;
    field.value += typed;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
}

/**
 * Lets the reader begin a comment on lines. One button serves all rows, by moving to the one that is pointed at or chosen.
 * @param {Surface} surface
 * @param {Desk} desk
 */
export function offerLines(surface, desk) {
  const scroller = find(surface.root, "[data-scroller]");
  const plus = button("comment-line", "", () => onLine(), {
    class: "plus",
    "aria-label": "Comment on this line",
    title: "Comment (c). Drag for several lines",
    "data-chooses": "",
  });
  /** Whether the button is held down, and whether lines have been chosen by dragging it. */
  let [pressed, dragged] = [false, false];

  /** @param {Chosen} rows */
  function onRows(rows) {
    const typedMeanwhile = holdTyping();
    subjectOfRows(surface, rows).then((subject) => desk.write(subject),
      (error) => desk.say(`These lines take no comment: ${messageOf(error)}.`, true)).finally(typedMeanwhile);
  }

  function onLine() {
    const [line, chosen] = [/** @type {HTMLElement} */ (plus.parentElement), surface.chosen()];
    if (line.hasAttribute("data-expanded")) return void desk.write(subjectOfExpanded(surface, line));
    const { file, offset } = lineOf(line);
    onRows(chosen && line.matches(".chosen") ? chosen : { file, from: offset, to: offset });
  }

  /** @param {EventTarget | null} target */
  function moveTo(target) {
    const line = target instanceof Element && target.closest(LINE);
    if (line && line !== plus.parentElement && !pressed) line.append(plus);
  }

  scroller.addEventListener("pointerover",
    ({ target, buttons, pointerType }) => (buttons === 0 || pointerType !== "mouse") && moveTo(target));
  scroller.addEventListener("pointerleave",
    ({ pointerType }) => pointerType === "mouse" && !pressed && plus !== document.activeElement && plus.remove());
  plus.addEventListener("pointerdown", () => ([pressed, dragged] = [true, false]));
  surface.on("chosen", (chosen) => {
    dragged = pressed;
    if (chosen) moveTo(findAll(scroller, ".chosen").at(-1) ?? null);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      const chosen = surface.chosen();
      if (dragged && chosen) onRows(chosen);
      pressed = dragged = false;
    }, { signal: surface.signal });
  }
  surface.key("c", "Comment on the chosen lines, the line pointed at, or this file", () => {
    const chosen = surface.chosen();
    if (chosen && scroller.querySelector(".chosen")) onRows(chosen);
    else if (plus.parentElement?.matches(":hover, :focus-within")) onLine();
    else find(scroller, `[data-file="${surface.current()}"] .bubble`).click();
  });
}
