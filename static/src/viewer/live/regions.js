// Brings the regions of a page up to date from a later copy of it, while what is being read holds still.

import { find, findAll, topOf } from "../../dom/elements.js";

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null);

/** @param {Document} fresh */
export function updateRegions(fresh) {
  for (const region of findAll(document, "[data-region]")) {
    const next = fresh.querySelector(`[data-region="${region.dataset.region}"]`);
    if (!next) continue;
    const anchors = anchorsIn(region);
    const known = new Set(findAll(region, "[data-review]"));
    morph(region, next);
    const anchor = anchors.find(({ item }) => item.isConnected);
    if (anchor) region.scrollTop += topOf(anchor.item) - anchor.top;
    const added = findAll(region, "[data-review]").find((card) => !known.has(card));
    if (added && topOf(added) < topOf(region)) pointUp(region, added);
  }
}

/**
 * Offers the way to a new card until it comes into sight.
 * @param {HTMLElement} region
 * @param {HTMLElement} card
 */
function pointUp(region, card) {
  const button = find(document, "[data-above]");
  button.hidden = false;
  button.onclick = () => region.scrollTo({ top: 0 });
  region.onscroll = () => {
    if (topOf(card) >= topOf(region)) button.hidden = true;
  };
}

/**
 * Lists the items to hold still, the best first. At the very top there are none, so that new ones come into sight,
 * unless the reader is pointing at a card or working in one.
 * @param {HTMLElement} region
 */
function anchorsIn(region) {
  const selection = getSelection();
  const busy = region.querySelector(".card:hover, .menu[open]")
    || (selection?.type === "Range" && region.contains(selection.anchorNode));
  if (!region.matches("[data-scrolls]") || (region.scrollTop === 0 && !busy)) return [];
  const edge = topOf(region);
  const items = findAll(region, "[data-key]:not(.toolbar)");
  return items.filter((item) => item.getBoundingClientRect().bottom > edge).map((item) => ({ item, top: topOf(item) }));
}

/**
 * Changes as little as it can, which keeps the focus, the selection and open menus.
 * @param {Node} node
 * @param {Node} next
 */
function morph(node, next) {
  if (node.isEqualNode(next)) return;
  if (!(node instanceof Element && next instanceof Element)) {
    node.nodeValue = next.nodeValue;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (name !== "open" && !next.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  morphChildren(node, next);
}

/**
 * @param {Element} parent
 * @param {Element} next
 */
function morphChildren(parent, next) {
  const spare = [...parent.childNodes];
  const children = [...next.childNodes].map((wanted) => {
    const at = spare.findIndex((old) => old.nodeName === wanted.nodeName && keyOf(old) === keyOf(wanted));
    if (at < 0) return wanted;
    const [old] = spare.splice(at, 1);
    morph(old, wanted);
    return old;
  });
  for (const old of spare) old.remove();
  children.forEach((child, at) => {
    if (parent.childNodes[at] !== child) parent.insertBefore(child, parent.childNodes[at] ?? null);
  });
}
