/** @import { Edit, Pattern, Use } from "../engine/types.js" */
/** @import { Review } from "../viewer/review.js" */
/** @import { Analysis } from "./analysis.js" */
/** @import { ViewedRules } from "./viewed-rules.js" */
import { element, failureNote, visible } from "../dom/elements.js";
import { count, messageOf, several } from "../dom/text.js";
import { drawExcerpt } from "./excerpt.js";
import { disclosure, labelOf, nameOf, PagedList, placesOf, retryNote, RULE_KINDS, slicesOf } from "./parts.js";

const PAGE_NEAR = 3;
const PAGE_PLACES = 10;

/** Draws each rule as one line, which opens to its example, the edits that nearly match it and its places. */
export class RuleCards {
  #review;
  #analysis;
  #viewedRules;

  /**
   * @param {Review} review
   * @param {Analysis} analysis
   * @param {ViewedRules} viewedRules
   */
  constructor(review, analysis, viewedRules) {
    this.#review = review;
    this.#analysis = analysis;
    this.#viewedRules = viewedRules;
  }

  /** @param {Pattern} pattern */
  draw(pattern) {
    const times = element("span", { class: "times" }, placesOf(pattern));
    if (pattern.near > 0) times.append(", ", element("b", { class: "differs" }, several(pattern.near, "exception")));
    const summary = element("summary", {}, element("b", {}, RULE_KINDS[pattern.rule]),
      element("code", {}, ...visible(labelOf(pattern))), times);
    const body = element("div", { class: "rule-body" });
    const details = element("details", {}, summary, body);
    details.addEventListener("toggle", () => void this.#fill(body, pattern), { once: true });
    const card = element("article", { class: "pattern", "data-pattern": pattern.index, tabindex: -1 }, details);
    card.prepend(this.#tick(pattern, card));
    return [card];
  }

  /**
   * @param {HTMLElement} body
   * @param {Pattern} pattern
   */
  async #fill(body, pattern) {
    body.replaceChildren("Reading…");
    try {
      const example = drawExcerpt(this.#review, pattern.shown, "For example");
      const parts = await Promise.all([example, this.#near(pattern), this.#places(pattern)]);
      body.replaceChildren(...parts.flat());
    } catch (error) {
      body.replaceChildren(retryNote(error, () => void this.#fill(body, pattern)));
    }
  }

  /** @param {Pattern} pattern */
  async #near({ index, near }) {
    if (near === 0) return [];
    const pages = new PagedList("exceptions", PAGE_NEAR,
      (slice) => this.#analysis.list("near", { pattern: index, ...slice }), (edit) => this.#departure(edit, index));
    await pages.show();
    const title = element("h3", { class: "differs" },
      near === 1 ? "This edit nearly matches" : `These ${count(near)} edits nearly match`);
    return [element("div", { class: "near-edits" }, title, pages.root)];
  }

  /**
   * Draws the lines of an edit that depart from a rule.
   * @param {Edit} edit
   * @param {number} index
   */
  async #departure(edit, index) {
    const { open } = await this.#analysis.call("marks", {
      file: edit.file,
      offset: edit.offset,
      end: edit.offset + edit.rows,
    });
    const sides = open.find(({ code, pattern }) => code === "departs" && pattern === index);
    return [await drawExcerpt(this.#review, sides ?? { before: null, after: edit })];
  }

  /** @param {Pattern} pattern */
  async #places(pattern) {
    const uses = await this.#analysis.uses(pattern.index);
    const groups = [...Map.groupBy(uses, ({ beside }) => beside).values()];
    const pages = groups.length === 1
      ? this.#usePages(uses)
      : new PagedList("groups of places", PAGE_PLACES, slicesOf(groups), (group) => this.#group(group));
    await pages.show();
    const listed = uses.length < pattern.uses
      ? `The first ${count(uses.length)} of ${count(pattern.uses)} places`
      : several(uses.length, "place");
    const title = groups.length > 1
      ? `${listed}, in ${count(groups.length)} groups by what stands beside the change`
      : listed;
    return element("div", { class: "places" }, element("h3", {}, title), pages.root);
  }

  /** @param {Use[]} group */
  async #group([first, ...others]) {
    const figure = await this.#use(first);
    if (others.length === 0) return [figure];
    return [figure, disclosure(`${count(others.length)} more like this`, () => this.#usePages(others))];
  }

  /** @param {Use[]} uses */
  #usePages(uses) {
    return new PagedList("places", PAGE_PLACES, slicesOf(uses), async (use) => [await this.#use(use)]);
  }

  /** @param {Use} use */
  #use(use) {
    const title = use.beside ? ["Beside ", element("code", {}, ...visible(use.beside))] : [];
    return drawExcerpt(this.#review, use, ...title);
  }

  /**
   * @param {Pattern} pattern
   * @param {HTMLElement} card
   */
  #tick(pattern, card) {
    const box = element("input", { type: "checkbox", "aria-label": `Viewed: ${nameOf(pattern)}`, "data-tick": "" });
    const failure = failureNote();
    box.checked = this.#viewedRules.has(pattern.index);
    box.addEventListener("change", () => {
      failure.remove();
      this.#viewedRules.set(pattern, box.checked).catch((error) => {
        box.checked = this.#viewedRules.has(pattern.index);
        failure.textContent = `The tick was not saved: ${messageOf(error)}.`;
        card.before(failure);
      });
    });
    return element("label", { class: "tick-all" }, box, "Viewed");
  }
}
