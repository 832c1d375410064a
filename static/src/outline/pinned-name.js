// Names, in the pinned heading, the function at the top of the screen.

/** @import { Analysis } from "../overview/analysis.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { Scopes } from "./types.js" */
import { numberAt, topOf } from "../dom/elements.js";

/** Measuring on every frame would slow scrolling, and nobody reads that fast. */
const PAUSE_MS = 100;

/**
 * @param {Viewer} viewer
 * @param {Analysis} analysis
 */
export async function pinNames(viewer, analysis) {
  const scopes = /** @type {Scopes | undefined} */ (await analysis.explanation("scopes"));
  if (!scopes || Object.keys(scopes).length === 0) return;
  const { viewport, rowWindow, signal } = viewer;
  let timer = 0;

  function update() {
    timer = 0;
    if (signal.aborted || rowWindow.blocks().length === 0) return;
    const top = rowWindow.anchorAt(topOf(viewport));
    const title = top.closest(".file")?.querySelector(".heading h2");
    const name = scopes && nameAt(scopes, top);
    for (const named of viewport.querySelectorAll("[data-scope]")) named.removeAttribute("data-scope");
    if (name) title?.setAttribute("data-scope", name);
  }

  const updateSoon = () => void (timer ||= window.setTimeout(update, PAUSE_MS));
  viewport.addEventListener("scroll", updateSoon, { passive: true });
  viewer.drawn.onBlock(updateSoon);
}

/**
 * The innermost symbol around a row. A hunk's header goes by the row below it.
 * @param {Scopes} scopes
 * @param {Element} top
 */
function nameAt(scopes, top) {
  for (const row of top.matches("[data-row], .expanded > *") ? [top, top.nextElementSibling] : []) {
    for (const side of /** @type {const} */ (["after", "before"])) {
      const numbered = row?.matches(`[data-${side}]`) ? row : row?.querySelector(`[data-${side}]`);
      if (!numbered) continue;
      const line = numberAt(numbered, side);
      return scopes[numberAt(top, "file")]?.[side].findLast(([first, last]) => first <= line && line <= last)?.[2];
    }
  }
  return undefined;
}
