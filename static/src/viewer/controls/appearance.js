// The theme, wrapping and dimming: attributes of the html element, which the style sheet reads.

import { findAll } from "../../dom/elements.js";
import { remember, setting } from "../../dom/settings.js";

const { dataset: state } = document.documentElement;

export const wraps = () => state.wrap !== "off";

/**
 * @param {"theme" | "wrap" | "dim"} name
 * @param {string} value
 */
export function setAppearance(name, value) {
  state[name] = value;
  remember(name, value);
  showAppearance();
  document.dispatchEvent(new Event("appearance"));
}

/** Makes the controls say what is in force. */
export function showAppearance() {
  for (const button of findAll(document, "[data-set-theme]")) {
    button.ariaPressed = String(button.dataset.setTheme === (state.theme || "auto"));
  }
  for (const box of findAll(document, "[data-setting]")) {
    if (box instanceof HTMLInputElement) box.checked = box.dataset.setting === "wrap" ? wraps() : state.dim === "on";
  }
}

export function handleAppearance() {
  for (const name of /** @type {const} */ (["theme", "wrap", "dim"])) if (setting(name)) state[name] = setting(name);
  showAppearance();
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const { setTheme, setting: name } = target.dataset;
    if (setTheme) setAppearance("theme", setTheme);
    if (target instanceof HTMLInputElement && (name === "wrap" || name === "dim")) {
      setAppearance(name, target.checked ? "on" : "off");
    }
  });
}
