/** @import { Query } from "../engine/types.js" */
import { element } from "../dom/elements.js";

/**
 * @param {string} label
 * @param {string} title
 * @param {string} action
 * @param {Record<string, string>} more
 */
const button = (label, title, action, more = {}) =>
  element("button", { class: "button", title, "aria-label": title, "data-action": action, ...more }, label);

/** @type {(label: string, title: string, action: string) => HTMLElement} */
const toggle = (label, title, action) => button(label, title, action, { "aria-pressed": "false" });

/** The controls of a search. Each button names what it does in data-action. */
export class SearchBar {
  input = element("input", {
    class: "search-text",
    placeholder: "Search this review",
    "aria-label": "Search this review",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "search",
  });
  options = {
    case: toggle("Aa", "Match case", "case"),
    regexp: toggle(".*", "Regular expression", "regexp"),
    added: toggle("+", "Only added lines", "added"),
    deleted: toggle("−", "Only deleted lines", "deleted"),
  };
  #status = element("span", { class: "search-count", role: "status" });
  #stop = button("Stop", "Stop searching", "stop", { hidden: "" });
  #refusal = element("p", { class: "note failure", role: "alert", hidden: "" });
  root = element("div", { class: "search", role: "search", "data-search": "idle", hidden: "" },
    element("div", { class: "search-bar" }, this.input,
      element("div", { class: "search-buttons" }, ...Object.values(this.options)), this.#status, this.#stop,
      element("div", { class: "search-buttons" }, button("↑", "Previous hit (Shift+Enter)", "previous"),
        button("↓", "Next hit (Enter)", "next"), toggle("List", "List the hits", "list")),
      button("✕", "Close search (Esc)", "close")), this.#refusal);

  /** @returns {Query} */
  get query() {
    const on = (/** @type {keyof SearchBar["options"]} */ name) => this.options[name].ariaPressed === "true";
    return {
      text: this.input.value,
      regexp: on("regexp"),
      ignore_case: !on("case"),
      added: on("added"),
      deleted: on("deleted"),
    };
  }

  get state() {
    return this.root.dataset.search;
  }

  /**
   * @param {"idle" | "running" | "stopped" | "done" | "failed"} state
   * @param {string} refusal
   */
  setState(state, refusal = "") {
    this.root.dataset.search = state;
    this.#status.ariaBusy = String(state === "running"); // a screen reader then speaks only the final count
    if (state !== "running" && document.activeElement === this.#stop) this.input.focus();
    this.#stop.hidden = state !== "running";
    this.#refusal.hidden = !refusal;
    this.#refusal.textContent = refusal.charAt(0).toUpperCase() + refusal.slice(1);
  }

  /** @param {string} text */
  say(text) {
    if (this.#status.textContent !== text) this.#status.textContent = text;
  }
}
