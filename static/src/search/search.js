// Searches the whole review in the engine, so also folded files and rows that are not drawn.

/** @import { Hit } from "../engine/types.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
import { divWithHTML, element, find, topOf } from "../dom/elements.js";
import { count, messageOf } from "../dom/text.js";
import { SearchBar } from "./bar.js";
import { MatchHighlights } from "./highlights.js";
import { HitList } from "./hit-list.js";
import { Hits } from "./hits.js";

const TYPING_MS = 150;
const REPORT_MS = 150;
const ROWS_FIRST_MS = 30;
/** For the heading and a few rows that lead up to a hit. */
const ROOM_ABOVE_PX = 100;
/** A row shows 4,096 units at first. An excerpt that starts later than this has its match near or past their end. */
const SHOWN_UNITS = 3900;

/** @param {Viewer} viewer */
export function attachSearch(viewer) {
  const search = new Search(viewer);
  const opener = element("button", { class: "button", title: "Search this review (/)", "data-open-search": "" },
    "Search");
  opener.addEventListener("click", () => search.open());
  const box = viewer.root.querySelector("[data-search-box]");
  if (box) box.replaceWith(opener);
  else viewer.tools.append(opener);
  viewer.key(["/", "Mod+f"], "Search", () => search.open());
  viewer.key(["Mod+g", "F3"], "Next hit", () => search.step(1));
  viewer.key(["Mod+G", "Shift+F3"], "Previous hit", () => search.step(-1));
  const typed = box?.querySelector("[name=q]");
  if (typed instanceof HTMLInputElement && typed.value) search.open(typed.value); // while the engine was loading
}

