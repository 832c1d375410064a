import { element, findAll } from "../../dom/elements.js";
import { wraps } from "../controls/appearance.js";

const KEY_PIXELS = 60;
const MARGIN_PIXELS = 40;

/** Slides lines that do not wrap sideways. One scrollbar serves all files and both sides, and the numbers stay. */
export class HorizontalScroll {
  #viewport;
  #length = element("div");
  #bar = element("div", { class: "pan", tabindex: 0, role: "group", "aria-label": "Scroll lines sideways" },
    this.#length);
  #at = 0;
  #frame = 0;

  /**
   * @param {HTMLElement} viewport
   * @param {AbortSignal} signal
   */
  constructor(viewport, signal) {
    this.#viewport = viewport;
    viewport.after(this.#bar);
    this.#bar.addEventListener("scroll", () => this.#slide());
    const rested = "onscrollend" in window ? "scrollend" : "scroll"; // Safari has the first only from 26.2
    viewport.addEventListener(rested, () => this.measureSoon());
    document.addEventListener("appearance", () => this.measureSoon(), { signal });
    window.addEventListener("resize", () => this.measureSoon(), { signal });

    viewport.addEventListener("wheel", ({ deltaX, deltaY, shiftKey }) => {
      if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) this.#by(deltaX || deltaY);
    }, { passive: true });
    let touchedAt = 0;
    viewport.addEventListener("pointerdown", ({ clientX }) => (touchedAt = clientX));
    viewport.addEventListener("pointermove", ({ pointerType, clientX }) => {
      if (pointerType === "touch") this.#by(touchedAt - clientX);
      touchedAt = clientX;
    });
    viewport.addEventListener("keydown", ({ key, shiftKey, altKey, metaKey, target }) => {
      if (shiftKey || altKey || metaKey || target !== viewport) return;
      if (key === "ArrowLeft" || key === "ArrowRight") this.#by(key === "ArrowLeft" ? -KEY_PIXELS : KEY_PIXELS);
    });
  }

  measureSoon() {
    if (!wraps() && !this.#frame) this.#frame = requestAnimationFrame(() => this.#measure());
  }

  /**
   * Slides part of a line into sight.
   * @param {Range} range
   */
  reveal(range) {
    const line = range.startContainer.parentElement?.closest("[data-kind]");
    if (wraps() || !line) return;
    const { left, right } = line.getBoundingClientRect();
    const start = left + parseFloat(getComputedStyle(line).paddingLeft) + MARGIN_PIXELS / 2;
    const box = range.getBoundingClientRect();
    if (box.left >= start && box.right <= right) return;
    this.#measure();
    this.#by(box.left - start - MARGIN_PIXELS);
  }

  /** @param {number} pixels */
  #by(pixels) {
    if (wraps()) return;
    this.#bar.scrollLeft += pixels;
    this.#slide();
  }

  #slide() {
    this.#at = Math.round(this.#bar.scrollLeft);
    this.#viewport.style.setProperty("--pan", String(this.#at));
  }

  #measure() {
    this.#frame = 0;
    let reach = this.#at;
    for (const code of findAll(this.#viewport, ":is([data-before], [data-after]) > code")) {
      if (!code.checkVisibility({ contentVisibilityAuto: true })) continue;
      const over = code.scrollWidth - code.clientWidth;
      if (over > 0) reach = Math.max(reach, this.#at + over + MARGIN_PIXELS);
    }
    this.#length.style.width = `calc(100% + ${reach}px)`;
  }
}
