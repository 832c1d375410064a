// Old rows above the new ones that stand for them. views/overview.templ draws the same without scripts.

/** @import { Run, Sides } from "../engine/types.js" */
/** @import { Review } from "../viewer/review.js" */
import { divWithHTML, element } from "../dom/elements.js";
import { several } from "../dom/text.js";
import { placeLink } from "./parts.js";

/** Of each side, this many rows are compared and drawn. The styles hide those past FIRST_ROWS until they are asked for. */
const MOST_ROWS = 60;
const FIRST_ROWS = 4;

/**
 * Reads both sides, with marks on the words in which they differ.
 * @param {Review} review
 * @param {Sides} sides
 */
export function readExcerpt(review, { before, after }) {
  return review.call("excerpt", { link: review.link, ...fieldsOf("before", before), ...fieldsOf("after", after) });
}

/**
 * @param {string} name
 * @param {Run | null} run
 */
function fieldsOf(name, run) {
  if (!run) return {};
  return {
    [`${name}_file`]: run.file,
    [`${name}_offset`]: run.offset,
    [`${name}_rows`]: Math.min(run.rows, MOST_ROWS),
  };
}

/**
 * @param {number} file
 * @param {string} html from the engine
 */
export const drawRows = (file, html) => divWithHTML(html, { class: "block", "data-file": file });

/**
 * @param {Review} review
 * @param {Sides} sides
 * @param {...(Node | string)} title
 */
export async function drawExcerpt(review, sides, ...title) {
  const { before, after } = sides;
  const place = after ?? before;
  if (!place) throw new Error("the analysis names no rows");
  const links = element("span", {}, placeLink(review, place));
  if (before && before.file !== place.file) links.prepend(placeLink(review, before), " → ");
  const figure = element("figure", { class: "edit" }, element("figcaption", {}, element("b", {}, ...title), links));

  const excerpt = await readExcerpt(review, sides);
  let hidden = 0;
  let unread = 0;
  for (const name of /** @type {const} */ (["before", "after"])) {
    const run = sides[name];
    if (!run) continue;
    const drawn = excerpt[name].end - run.offset;
    figure.append(drawRows(run.file, excerpt[name].html));
    hidden += Math.max(drawn - FIRST_ROWS, 0);
    unread += run.rows - drawn;
  }
  if (hidden + unread === 0) return figure;
  const more = element("details", { class: "more" },
    element("summary", {}, `Show more (${several(hidden + unread, "line")})`));
  if (unread > 0) more.append(placeLink(review, place, `Read ${several(unread, "more line")} in the changes`));
  figure.append(more);
  return figure;
}
