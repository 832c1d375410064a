/** @import { Surface } from "../types.js" */
/** @import { Analysis, Overview as Totals, Pattern } from "./analysis.js" */
/** @import { Ticks } from "./ticks.js" */
import { count, element, find, findAll, messageOf, numberAt, onLink, several, visible } from "../dom.js";
import { addressQuery } from "../permalinks.js";
import { Cards } from "./cards.js";
import { actionButton, drawBar, failureNote, Pages, SHARES, statusWords, sumOf } from "./parts.js";

const PAGE_CARDS = 10;
const PAGE_LINES = 20;

/** Lies over the rows while the address has `overview`: 1, or pattern-N. */
export class Overview {
  #surface;
  #analysis;
  #ticks;
  #status = element("p", { class: "note", role: "status" });
  #body = element("div", { class: "overview-body", tabindex: 0, role: "region", "aria-label": "Overview" });
  #root = element("div", { class: "overview", "data-overview": "", hidden: "" });
  /** @type {Promise<Pages<Pattern> | undefined> | undefined} */
  #filled;
  #scrolled = 0;

  /**
   * @param {Surface} surface
   * @param {Analysis} analysis
   * @param {Ticks} ticks
   */
  constructor(surface, analysis, ticks) {
    this.#surface = surface;
    this.#analysis = analysis;
    this.#ticks = ticks;
    const { root, tools, signal } = surface;
    const readLeft = actionButton("Read what is left", () => {
      this.#close();
      tools.querySelector("[data-only-left]:not(:checked)")?.dispatchEvent(new MouseEvent("click"));
    });
    this.#root.append(element("header", { class: "overview-bar" }, element("h2", {}, "Overview"), readLeft, actionButton("Back to the changes", () => this.#close())), this.#body);
    find(root, ".reader").append(this.#root);
    analysis.watch((status) => (this.#status.textContent = statusWords(status)));
    find(tools, "[data-open-overview]").setAttribute("href", `${surface.review.link}&overview=1`);
    onLink(tools, "[data-open-overview]", () => this.open());
    onLink(root, "[data-to-file]", (link) => this.#go(numberAt(link, "to-file"), link.dataset.toRow));
    onLink(this.#body, "[data-kind] > a", (link) => this.#go(numberAt(link, "file"), String(numberAt(link, "row"))));
    this.#root.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#close();
      if (event.key !== "o" && event.key !== "?") event.stopPropagation(); // the other keys are for rows, which are out of sight
    });
    surface.key("o", "Overview", () => (this.#root.hidden ? this.open() : this.#close()));
    surface.on("went", () => this.#setShown(false));
    window.addEventListener("popstate", () => this.#follow(false), { signal });
    this.#follow(true);
  }

  /** @param {number} [pattern] */
  open(pattern) {
    this.#surface.visit(`&overview=${pattern === undefined ? 1 : `pattern-${pattern}`}`);
    this.#follow(true);
  }

  #close() {
    this.#surface.visit("");
    this.#setShown(false);
  }

  /**
   * @param {number} file
   * @param {string} [row] empty for the file as a whole
   */
  #go(file, row) {
    void this.#surface.goTo({ file, offset: Number(row) }, { mark: Boolean(row), visit: true });
  }

  /** @param {boolean} seek whether to go to the pattern that is named, and not to where the reader was */
  #follow(seek) {
    const wanted = addressQuery(this.#surface.review).get("overview");
    this.#setShown(Boolean(wanted));
    if (wanted) void this.#load(seek || !this.#filled ? /^pattern-(\d+)$/.exec(wanted)?.[1] : undefined);
  }

  /** @param {boolean} shown */
  #setShown(shown) {
    if (this.#root.hidden !== shown) return;
    if (!shown) this.#scrolled = this.#body.scrollTop;
    this.#root.hidden = !shown;
    if (shown) this.#body.scrollTop = this.#scrolled;
    (shown ? this.#body : find(this.#surface.root, "[data-scroller]")).focus({ preventScroll: true });
  }

  /** @param {string} [pattern] */
  async #load(pattern) {
    const patterns = await (this.#filled ??= this.#fill());
    if (!patterns) this.#filled = undefined;
    if (!patterns || !pattern) return;
    const card = () => findAll(this.#body, `[data-pattern="${pattern}"]`).at(0);
    if (!card() && Number(pattern) < (await this.#analysis.overview()).patterns) await patterns.show(Number(pattern));
    card()?.scrollIntoView();
    card()?.focus({ preventScroll: true });
  }

  async #fill() {
    const analysis = this.#analysis;
    const retry = () => void this.#load();
    this.#body.replaceChildren(this.#status);
    this.#root.dataset.overview = "working";
    try {
      const totals = await analysis.overview();
      const unread = await this.#ticks.load().catch((error) => `Your ticks could not be read: ${messageOf(error)}.`);
      const cards = new Cards(this.#surface.review, analysis, this.#ticks);
      const patterns = new Pages("patterns", PAGE_CARDS, (from, limit) => analysis.patterns(from, limit), (each) => cards.pattern(each));
      const sections = await Promise.all([
        section("hints", "Read these first", totals.hints, "These are hints, found by simple rules. They are not a review, and what they miss can matter as much.",
          new Pages("hints", PAGE_CARDS, (from, limit) => analysis.hints(from, limit), (each) => cards.hint(each))),
        section("patterns", "Patterns", totals.patterns, "Each is one edit that is repeated. Its example shows all that it changes.", patterns),
        section("moves", "Moved code", totals.moves, "Blocks that were deleted in one place and added in another.",
          new Pages("moves", PAGE_LINES, (from, limit) => analysis.moves(from, limit), (each) => cards.move(each))),
        section("folders", "Where the change lies", (await analysis.folders(0, 0, 1)).total, "Folders by their changed lines. Each leads to its first file.", cards.folders(0, sumOf(totals.lines))),
        section("unique", "Unique edits", totals.unique, "The edits that are in no pattern.",
          new Pages("unique edits", PAGE_CARDS, (from, limit) => analysis.unique(from, limit), (each) => cards.edit(each))),
      ]);
      this.#body.replaceChildren(drawTotals(totals, [...totals.limits, ...(unread ? [unread] : [])]), ...sections);
      this.#root.dataset.overview = "ready";
      return patterns;
    } catch (error) {
      const failed = analysis.status.state === "failed";
      this.#body.replaceChildren(failed ? element("p", { class: "note failure", role: "alert" }, statusWords(analysis.status), actionButton("Try again", retry)) : failureNote(error, retry));
      this.#root.dataset.overview = "failed";
      return undefined;
    }
  }
}

/**
 * @param {string} name
 * @param {string} title
 * @param {number} total
 * @param {string} about
 * @param {{root: Element, show: () => Promise<void>}} pages
 */
async function section(name, title, total, about, pages) {
  if (total > 0) await pages.show();
  const heading = element("h2", {}, title, " ", element("span", {}, total > 0 ? count(total) : "none"));
  return element("section", { "data-part": name }, heading, element("p", { class: "about" }, about), ...(total > 0 ? [pages.root] : []));
}

/**
 * @param {Totals} totals
 * @param {string[]} warnings
 */
function drawTotals({ lines, left, files, files_left }, warnings) {
  const whole = sumOf(lines);
  const legend = SHARES.map(([name, label]) => element("li", { "data-share": name }, `${label} `, element("b", {}, count(lines[name]))));
  return element(
    "section", { "data-part": "totals" },
    element("h2", {}, `${count(left)} of ${several(whole, "changed line")} left to read, in ${count(files_left)} of ${several(files, "file")}`),
    drawBar(lines, whole),
    element("ul", { class: "legend" }, ...legend),
    ...warnings.map((warning) => element("p", { class: "note warning" }, ...visible(warning))),
  );
}
