// Searches the whole review in the engine, so also folded files and rows that are not drawn.

/** @import { Hit } from "../engine/types.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
import { divWithHTML, element, find } from "../dom/elements.js";
import { count, messageOf, several } from "../dom/text.js";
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
  /** The matches outside the code, which are counted only when it has none. */
  #elsewhere = 0;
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
    input.addEventListener("keydown", (event) => {
      const findsInPage = this.#elsewhere > 0 && event.key === "f" && (event.ctrlKey || event.metaKey);
      if (findsInPage) event.stopPropagation(); // the browser's own search steps through such text
    });
    viewer.unchangedLines.opened.addEventListener("change", () => this.#hits && this.#start({ stay: true }));
    viewer.viewport.addEventListener("scroll", () => this.#lookElsewhereSoon(), { passive: true });
    root.addEventListener("click",
      ({ target }) => target instanceof HTMLElement && target.dataset.action && this.#act(target));
    for (const part of [root, this.#scroller]) {
      part.addEventListener("keydown", ({ key }) => key === "Escape" && !root.hidden && this.#close());
    }
    viewer.signal.addEventListener("abort", () => this.#reset());
  }

  /** @param {string} text to find, if not the last one */
  open(text = this.#selected()) {
    document.documentElement.classList.add("searched");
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
    else if (this.#current !== undefined) this.#choose(this.#current + direction);
    else this.#choose(this.#hits.done ? (this.#hits.nearest ?? 0) : 0);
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
    this.#elsewhere = 0;
    this.#highlights.show(undefined);
    this.#list.clear();
    this.#bar.setState("idle");
    this.#report();
  }

  /** With stay, it only counts, and leaves the reader where they are. */
  #start({ stay = false } = {}) {
    this.#reset();
    if (!this.#bar.query.text) return;
    const hits = (this.#hits = new Hits(this.#viewer.review, this.#bar.query));
    this.#bar.setState("running");
    this.#highlights.show(hits);
    this.#report();
    this.#run(hits, stay).catch((error) => this.#fail(hits, error));
  }

  /**
   * @param {Hits} hits
   * @param {boolean} stay
   */
  async #run(hits, stay) {
    const { file, offset, line } = this.#viewer.place;
    const { first_row, rows } = await this.#viewer.review.call("file", { file });
    await hits.includeUnchanged(this.#viewer.unchangedLines.opened.all());
    let reportAt = 0;
    const stepped = async () => {
      if (hits.done) await this.#lookElsewhere(hits);
      if (hits !== this.#hits) return;
      if (hits.done) this.#bar.setState("done");
      const { nearest = Infinity } = hits;
      if (!stay && this.#current === undefined && (nearest < hits.count || hits.done)) this.#choose(nearest);
      if (stay && hits.done && hits.count > 0) await this.#list.show(hits, nearest % hits.count);
      if (hits.done || performance.now() > reportAt) {
        reportAt = performance.now() + REPORT_MS;
        this.#list.grow().catch((error) => this.#fail(hits, error));
        this.#report();
      }
      // The worker does one thing at a time, and rows that the reader waits for come first.
      if (this.#scroller.ariaBusy === "true") await new Promise((resolve) => setTimeout(resolve, ROWS_FIRST_MS));
    };
    await hits.run(first_row + Math.min(line ? offset + 1 : offset, rows), stepped, line || undefined);
  }

  /** @param {Hits} hits */
  async #lookElsewhere(hits) {
    if (hits.count > 0 || hits !== this.#hits) return;
    const matches = await this.#highlights.showElsewhere();
    if (hits === this.#hits) this.#elsewhere = matches;
  }

  /** Scrolling brings other headings and comments onto the page. */
  #lookElsewhereSoon() {
    const hits = this.#hits;
    if (!hits?.done || hits.count > 0) return;
    clearTimeout(this.#timer);
    const look = () => this.#lookElsewhere(hits).then(() => this.#report(), (error) => this.#fail(hits, error));
    this.#timer = window.setTimeout(look, REPORT_MS);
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
    else if (state === "done") this.#bar.say(this.#noHits());
    else this.#bar.say({ running: "Searching…", stopped: "Stopped" }[state ?? ""] ?? "");
  }

  #noHits() {
    const { added, deleted } = this.#bar.query;
    if (added && deleted) return "No changed lines match";
    if (added || deleted) return `No ${added ? "added" : "deleted"} lines match`;
    return this.#elsewhere > 0 ? `Only outside the code: ${several(this.#elsewhere, "place")}` : "No lines match";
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
  async #goTo({ file, offset, line, text_offset }, wantedStill) {
    const viewer = this.#viewer;
    await viewer.goTo({ file, offset, line }, { mark: true, room: ROOM_ABOVE_PX });
    const row = viewer.rowWindow.row({ file, offset, line });
    if (!row || !wantedStill()) return;
    if (text_offset > SHOWN_UNITS) {
      const { review } = viewer;
      const { html } = await review.call("rows", { file, offset, text_offset, limit: 1, link: review.link });
      find(row, "code").replaceChildren(...find(divWithHTML(html), "code").childNodes);
      viewer.drawn.announce(row.closest(".block"));
    }
    await this.#highlights.reveal(row);
  }
}
