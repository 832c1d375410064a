import { element, find } from "../../dom/elements.js";

const onMac = /Mac|iPhone|iPad/.test(navigator.platform);

/** @param {KeyboardEvent} event */
const nameOf = ({ key, ctrlKey, metaKey, shiftKey }) =>
  `${ctrlKey || metaKey ? "Mod+" : ""}${shiftKey && key.length > 1 ? "Shift+" : ""}${key}`;

/** @param {string} key */
function labelOf(key) {
  const spelled = key.replace(/^Mod\+([A-Z])$/, "Mod+Shift+$1").replace(/\+[a-z]$/, (letter) => letter.toUpperCase());
  return spelled.replace("Mod", onMac ? "⌘" : "Ctrl").replaceAll("+", " ").replace("ArrowUp", "↑").replace("ArrowDown",
    "↓");
}

/** The keys of a viewer, and the dialog that lists them. */
export class Shortcuts {
  /** @type {Map<string, (event: KeyboardEvent) => void>} */
  #handlers = new Map();
  #dialog;

  /**
   * @param {HTMLElement} root
   * @param {AbortSignal} signal
   */
  constructor(root, signal) {
    const close = element("button", { class: "button" }, "Close");
    const header = element("header", {}, element("h2", {}, "Keyboard shortcuts"), close);
    const dialog = element("dialog", { class: "help", "aria-label": "Keyboard shortcuts" }, header, element("dl"));
    dialog.addEventListener("click", ({ target }) => (target === close || target === dialog) && dialog.close());
    this.#dialog = root.appendChild(dialog);
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /**
   * @param {string | string[]} keys
   * @param {string} description
   * @param {(event: KeyboardEvent) => void} handler
   */
  add(keys, description, handler) {
    const names = [keys].flat();
    for (const name of names) this.#handlers.set(name, handler);
    find(this.#dialog, "dl").append(element("dt", {}, ...names.map((name) => element("kbd", {}, labelOf(name)))),
      element("dd", {}, description));
  }

  showHelp() {
    this.#dialog.showModal();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const name = nameOf(event);
    const typing = event.target instanceof Element
      && event.target.closest("input:not([type=checkbox]), textarea, select, [contenteditable]");
    const handler = this.#handlers.get(name);
    if (!handler || event.defaultPrevented || this.#dialog.open || (event.altKey && !/^[[\]{}]$/.test(name))) return; // some keyboards need Alt for brackets
    if (typing && !/^Mod\+.$/.test(name)) return;
    event.preventDefault();
    handler(event);
  }
}
