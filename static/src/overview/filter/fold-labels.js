// Says what a fold holds, and why it need not be read.

/** @import { FoldedRun, Pattern, Remaining } from "../../engine/types.js" */
import { several } from "../../dom/text.js";

/** Each follows a count of lines. */
const PHRASES = {
  formatting: "of formatting",
  imports: "of reordered imports",
  rules: "explained by rules",
  moved: "moved",
  generated: "generated",
};
const NAMES = {
  formatting: "formatting",
  imports: "import order",
  rules: "rules",
  moved: "moved code",
  generated: "generated code",
};

/**
 * @typedef {keyof typeof PHRASES} Cause
 * @typedef {Partial<Record<Cause, number>>} LinesByCause
 */

const CAUSES = /** @type {Cause[]} */ (Object.keys(PHRASES));

/**
 * @param {FoldedRun} fold
 * @param {Pattern[]} patterns
 * @returns {Cause}
 */
export function causeOf(fold, patterns) {
  if (fold.reason !== "pattern") return fold.reason;
  if (fold.patterns.length !== 1) return "rules";
  return causeOfPattern(patterns.find(({ index }) => index === fold.patterns[0]));
}

/** @param {Pattern | undefined} pattern */
function causeOfPattern(pattern) {
  return pattern?.rule === "formatting" || pattern?.rule === "imports" ? pattern.rule : "rules";
}

/** @param {Cause[]} causes */
const namesOf = (causes) => CAUSES.filter((cause) => causes.includes(cause)).map((cause) => NAMES[cause]);

/** @param {LinesByCause} lines */
export function wordsForStretch(lines) {
  const parts = CAUSES.flatMap((cause) => (lines[cause] ? `${several(lines[cause], "line")} ${PHRASES[cause]}` : []));
  return `Folded: ${parts.join(", ") || "a note on a line's end"}.`;
}

/**
 * @param {number} rows side by side
 * @param {Cause[]} causes those of their whole edit
 */
export function wordsForRows(rows, causes) {
  return `Folded: ${several(rows, "row")} of this edit (${namesOf(causes).join(", ")}).`;
}

/**
 * @param {Remaining[]} files
 * @param {Pattern[]} patterns the first ones, by index
 * @param {string} paths
 */
export function wordsForFiles(files, patterns, paths) {
  const lines = files.reduce((sum, [, , folded]) => sum + folded, 0);
  const indexes = new Set(files.flatMap(([, , , own]) => own ?? []));
  const names = namesOf([...indexes].map((index) => causeOfPattern(patterns[index])));
  // A file that folds whole lists no patterns if something else explains part of it.
  if (files.some(([, , , own]) => !own)) names.push("moved or generated code");
  return `Folded: ${several(lines, "line")} in ${several(files.length, "file")} with nothing left to read (${
    names.join(", ")
  }), ${paths}.`;
}
