/** @import { Viewer } from "../viewer.js" */
import { element, find, numberAt } from "../../dom/elements.js";
import { isFolded } from "./row-window.js";

/**
 * Lets the reader fold and open any file.
 * @param {Viewer} viewer
 */
export function attachFoldButtons(viewer) {
  const scroller = viewer.viewport;
  /** @param {Element | null} section */
  const show = (section) => section?.querySelector(".fold")?.setAttribute("aria-expanded", String(!isFolded(section)));
  /** @param {number} file */
  const toggle = (file) => viewer.setFolded(file, !isFolded(scroller.querySelector(`[data-file="${file}"]`)));

  viewer.drawn.onFile((section) => {
    find(section, ".heading").prepend(
      element("button", { class: "fold", "aria-label": "Show this file", title: "Fold or open this file" }),
    );
    show(section);
  });
  viewer.drawn.onBlock((block) => show(block.parentElement));
  scroller.addEventListener("click", (event) => {
    const control = event.target instanceof Element && event.target.closest(".fold, [data-unfold]");
    if (!control) return;
    event.preventDefault();
    if (control.matches("[data-unfold]")) scroller.focus(); // the control is about to go
    toggle(numberAt(control, "file"));
  });
  viewer.key("x", "Fold or open this file", () => toggle(viewer.place.file));
}
