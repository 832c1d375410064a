/** @import { AnalysisTotals, Pattern } from "../engine/types.js" */
/** @import { OutlinePanel } from "../outline/panel.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { Analysis } from "./analysis.js" */
/** @import { ViewedRules } from "./viewed-rules.js" */
import { actionButton, element, failureNote, find, findAll, numberAt, onLink, visible,
  warningNote } from "../dom/elements.js";
import { count, messageOf, several } from "../dom/text.js";
import { outlineSections } from "../outline/sections.js";
import { addressQuery } from "../viewer/permalinks.js";
import { drawFinding, drawHint, drawMove, folderPages } from "./cards.js";
import { PackageTable } from "./packages.js";
import { drawBar, PagedList, retryNote, section, SHARES, statusWords, sumOf } from "./parts.js";
import { RuleCards } from "./rule-cards.js";

const PAGE_CARDS = 10;
const PAGE_LINES = 20;
const DOUBLE_CLICK_MS = 500;

/** Lies over the rows while the address has `overview`: 1, or pattern-N. */
export class Overview {
  #viewer;
  #analysis;
  #viewedRules;
  #panel;
  #packages;
  #status = element("p", { class: "note", role: "status" });
  #body = element("div", { class: "overview-body", tabindex: 0, role: "region", "aria-label": "Overview" });
  #root = element("div", { class: "overview", "data-overview": "", hidden: "" });
  /** @type {Promise<PagedList<Pattern> | undefined> | undefined} */
  #filled;
  #scrolled = 0;

