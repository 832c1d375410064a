/** @import { Review } from "../review.js" */
/** @import { Analysis, Edit, Folder, Hint, Move, Pattern } from "./analysis.js" */
/** @import { Ticks } from "./ticks.js" */
import { count, element, messageOf, several, visible } from "../dom.js";
import { actionButton, disclosure, drawBar, failureNote, Pages, placeLink, sumOf, timesOf } from "./parts.js";

const EXAMPLE_ROWS = 500;
const EDIT_ROWS = 12;

/** Draws the items of the Overview's lists. */
export class Cards {
  #review;
  #analysis;
  #ticks;

  /**
   * @param {Review} review
   * @param {Analysis} analysis
   * @param {Ticks} ticks
   */
  constructor(review, analysis, ticks) {
    this.#review = review;
    this.#analysis = analysis;
    this.#ticks = ticks;
  }

  /** @param {Hint} hint */
  hint(hint) {
    return [element("p", { class: "pairing", "data-hint": hint.rule }, element("span", {}, ...visible(hint.reason)), placeLink(this.#review, hint))];
  }

  /** @param {Move} move */
  move({ from, to, edited }) {
    const outcome = edited > 0 ? element("b", { class: "differs" }, `${several(edited, "line")} edited`) : element("span", {}, "unchanged");
    const ends = element("span", {}, `${several(to.rows, "line")} from `, placeLink(this.#review, from), " to ", placeLink(this.#review, to));
    return [element("p", { class: "pairing", "data-move": "" }, ends, outcome)];
  }

  /**
   * @param {Edit} edit
   * @param {number} limit the rows to show at first
   */
  async edit(edit, limit = EDIT_ROWS, lead = "") {
    const block = element("div", { class: "block" });
    const rest = element("p", { class: "note" });
    const end = edit.offset + edit.rows;
    let at = edit.offset;
    /** @param {number} rows */
    const read = async (rows) => {
      for (const stop = Math.min(end, at + rows); at < stop; ) {
        /** @type {{html: string, end: number}} */
        const page = await this.#review.call("rows", { file: edit.file, offset: at, limit: stop - at, link: this.#review.link });
        if (page.end <= at) throw new Error("the analysis names rows that the patch lacks");
        block.insertAdjacentHTML("beforeend", page.html);
        at = page.end;
      }
      rest.hidden = at >= end;
      rest.replaceChildren(`This edit has ${several(end - at, "more row")}.`, actionButton("Show more", more));
    };
    const more = () => {
      rest.replaceChildren("Reading…");
      read(EXAMPLE_ROWS).catch((error) => rest.replaceChildren(failureNote(error, more)));
    };
    await read(limit);
    return [element("figure", { class: "edit", "data-file": edit.file }, element("figcaption", {}, lead, placeLink(this.#review, edit)), block, rest)];
  }

  /** @param {Pattern} pattern */
  async pattern(pattern) {
    const { index, label, kind, example } = pattern;
    const title = element("h3", {}, element("code", {}, ...visible(label)));
    const header = element("header", {}, title, element("span", { class: "times" }, timesOf(pattern)));
    const card = element("article", { class: "pattern", "data-pattern": index, tabindex: -1 }, header);
    header.append(this.#tick(pattern, header));
    if (kind === "significant_whitespace") card.append(element("p", { class: "note warning" }, "This white space can change what the code means, so these edits are never folded."));
    const places = () => new Pages("places", 50, (from, limit) => this.#analysis.places(index, from, limit), (edit) => [placeLink(this.#review, edit)]);
    const near = element("div", { class: "near-edits" });
    card.append(...(await this.edit(example, EXAMPLE_ROWS, "For example, ")), near, disclosure(`All ${several(pattern.count, "place")}`, places));
    if (pattern.near > 0) await this.#fillNear(near, pattern);
    return [card];
  }

  /**
   * @param {number} index
   * @param {number} whole the lines that fill a bar
   */
  folders(index, whole) {
    return new Pages("folders", 20, (from, limit) => this.#analysis.folders(index, from, limit), (folder) => this.#folder(folder, whole));
  }

  /**
   * @param {Folder} folder
   * @param {number} whole
   * @returns {Node[]}
   */
  #folder({ index, path, files, first_file, folders, lines, left }, whole) {
    const link = placeLink(this.#review, { file: first_file, path: "", offset: null }, `${path}/`);
    const numbers = element("span", {}, `${several(files, "file")}, ${several(sumOf(lines), "line")}, ${count(left)} left`);
    const row = element("div", { class: "folder-row", "data-folder-row": path }, link, drawBar(lines, whole), numbers);
    return folders > 0 ? [row, disclosure(several(folders, "folder"), () => this.folders(index, whole))] : [row];
  }

  /**
   * @param {Pattern} pattern
   * @param {HTMLElement} header
   */
  #tick(pattern, header) {
    const box = /** @type {HTMLInputElement} */ (element("input", { type: "checkbox", "aria-label": `Viewed: ${pattern.label}`, "data-tick": "" }));
    const failure = element("p", { class: "note failure", role: "alert" });
    box.checked = this.#ticks.has(pattern.index);
    box.addEventListener("change", () => {
      failure.remove();
      this.#ticks.set(pattern, box.checked).catch((error) => {
        box.checked = this.#ticks.has(pattern.index);
        failure.textContent = `The tick was not saved: ${messageOf(error)}.`;
        header.after(failure);
      });
    });
    return element("label", { class: "tick-all" }, box, "Viewed");
  }

  /**
   * @param {HTMLElement} holder
   * @param {Pattern} pattern
   */
  async #fillNear(holder, { index, near }) {
    const pages = new Pages("edits that differ", 3, (from, limit) => this.#analysis.near(index, from, limit), (edit) => this.edit(edit));
    holder.append(element("h4", { class: "differs" }, near === 1 ? "This one differs" : `These ${count(near)} differ`), pages.root);
    await pages.show();
  }
}
