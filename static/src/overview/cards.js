// Draws the items of the Overview's lists, but for the rules.

/** @import { Finding, FolderTotals, Hint, Move } from "../engine/types.js" */
/** @import { Review } from "../viewer/review.js" */
/** @import { Analysis } from "./analysis.js" */
import { element, visible } from "../dom/elements.js";
import { count, several } from "../dom/text.js";
import { drawExcerpt, drawRows, readExcerpt } from "./excerpt.js";
import { disclosure, drawBar, PagedList, placeLink, sumOf } from "./parts.js";

/** An unchanged line makes sense only below what changed its meaning. */
const UNCHANGED_CODES = new Set(["other_block", "reads_otherwise"]);
const LEAD_ROWS = 4;
const PAGE_FOLDERS = 20;

/**
 * @param {Review} review
 * @param {Finding} finding
 */
export async function drawFinding(review, finding) {
  const { after, code, reason } = finding;
  const figure = await drawExcerpt(review, finding, ...visible(reason));
  figure.dataset.finding = code;
  if (after && UNCHANGED_CODES.has(code)) {
    const rows = Math.min(after.offset, LEAD_ROWS);
    const lead = await readExcerpt(review, { before: null, after: { ...after, offset: after.offset - rows, rows } });
    figure.firstElementChild?.after(drawRows(after.file, lead.after.html));
    figure.classList.add("unchanged");
  }
  return [figure];
}

/**
 * @param {Review} review
 * @param {Hint} hint
 */
export function drawHint(review, hint) {
  return [
    element("p", { class: "pairing", "data-hint": hint.rule }, element("span", {}, ...visible(hint.reason)),
      placeLink(review, hint)),
  ];
}

/**
 * @param {Review} review
 * @param {Move} move
 */
export function drawMove(review, { from, to, edited }) {
  const size = element("span", { class: "times" }, several(to.rows, "line"));
  if (edited > 0) size.append(", ", element("b", { class: "differs" }, `${count(edited)} edited`));
  return [
    element("p", { class: "pairing", "data-move": "" },
      element("span", {}, placeLink(review, from), " → ", placeLink(review, to)), size),
  ];
}

/**
 * @param {Review} review
 * @param {Analysis} analysis
 * @param {number} parent a folder's index
 * @param {number} whole the lines that fill a bar
 * @returns {PagedList<FolderTotals>}
 */
export function folderPages(review, analysis, parent, whole) {
  /** @param {FolderTotals} folder */
  function draw({ index, path, files, first_file, folders, lines, left }) {
    const link = placeLink(review, { file: first_file, path: "", offset: null }, `${path}/`);
    const numbers = element("span", {},
      `${several(files, "file")}, ${several(sumOf(lines), "line")}, ${count(left)} left`);
    const row = element("div", { class: "folder-row", "data-folder-row": path }, link, drawBar(lines, whole), numbers);
    if (folders === 0) return [row];
    return [row, disclosure(several(folders, "folder"), () => folderPages(review, analysis, index, whole))];
  }
  return new PagedList("folders", PAGE_FOLDERS, (slice) => analysis.list("folders", { folder: parent, ...slice }),
    draw);
}
