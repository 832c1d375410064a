/** @import { Layout, Surface } from "../types.js" */
import { find, findAll, onLink } from "../../dom/elements.js";
import { remember } from "../../dom/settings.js";
import { setAppearance, showAppearance, wraps } from "./appearance.js";

/** @param {Surface} viewer */
export function attach(viewer) {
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
  showLayout();
  showAppearance();

  onLink(tools, "[data-set-layout]", (link) => {
    choose(link.dataset.setLayout === "split" ? "split" : "unified");
    find(viewer.root, "[data-scroller]").focus();
  });
  find(tools, "[data-help]").addEventListener("click", () => {
    find(tools, ".options").removeAttribute("open");
    viewer.showHelp();
  });
  viewer.key("s", "Unified or side by side", () => choose(review.layout === "split" ? "unified" : "split"));
  viewer.key("w", "Wrap long lines, or not", () => setAppearance("wrap", wraps() ? "off" : "on"));
  viewer.key("?", "This list", viewer.showHelp);
}