  /**
   * @param {Viewer} viewer
   * @param {Analysis} analysis
   * @param {ViewedRules} viewedRules
   * @param {OutlinePanel} panel
   */
  constructor(viewer, analysis, viewedRules, panel) {
    this.#panel = panel;
    this.#viewer = viewer;
    this.#analysis = analysis;
    this.#viewedRules = viewedRules;
    this.#packages = new PackageTable(viewer, analysis, async () => {
      this.open();
      await this.#filled;
    });
    const { root, tools, signal } = viewer;
    const readLeft = actionButton("Read what is left", () => {
      this.#close();
      tools.querySelector("[data-only-left]:not(:checked)")?.dispatchEvent(new MouseEvent("click"));
    });
    this.#root.append(
      element("header", { class: "overview-bar" }, element("h2", {}, "Overview"), readLeft,
        actionButton("Back to the changes", () => this.#close())),
      this.#body,
    );
    find(root, ".reader").append(this.#root);
    analysis.watch((status) => (this.#status.textContent = statusWords(status)));
    find(tools, "[data-open-overview]").setAttribute("href", `${viewer.review.link}&overview=1`);
    onLink(tools, "[data-open-overview]", () => this.open());
    onLink(root, "[data-to-file]",
      (link) => this.#go(numberAt(link, "to-file"), link.dataset.toRow, link.dataset.toLine));
    onLink(this.#body, "[data-kind] > a", (link) => this.#go(numberAt(link, "file"), String(numberAt(link, "row"))));
    this.#root.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#close();
      if (event.key !== "o" && event.key !== "?") event.stopPropagation(); // the other keys are for rows, which are out of sight
    });
    viewer.key("o", "Overview", () => (this.#root.hidden ? this.open() : this.#close()));
    viewer.onGoTo(() => this.#setShown(false));
    window.addEventListener("popstate", () => this.#follow(false), { signal });
    this.#follow(true);
  }

  /** @param {number} [pattern] */
  open(pattern) {
    this.#viewer.visit(`&overview=${pattern === undefined ? 1 : `pattern-${pattern}`}`);
    this.#follow(true);
  }

  #close() {
    // The second half of a double click would land on the tool that lies under the button.
    const { tools, signal } = this.#viewer;
    const options = { capture: true, signal: AbortSignal.any([signal, AbortSignal.timeout(DOUBLE_CLICK_MS)]) };
    tools.addEventListener("click", (event) => {
      if (event.detail < 2) return;
      event.preventDefault();
      event.stopPropagation();
    }, options);
    this.#viewer.visit("");
    this.#setShown(false);
  }

  /**
   * @param {number} file
   * @param {string} [row] empty for the file as a whole
   * @param {string} [line] an unchanged one outside the patch
   */
  #go(file, row, line) {
    const place = { file, offset: Number(row), line: line ? Number(line) : undefined };
    this.#viewer.unchangedLines.opened.include(place, place);
    void this.#viewer.goTo(place, { mark: Boolean(row), visit: true });
  }

  /** @param {boolean} seek whether to go to the pattern that is named, and not to where the reader was */
  #follow(seek) {
    const wanted = addressQuery(this.#viewer.review).get("overview");
    this.#setShown(Boolean(wanted));
    if (wanted) void this.#load(seek || !this.#filled ? /^pattern-(\d+)$/.exec(wanted)?.[1] : undefined);
  }

  /** @param {boolean} shown */
  #setShown(shown) {
    if (this.#root.hidden !== shown) return;
    if (!shown) this.#scrolled = this.#body.scrollTop;
    this.#root.hidden = !shown;
    this.#root.parentElement?.classList.toggle("covered", shown);
    if (shown) this.#body.scrollTop = this.#scrolled;
    (shown ? this.#body : this.#viewer.viewport).focus({ preventScroll: true });
  }

  /** @param {string} [pattern] */
  async #load(pattern) {
    const patterns = await (this.#filled ??= this.#fill());
    if (!patterns) this.#filled = undefined;
    if (!patterns || !pattern) return;
    const card = () => findAll(this.#body, `[data-pattern="${pattern}"]`).at(0);
    if (!card() && Number(pattern) < (await this.#analysis.call("overview", {})).patterns) {
      await patterns.show(Number(pattern));
    }
    card()?.querySelector("details")?.setAttribute("open", "");
    card()?.scrollIntoView();
    card()?.focus({ preventScroll: true });
  }

  async #fill() {
    const analysis = this.#analysis;
    const retry = () => void this.#load();
    this.#body.replaceChildren(this.#status);
    this.#root.dataset.overview = "working";
    try {
      const totals = await analysis.call("overview", {});
      const unread = await this.#viewedRules.load().catch((error) =>
        `Your ticks could not be read: ${messageOf(error)}.`
      );
      const { review } = this.#viewer;
      const rules = new RuleCards(review, analysis, this.#viewedRules);
      const findings = new PagedList("edits", PAGE_CARDS, (slice) => analysis.list("findings", slice),
        (each) => drawFinding(review, each));
      const hints = new PagedList("hints", PAGE_CARDS, (slice) => analysis.list("hints", slice),
        (each) => drawHint(review, each));
      const patterns = new PagedList("rules", PAGE_LINES, (slice) => analysis.list("patterns", slice),
        (each) => rules.draw(each));
      const moves = new PagedList("moves", PAGE_CARDS, (slice) => analysis.list("moves", slice),
        (each) => drawMove(review, each));
      const folders = await analysis.list("folders", { folder: 0, from: 0, limit: 1 });
      const [outline, edits, hinted, ...rest] = await Promise.all([
        outlineSections(this.#viewer, analysis, this.#panel),
        section("findings", "Edits to read", totals.findings, "The most pressing come first.", findings),
        section("hints", "Hints", totals.hints, "Simple checks found these. What they miss can matter as much.", hints),
        this.#packages.section(),
        section("patterns", "Rules", totals.patterns,
          "What these fully explain can fold. Each rename and rewrite keeps one example open.", patterns),
        section("moves", "Moved code", totals.moves, "Only the lines that were edited on the way are left to read.",
          moves),
        section("folders", "Where the change lies", folders.total, "Each folder leads to its first file.",
          folderPages(review, analysis, 0, sumOf(totals.lines))),
      ]);
      const warnings = unread ? [...totals.limits, unread] : totals.limits;
      const first = isMechanical(totals.lines) ? [edits, hinted, outline.others] : [hinted, outline.others, edits];
      this.#body.replaceChildren(drawTotals(totals, warnings), ...[outline.broken, ...first, ...rest].flat());
      this.#root.dataset.overview = "ready";
      return patterns;
    } catch (error) {
      const failed = analysis.status.state === "failed";
      this.#body.replaceChildren(
        failed ? failureNote(statusWords(analysis.status), actionButton("Try again", retry)) : retryNote(error, retry),
      );
      this.#root.dataset.overview = "failed";
      return undefined;
    }
  }
}

/**
 * Where a third of the code folds, the edits among it matter most. Elsewhere they are nearly the whole change.
 * @param {AnalysisTotals["lines"]} lines
 */
const isMechanical = ({ patterns, moved, unique }) => 2 * (patterns + moved) >= unique;

/**
 * @param {AnalysisTotals} totals
 * @param {string[]} warnings
 */
function drawTotals({ summary, lines, left, files, files_left, unparsed }, warnings) {
  const whole = sumOf(lines);
  const shares = SHARES.filter(([name]) => lines[name] > 0);
  const legend = shares.map(([name, label]) =>
    element("li", { "data-share": name }, `${label} `, element("b", {}, count(lines[name])))
  );
  const rest = ` left to read, in ${count(files_left)} of ${several(files, "file")}. The change has ${
    several(whole, "line")
  }.`;
  const totals = element("section", { "data-part": "totals" }, element("h2", {}, ...visible(summary)),
    element("p", { "data-left": "" }, element("b", {}, several(left, "line")), rest), drawBar(lines, whole),
    element("ul", { class: "legend" }, ...legend));
  if (unparsed.length > 0) {
    const reasons = unparsed.map((each) => `${several(each.files, "file")} (${each.reason})`);
    totals.append(
      element("p", { class: "about", "data-unparsed": "" },
        `Judged without a syntax tree, so less may fold: ${reasons.join(", ")}.`),
    );
  }
  totals.append(...warnings.map(warningNote));
  return totals;
}
