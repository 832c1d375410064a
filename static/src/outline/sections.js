// What the Overview has of the outline. views/outline.templ draws the same without scripts.

/** @import { Analysis } from "../overview/analysis.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { OutlinePanel } from "./panel.js" */
/** @import { ChangedSymbol, Group, Outline } from "./types.js" */
import { actionButton, element, visible } from "../dom/elements.js";
import { count, several } from "../dom/text.js";
import { PagedList, placeLink, section, slicesOf } from "../overview/parts.js";
import { drawHeads, drawUses, readOutline, titleOf } from "./symbols.js";

const PAGE_ITEMS = 5;
const SHOWN_USES = 3;
const SHOWN_FILES = 8;

const CONCERNS = [
  ["stale_uses", "Uses that seem to be broken", "Matched by name, so some may belong to something else."],
  ["untouched_uses", "Uses that were not touched", "Their arguments still fit, or the name may mean something else."],
  [
    "untested",
    "New code that no test mentions",
    "The largest come first. A test may still reach them through other code.",
  ],
];

/**
 * @param {Viewer} viewer
 * @param {Analysis} analysis
 * @param {OutlinePanel} panel
 */
export async function outlineSections(viewer, analysis, panel) {
  const outline = await readOutline(analysis);
  if (!outline) return { broken: [], others: [] };
  const first = outline.first.map((index) => outline.symbols[index]);
  const [broken, ...others] = await Promise.all(CONCERNS.map(([name, title, about]) => {
    const symbols = first.filter(({ attention }) => attention === name);
    const pages = new PagedList(title.toLowerCase(), PAGE_ITEMS, slicesOf(symbols),
      (each) => drawConcern(viewer, each));
    return section(name, title, symbols.length, about, pages);
  }));
  return { broken, others: [...others.flat(), ...(await orderSection(viewer, outline, panel))] };
}

/**
 * @param {Viewer} viewer
 * @param {ChangedSymbol} symbol
 */
function drawConcern({ review }, symbol) {
  const { attention, reason, lines, kind, uses, change } = symbol;
  const why = attention === "untested" ? `${kind}, ${several(lines, "line")}` : reason;
  const what = element("span", {}, element("code", {}, ...visible(titleOf(symbol))), " ",
    element("span", { class: "about" }, ...visible(why)));
  const line = element("p", { class: "pairing", "data-concern": attention }, what, placeLink(review, symbol));
  const untouched = uses.filter((use) => (attention === "stale_uses" ? use.stale : use.untouched));
  const heads = change === "signature" ? drawHeads(symbol) : [];
  if (untouched.length === 0) return [line];
  if (attention === "stale_uses" && untouched.length <= SHOWN_USES) {
    return [line, ...heads, drawUses(review, untouched)];
  }
  const shown = attention === "stale_uses" ? SHOWN_USES : 0;
  const rest = untouched.slice(shown);
  const label = shown > 0 ? `Show ${count(rest.length)} more` : `Show ${several(rest.length, "use")}`;
  return [
    line,
    ...heads,
    drawUses(review, untouched.slice(0, shown)),
    element("details", {}, element("summary", {}, label), drawUses(review, rest)),
  ];
}

/**
 * @param {Viewer} viewer
 * @param {Outline} outline
 * @param {OutlinePanel} panel
 */
async function orderSection(viewer, { order, symbols }, panel) {
  const files = order.flatMap((group) => group.files);
  if (symbols.length === 0 || files.length < 2) return [];
  /** @param {Group} group */
  function draw({ title, files }) {
    const links = files.slice(0, SHOWN_FILES).flatMap((
      { file, path },
      i,
    ) => [
      i > 0 ? ", " : "",
      placeLink(viewer.review, { file, path, offset: null }, path.slice(path.lastIndexOf("/") + 1)),
    ]);
    const more = files.length > SHOWN_FILES ? ` and ${count(files.length - SHOWN_FILES)} more` : "";
    return [
      element("p", { class: "pairing" },
        element("span", {}, element("b", {}, ...visible(title)), ": ", ...links, more)),
    ];
  }
  const pages = new PagedList("groups of files", PAGE_ITEMS, slicesOf(order), draw);
  const start = actionButton("Read in this order", () => {
    void panel.choose("order");
    void viewer.goTo({ file: files[0].file, offset: 0 }, { visit: true });
  });
  start.dataset.readInOrder = "";
  pages.root.append(start);
  const about = "Definitions come before their uses, tests after their subjects, and generated files last.";
  return section("order", "An order to read in", files.length, about, pages);
}
