/** @import { Review } from "../viewer/review.js" */
import { closestTo, element, find, numberAt } from "../dom/elements.js";
import { count } from "../dom/text.js";
import { TreeView } from "./tree-view.js";
import { Tree } from "./tree.js";

/** How long the server's list stands in for the tree, so that building it does not slow the reader's first move. */
const PRERENDERED_MS = 250;

/**
 * The panel of all files: reads them into a tree, and takes the reader's input. It sends "listed" as the tree grows,
 * "marked" when another file is current or viewed, and "finding" before its filter takes the focus.
 */
export class FileList extends EventTarget {
  tree = new Tree();
  panel;
  #viewport;
  #review;
  #failed;
  #signal;
  #view;
  #input = element("input", {
    type: "search",
    placeholder: "Filter files",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    role: "combobox",
    "aria-label": "Filter files",
    "aria-controls": "file-tree",
    "aria-haspopup": "tree",
    "aria-expanded": "true",
    "aria-keyshortcuts": "t",
  });
  #status = element("span", { role: "status" });
  #current = -1;
  #reading = false;
  #stale = true;

  /**
   * @param {HTMLElement} viewport
   * @param {Review} review
   * @param {(error: unknown) => void} failed
   * @param {AbortSignal} signal
   */
  constructor(viewport, review, failed, signal) {
    super();
    this.panel = /** @type {HTMLElement} */ (viewport.parentElement);
    this.#viewport = viewport;
    this.#review = review;
    this.#failed = failed;
    this.#signal = signal;
    this.#view = new TreeView(viewport, this.tree, () => review.link, (activeId) => this.#describe(activeId));
    viewport.id = "file-tree";
    viewport.before(element("div", { class: "finder" }, this.#input, this.#status));
    this.#listen();
    const delay = viewport.querySelector("[data-prerendered]") ? PRERENDERED_MS : 0;
    requestAnimationFrame(() => setTimeout(() => this.update(), delay)); // the first rows come first
  }

  /** Takes in the files and counts that indexing has added. */
  grow() {
    this.#stale = true;
    this.update();
  }

  /**
   * Marks the file that is being read, and keeps it in sight.
   * @param {number} index
   */
  follow(index) {
    if (index === this.#current) return;
    this.#current = index;
    this.#view.follow(index);
    this.dispatchEvent(new Event("marked"));
  }

  /** Reads the files that the tree lacks. */
  update() {
    if (this.#reading) return;
    this.#reading = true;
    this.#read().catch((error) => {
      this.#stale = true;
      if (!this.#signal.aborted) this.#failed(error);
    });
  }

  /** Shows what has been changed in the tree. */
  refresh() {
    this.#view.refresh();
    this.dispatchEvent(new Event("marked"));
  }

  /** Shows the panel where it is a drawer. */
  open() {
    if (this.panel.offsetWidth === 0) this.panel.showPopover();
  }

  close() {
    if (this.panel.matches(":popover-open")) this.panel.hidePopover();
  }

  focusFilter() {
    this.dispatchEvent(new Event("finding"));
    this.open();
    this.#input.focus();
    this.#input.select();
  }

  async #read() {
    try {
      while (this.#stale && !this.#signal.aborted) {
        this.#stale = false;
        const from = Math.max(0, this.tree.length - 1); // the last file may have grown
        const files = await this.#review.call("paths", { from });
        files.forEach((file, i) => this.tree.set(from + i, file));
        this.#stale ||= files.length > 1 && this.tree.length < this.#review.totals.files;
        this.#view.refresh();
        void this.#view.filter?.run();
        this.dispatchEvent(new Event("listed"));
      }
    } finally {
      this.#reading = false;
    }
  }

  #listen() {
    const view = this.#view;
    this.#viewport.addEventListener("scroll", () => view.draw(), { passive: true });
    this.#viewport.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("[data-folder]")) {
        view.toggle(this.tree.folders[numberAt(target, "folder")]);
      }
    });
    this.#input.addEventListener("input", () => view.setFilter(this.#input.value));
    this.panel.addEventListener("keydown", (event) => {
      const plain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.isComposing);
      const action = plain && !closestTo(event, "[data-own-keys]")
        && this.#actions(event.target === this.#input)[event.key];
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    });
    const resizes = new ResizeObserver(() => view.follow());
    resizes.observe(this.#viewport);
    this.#signal.addEventListener("abort", () => {
      resizes.disconnect();
      view.filter?.stop();
    });
  }

  /**
   * @param {boolean} typing
   * @returns {Record<string, (() => void) | undefined>} by key
   */
  #actions(typing) {
    const view = this.#view;
    const pick = () => void view.pick();
    const shared = {
      ArrowDown: () => view.move(1),
      ArrowUp: () => view.move(-1),
      PageDown: () => view.move(view.page),
      PageUp: () => view.move(-view.page),
      Enter: pick,
      Escape: () => this.#escape(),
    };
    const row = view.active();
    if (typing || row === undefined) return shared;
    const folder = row < 0 ? this.tree.folders[~row] : undefined;
    return {
      ...shared,
      " ": pick,
      Home: () => view.move(-Infinity),
      End: () => view.move(Infinity),
      ArrowRight: () => (folder?.collapsed ? view.toggle(folder) : view.move(folder ? 1 : 0)),
      ArrowLeft: () => (folder && !folder.collapsed ? view.toggle(folder) : view.moveTo(view.parentOf(row))),
    };
  }

  #escape() {
    if (this.#input.value) {
      this.#input.value = "";
      this.#view.setFilter("");
      return;
    }
    this.close();
    find(this.panel.parentElement ?? document, "[data-scroller]").focus();
  }

  /** @param {string | undefined} activeId */
  #describe(activeId) {
    for (const control of [this.#input, this.#viewport]) {
      if (activeId) control.setAttribute("aria-activedescendant", activeId);
      else control.removeAttribute("aria-activedescendant");
    }
    const { filter, length } = this.#view;
    const { files } = this.#review.totals;
    const busy = this.tree.length < files || Boolean(filter?.busy);
    const matches = length > 0 || busy ? `${count(length)} of ${count(files)}` : "No match";
    const status = `${filter ? matches : ""}${busy ? "…" : ""}`;
    this.#status.ariaBusy = String(busy);
    if (this.#status.textContent !== status) this.#status.textContent = status;
  }
}
