// Shows the unchanged lines between hunks, from the contents that the review holds.

/** @import { Span } from "../types.js" */
/** @import { Viewer } from "../viewer.js" */
import { element, find, findAll, numberAt } from "../../dom/elements.js";
import { count } from "../../dom/text.js";
import { lineOf } from "./row-window.js";

const STEP_LINES = 20;
const ROW_PIXELS = 20;

/** Remembers what the reader has opened, since blocks leave the window and come back. */
export class UnchangedLines {
  #viewer;
  /** @type {Map<number, Map<number, Span>>} by file and the end of a gap: the lines that are to stay out */
  #wanted = new Map();
  /** @type {Set<number>} */
  #whole = new Set();
  /** @type {WeakMap<HTMLElement, Span>} the lines that each drawn gap still leaves out */
  #left = new WeakMap();
  /** One gap is filled at a time, so that its lines always join up. */
  #filling = Promise.resolve();

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
  }

  attach() {
    const viewer = this.#viewer;
    viewer.drawn.onFile((section) => this.#offerWhole(section));
    viewer.drawn.onBlock((block) => this.#offerGaps(block));
    viewer.key("e", "Show the whole file, or only its changes", () => {
      findAll(viewer.root, `[data-file="${viewer.place.file}"] .whole`).at(0)?.click();
    });
  }

  /** @param {HTMLElement} section */
  #offerWhole(section) {
    if (
      !section.hasAttribute("data-expandable") || section.dataset.rows === "0"
      || section.querySelector(".heading > .added")
    ) return;
    const file = numberAt(section, "file");
    const button = element("button", { class: "button whole", "aria-pressed": String(this.#whole.has(file)) },
      "Whole file");
    button.addEventListener("click", () => {
      button.ariaPressed = String(!this.#whole.has(file));
      if (this.#whole.delete(file)) return this.#collapse(file);
      this.#whole.add(file);
      for (const gap of findAll(section, "[data-from]")) this.#fill(gap);
    });
    find(section, ".heading").insertBefore(button, section.querySelector(".heading > .counts + *"));
  }

  /** @param {HTMLElement} block */
  #offerGaps(block) {
    for (const gap of findAll(block, "[data-from]")) {
      if (this.#left.has(gap)) continue;
      const lines = { from: numberAt(gap, "from"), to: numberAt(gap, "to") };
      this.#left.set(gap, lines);
      if (gap.closest("[data-expandable]")) {
        this.#drawControls(gap, lines);
        this.#fill(gap);
      } else {
        const code = find(gap, "code");
        code.dataset.missing = `${plural(lines.to - lines.from)} above not stored`;
        code.title = "This review holds only the patch of this file, so its unchanged lines cannot be shown.";
      }
    }
  }

  /** @param {number} file */
  #collapse(file) {
    this.#wanted.delete(file);
    const place = this.#viewer.place;
    void this.#viewer.goTo(place, { unfold: false }).then(() => this.#viewer.viewport.focus());
  }

  /**
   * @param {HTMLElement} gap
   * @param {Span} lines
   */
  #drawControls(gap, { from, to }) {
    const old = gap.querySelector(".expander");
    const focused = old?.querySelector(":focus")?.getAttribute("data-expand");
    const controls = element("span", { class: "expander" });
    /** @type {(name: string, text: string, label: string, wanted: Span) => void} */
    const offer = (name, text, label, wanted) => {
      const button = controls.appendChild(element("button", { "data-expand": name, title: label }, text));
      button.addEventListener("click", () => {
        const file = numberAt(gap, "file");
        this.#wanted.set(file, (this.#wanted.get(file) ?? new Map()).set(numberAt(gap, "to"), wanted));
        this.#fill(gap);
      });
    };
    if (to - from > STEP_LINES) {
      if (from > 1) {
        offer("down", `↓ ${STEP_LINES}`, "Show more lines after the change above", { from: from + STEP_LINES, to });
      }
      if (gap.dataset.kind) {
        offer("up", `↑ ${STEP_LINES}`, "Show more lines before the change below", { from, to: to - STEP_LINES });
      }
    }
    if (from < to) offer("all", `↕ ${plural(to - from)}`, "Show all these unchanged lines", { from: to, to });
    old?.remove();
    gap.append(controls);
    gap.classList.toggle("closed", from >= to);
    if (!focused) return;
    const next = controls.querySelector(`[data-expand="${focused}"]`) ?? controls.lastChild
      ?? gap.closest("[data-scroller]");
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }

  /** @param {HTMLElement} gap */
  #fill(gap) {
    this.#filling = this.#filling.then(() => this.#fillNow(gap)).catch(this.#viewer.fail);
  }

  /** @param {HTMLElement} gap */
  async #fillNow(gap) {
    const left = this.#left.get(gap);
    if (!left || !gap.isConnected) return;
    const file = numberAt(gap, "file");
    const wanted = this.#whole.has(file)
      ? { from: left.to, to: left.to }
      : this.#wanted.get(file)?.get(numberAt(gap, "to"));
    if (!wanted) return;
    const from = Math.min(Math.max(wanted.from, left.from), left.to);
    const to = Math.max(Math.min(wanted.to, left.to), from);
    const [above, below] = [await this.#read(gap, left.from, from), await this.#read(gap, to, left.to)];
    if (!gap.isConnected) return;
    const row = gap.closest(".pair") ?? gap;
    this.#left.set(gap, { from, to });
    this.#viewer.keepPosition(() => {
      row.before(...above);
      row.after(...below);
      this.#drawControls(gap, { from, to });
    });
    this.#viewer.drawn.announce(gap.closest(".block"));
  }

  /**
   * Returns runs of lines. The browser lays out only those near the screen, so a whole file stays cheap.
   * @param {HTMLElement} gap
   * @param {number} from
   * @param {number} to
   */
  async #read(gap, from, to) {
    const { review } = this.#viewer;
    const runs = [];
    while (from < to && gap.isConnected) {
      const { file, offset } = lineOf(gap.dataset.kind ? gap : (gap.previousElementSibling ?? gap));
      const { end, html } = await review.call("context", {
        file,
        from,
        count: to - from,
        shift: numberAt(gap, "shift"),
        layout: review.layout,
      });
      if (end <= from) throw new Error("the stored file is shorter than its patch says");
      const run = element("div", { class: "expanded", "data-near": offset });
      run.style.containIntrinsicHeight = `auto ${(end - from) * ROW_PIXELS}px`;
      run.innerHTML = html;
      runs.push(run);
      from = end;
    }
    return runs;
  }
}

/** @param {number} n */
const plural = (n) => `${count(n)} ${n === 1 ? "line" : "lines"}`;
