// Draws a changed symbol and its uses, for the panel and the Overview.

/** @import { Analysis } from "../overview/analysis.js" */
/** @import { Review } from "../viewer/review.js" */
/** @import { ChangedSymbol, Outline, Use } from "./types.js" */
import { element, visible } from "../dom/elements.js";
import { count, several } from "../dom/text.js";
import { placeLink } from "../overview/parts.js";

/** @param {Analysis} analysis */
export const readOutline = (analysis) => /** @type {Promise<Outline | undefined>} */ (analysis.explanation("outline"));

/** @param {ChangedSymbol} symbol */
export const titleOf = ({ parent, name }) => (parent ? `${parent}.${name}` : name);

/**
 * The old head beside the new one, if they differ, with what lies between their common start and end marked.
 * @param {ChangedSymbol} symbol
 */
export function drawHeads({ before, after }) {
  if (!before || !after || before === after) return [];
  const [was, is] = [before, after].map((head) => head.split(/([\p{L}\p{N}_$]+)/u).filter(Boolean));
  const shortest = Math.min(was.length, is.length);
  let [start, end] = [0, 0];
  while (start < shortest && was[start] === is[start]) start++;
  while (start + end < shortest && was.at(-1 - end) === is.at(-1 - end)) end++;
  /** @type {(tag: "del" | "ins", words: string[]) => HTMLElement} */
  const draw = (tag, words) => {
    const part = (/** @type {number} */ from, /** @type {number} */ to) => visible(words.slice(from, to).join(""));
    const last = words.length - end;
    return element(tag, {}, ...part(0, start), element("b", {}, ...part(start, last)), ...part(last, words.length));
  };
  return [element("div", { class: "heads" }, draw("del", was), draw("ins", is))];
}

/**
 * @param {Review} review
 * @param {Use[]} uses
 */
export function drawUses(review, uses) {
  return element("ul", { class: "uses" }, ...uses.map((use) => drawUse(review, use)));
}

/**
 * @param {Review} review
 * @param {Use} use
 */
function drawUse(review, { path, line, text, row, changed, untouched }) {
  const place = row ? placeLink(review, { path, line, ...row }) : element("span", {}, ...visible(`${path}:${line}`));
  const state = changed ? "changed" : row ? "not touched" : "file not changed";
  return element("li", untouched ? { "data-untouched": "" } : {}, place, " ", element("small", {}, state),
    element("code", {}, ...visible(text)));
}

/**
 * Its definition and all its uses.
 * @param {Review} review
 * @param {ChangedSymbol} symbol
 */
export function drawCard(review, symbol) {
  const { uses, use_count, searched, change, kind } = symbol;
  const about = (/** @type {string} */ text) => element("p", { class: "about" }, ...visible(text));
  const listed = uses.length < use_count ? `${count(uses.length)} of ` : "";
  const heads = drawHeads(symbol);
  const head = element("code", {}, ...visible(symbol.after || symbol.before));
  return element("div", { class: "symbol-card", "data-uses": "" },
    about([kind, change === "signature" ? "new signature" : change, symbol.origin].filter(Boolean).join(", ")),
    placeLink(review, symbol), ...(heads.length === 0 ? [head] : change === "signature" ? [] : heads),
    ...(symbol.reason ? [element("p", { class: "differs" }, ...visible(`${symbol.reason}.`))] : []),
    about(`${listed}${several(use_count, "use")}, matched by name${searched ? "" : " in the changed files alone"}.`),
    drawUses(review, uses));
}
