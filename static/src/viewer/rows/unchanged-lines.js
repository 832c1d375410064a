// Shows the unchanged lines between hunks, from the contents that the review holds.

/** @import { Span } from "../types.js" */
/** @import { Viewer } from "../viewer.js" */
import { element, find, findAll, numberAt } from "../../dom/elements.js";
import { count } from "../../dom/text.js";
import { permalink } from "../permalinks.js";
import { OpenedLines } from "./opened-lines.js";
import { extentOf, lineOf, newNumberOf } from "./row-window.js";

const STEP_LINES = 20;
const ROW_PIXELS = 20;

/** Draws the controls of gaps, and the lines that have been opened. */
export class UnchangedLines {
  opened = new OpenedLines();
  #viewer;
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

  /** Resolves once the gaps among the drawn rows show what they should. */
  drawn() {
    return this.#filling;
  }

  /** @param {HTMLElement} section */
  #offerWhole(section) {
    if (
      !section.hasAttribute("data-expandable") || section.dataset.rows === "0"
      || section.querySelector(".heading > .added")
    ) return;
    const file = numberAt(section, "file");
    const button = element("button", { class: "button whole", "aria-pressed": String(this.opened.isWhole(file)) },
      element("span", {}, "Whole file"));
    button.addEventListener("click", () => {
      const whole = !this.opened.isWhole(file);
      button.ariaPressed = String(whole);
      this.opened.setWhole(file, whole);
      if (!whole) return this.#collapse();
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

  #collapse() {
    const place = { ...this.#viewer.place, line: undefined };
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
    /** @type {(name: string, text: string, label: string, run: Span) => void} */
    const offer = (name, text, label, run) => {
      const button = controls.appendChild(element("button", { "data-expand": name, title: label }, text));
      button.addEventListener("click", () => {
        this.opened.open(numberAt(gap, "file"), run);
        this.#fill(gap);
      });
    };
    if (to - from > STEP_LINES) {
      if (from > 1) {
        offer("down", `↓ ${STEP_LINES}`, "Show more lines after the change above", { from, to: from + STEP_LINES });
      }
      if (gap.dataset.kind) {
        offer("up", `↑ ${STEP_LINES}`, "Show more lines before the change below", { from: to - STEP_LINES, to });
      }
    }
    if (from < to) offer("all", `↕ ${plural(to - from)}`, "Show all these unchanged lines", { from, to });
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
    const { from, to } = this.opened.leftOut(file, left);
    if (from === left.from && to === left.to) return;
    const [above, below] = [await this.#read(gap, left.from, from), await this.#read(gap, to, left.to)];
    if (!gap.isConnected) return;
    const row = gap.closest(".pair") ?? gap;
    this.#left.set(gap, { from, to });
    this.#viewer.keepPosition(() => {
      row.before(...above);
      row.after(...below);
      this.#drawControls(gap, { from, to });
    });
    this.#viewer.chosenLines.mark();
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
    const { index: file, path } = extentOf(gap);
    const offset = gap.dataset.kind ? lineOf(gap).offset : Math.max((await review.call("file", { file })).rows - 1, 0);
    const runs = [];
    while (from < to && gap.isConnected) {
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
      for (const line of findAll(run, "[data-expanded]")) {
        const number = newNumberOf(line.closest(".pair") ?? line);
        const href = permalink(review.link, { index: file, path }, offset, number);
        line.prepend(element("a", { href, tabindex: -1, "aria-label": `Line ${number}` }));
      }
      runs.push(run);
      from = end;
    }
    return runs;
  }
}

/** @param {number} n */
const plural = (n) => `${count(n)} ${n === 1 ? "line" : "lines"}`;
