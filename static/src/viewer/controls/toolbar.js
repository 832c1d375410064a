/** @import { Layout } from "../../engine/types.js" */
/** @import { Viewer } from "../viewer.js" */
import { find, findAll, onLink } from "../../dom/elements.js";
import { remember } from "../../dom/settings.js";
import { setAppearance, showAppearance, wraps } from "./appearance.js";

/** @param {Viewer} viewer */
export function attachToolbar(viewer) {
  const { tools, review } = viewer;
  const showLayout = () => {
    for (const link of findAll(tools, "[data-set-layout]")) {
      link.ariaCurrent = link.dataset.setLayout === review.layout ? "true" : null;
    }
  };
  /** @param {Layout} layout */
  const choose = (layout) => {
    remember("layout", layout);
    viewer.setLayout(layout).then(showLayout, viewer.fail);
  };
  const closeOptions = () => find(tools, ".options").removeAttribute("open");
  showLayout();
  showAppearance();

  onLink(tools, "[data-set-layout]", (link) => {
    choose(link.dataset.setLayout === "split" ? "split" : "unified");
    closeOptions();
    viewer.viewport.focus();
  });
  find(tools, "[data-help]").addEventListener("click", () => {
    closeOptions();
    viewer.shortcuts.showHelp();
  });
  viewer.key("s", "Unified or side by side", () => choose(review.layout === "split" ? "unified" : "split"));
  viewer.key("w", "Wrap long lines, or not", () => setAppearance("wrap", wraps() ? "off" : "on"));
  viewer.key("?", "This list", () => viewer.shortcuts.showHelp());
}