class Search {
  #viewer;
  #scroller;
  #bar = new SearchBar();
  #list = new HitList((position) => this.#choose(position));
  #highlights;
  /** @type {Hits | undefined} */
  #hits;
  /** @type {number | undefined} */
  #current;
  #timer = 0;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.#scroller = viewer.viewport;
    this.#highlights = new MatchHighlights(viewer);
    const { root, input } = this.#bar;
    root.append(this.#list.root);
    this.#scroller.before(root);
    input.addEventListener("input", () => {
      this.#reset();
      this.#timer = window.setTimeout(() => this.#start(), TYPING_MS);
    });
    input.addEventListener("keydown", (event) => {
      const direction = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!direction || event.isComposing) return;
      event.preventDefault();
      this.step(direction);
    });
    root.addEventListener("click",
      ({ target }) => target instanceof HTMLElement && target.dataset.action && this.#act(target));
    for (const part of [root, this.#scroller]) {
      part.addEventListener("keydown", ({ key }) => key === "Escape" && !root.hidden && this.#close());
    }
    viewer.signal.addEventListener("abort", () => this.#reset());
  }

  /** @param {string} text to find, if not the last one */
  open(text = this.#selected()) {
    const { root, input } = this.#bar;
    const changed = root.hidden || text !== "";
    root.hidden = false;
    input.value = text || input.value;
    input.focus();
    input.select();
    if (changed) this.#start();
  }

  /** @param {number} direction */
  step(direction) {
    if (this.#bar.root.hidden) this.open("");
    else if (!this.#hits || (this.#hits.count === 0 && this.#bar.state !== "running")) this.#start();
    else this.#choose(this.#current === undefined ? 0 : this.#current + direction);
  }

  /** Code within one line that the reader has selected. */
  #selected() {
    const selection = getSelection();
    const text = this.#scroller.contains(selection?.anchorNode ?? null) ? String(selection) : "";
    return text.includes("\n") || text.length > 200 || this.#bar.query.regexp ? "" : text;
  }

  /** @param {HTMLElement} button */
  #act(button) {
    const { action } = button.dataset;
    if (button.ariaPressed) button.ariaPressed = String(button.ariaPressed === "false");
    if (action === "next" || action === "previous") this.step(action === "next" ? 1 : -1);
    else if (action === "close") this.#close();
    else if (action === "stop") {
      this.#hits?.stop();
      this.#bar.setState("stopped");
      this.#report();
    } else if (action === "list") {
      this.#list.root.hidden = button.ariaPressed === "false";
      this.#list.markCurrent();
    } else this.#start();
  }

  #close() {
    this.#reset();
    this.#bar.root.hidden = true;
    this.#scroller.focus();
  }

  #reset() {
    clearTimeout(this.#timer);
    this.#hits?.stop();
    this.#hits = this.#current = undefined;
    this.#highlights.show(undefined);
    this.#list.clear();
    this.#bar.setState("idle");
    this.#report();
  }

  #start() {
    this.#reset();
    if (!this.#bar.query.text) return;
    const hits = (this.#hits = new Hits(this.#viewer.review, this.#bar.query));
    this.#bar.setState("running");
    this.#highlights.show(hits);
    this.#report();
    this.#run(hits).catch((error) => this.#fail(hits, error));
  }

  /** @param {Hits} hits */
  async #run(hits) {
    const { file, offset } = this.#viewer.place;
    const { first_row, rows } = await this.#viewer.review.call("file", { file });
    let reportAt = 0;
    await hits.run(first_row + Math.min(offset, rows), async () => {
      if (hits !== this.#hits) return;
      if (hits.done) this.#bar.setState("done");
      const { nearest = Infinity } = hits;
      if (this.#current === undefined && (nearest < hits.count || hits.done)) this.#choose(nearest);
      if (hits.done || performance.now() > reportAt) {
        reportAt = performance.now() + REPORT_MS;
        this.#list.grow().catch((error) => this.#fail(hits, error));
        this.#report();
      }
      // The worker does one thing at a time, and rows that the reader waits for come first.
      if (this.#scroller.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve, ROWS_FIRST_MS));
    });
  }

  /**
   * @param {Hits} hits
   * @param {unknown} error
   */
  #fail(hits, error) {
    if (hits !== this.#hits) return;
    hits.stop();
    this.#bar.setState("failed", messageOf(error));
    this.#report();
  }

  #report() {
    const [total, { state }] = [this.#hits?.count ?? 0, this.#bar];
    const lines = `${count(total)}${state === "done" ? "" : "+"} ${total === 1 && state === "done" ? "line" : "lines"}`;
    if (total > 0) this.#bar.say(this.#current === undefined ? lines : `${count(this.#current + 1)} of ${lines}`);
    else this.#bar.say({ running: "Searching…", stopped: "Stopped", done: "No lines match" }[state ?? ""] ?? "");
  }

  /** @param {number} wanted a position among the hits, which wraps around once all are counted */
  #choose(wanted) {
    const hits = this.#hits;
    if (!hits?.count || (this.#bar.state === "running" && (wanted < 0 || wanted >= hits.count))) return;
    const position = (this.#current = (wanted + hits.count) % hits.count);
    this.#report();
    const wantedStill = () => hits === this.#hits && position === this.#current;
    this.#list.show(hits, position).then((hit) => (hit && wantedStill() ? this.#goTo(hit, wantedStill) : undefined))
      .catch((error) => this.#fail(hits, error));
  }

  /**
   * @param {Hit} hit
   * @param {() => boolean} wantedStill
   */
  async #goTo({ file, offset, text_offset }, wantedStill) {
    const viewer = this.#viewer;
    await viewer.goTo({ file, offset }, { mark: true });
    const row = viewer.rowWindow.row({ file, offset });
    if (!row || !wantedStill()) return;
    const cramped = topOf(this.#scroller) + ROOM_ABOVE_PX - topOf(row);
    if (cramped > 0) this.#scroller.scrollTop -= cramped;
    if (text_offset > SHOWN_UNITS) {
      const { review } = viewer;
      const { html } = await review.call("rows", { file, offset, text_offset, limit: 1, link: review.link });
      find(row, "code").replaceChildren(...find(divWithHTML(html), "code").childNodes);
      viewer.drawn.announce(row.closest(".block"));
    }
    await this.#highlights.reveal(row);
  }
}
