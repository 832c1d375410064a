// Draws what surrounds the rows of a view that was not prerendered, from the blanks in views/offline.templ.

/** @import { Manifest, View } from "../engine/types.js" */
import { element, failureNote, find, findAll, visible, warningNote } from "../dom/elements.js";
import { count } from "../dom/text.js";
import { isCommitView } from "../engine/commit-views.js";

/** @param {string} id */
export const blank = (id) =>
  document.importNode(/** @type {HTMLTemplateElement} */ (find(document, `template#${id}`)).content, true);

/** @param {string} view */
export const linkTo = (view) => `#?view=${encodeURIComponent(view)}`;

/**
 * Gives links their targets, which a page without scripts could not follow.
 * @param {ParentNode} root
 */
export function enableLinks(root) {
  for (const link of findAll(root, "a[data-href]")) {
    link.setAttribute("href", link.dataset.href ?? "");
    delete link.dataset.href;
  }
}

/**
 * @param {Manifest} manifest
 * @param {View} view
 * @param {Element | null} prose the summary, where it has been rendered
 */
export function drawFrame(manifest, view, prose) {
  const root = find(blank("blank-viewer"), "[data-viewer]");
  enableLinks(root);
  Object.assign(root.dataset, { view: view.name, link: linkTo(view.name) });
  drawMasthead(find(root, ".masthead"), manifest, view);
  if (view.totals.files === 0) {
    for (const part of findAll(root, ".files, .reader, .show-files")) part.remove();
    root.append(drawNoFiles(view));
  }
  if (prose) find(root, ".remarks").append(prose);
  drawMessage(find(root, ".message"), prose ? "" : manifest.summary);
  updateFrame(root, manifest, view);
  return root;
}

/**
 * Draws the parts that change during indexing.
 * @param {HTMLElement} root
 * @param {Manifest} manifest
 * @param {View} view
 * @param {string} [failure] why indexing stopped early
 */
export function updateFrame(root, manifest, view, failure) {
  drawTotals(find(root, ".totals"), view);
  const remarks = find(root, ".remarks");
  const warnings = [...caveats(view), ...(manifest.notes ?? []), ...(view.totals.warnings ?? [])];
  for (const note of findAll(remarks, ".note")) note.remove();
  remarks.prepend(...warnings.map(warningNote));
  if (failure) remarks.prepend(failureNote(...visible(`Only the start of this file could be read: ${failure}`)));
  remarks.hidden = remarks.childElementCount === 0;
}

/**
 * @param {HTMLElement} masthead
 * @param {Manifest} manifest
 * @param {View} view
 */
function drawMasthead(masthead, { title, repository, agent, authors, views }, view) {
  const heading = find(masthead, "h1");
  if (title) {
    heading.title = title;
    heading.replaceChildren(...visible(title));
  }
  const facts = { repository, branch: view.branch, author: agent || authors?.join(", ") };
  for (const [name, text] of Object.entries(facts)) {
    const fact = find(masthead, `[data-fact="${name}"]`);
    if (text) fact.replaceChildren(...visible(text));
    else fact.remove();
  }
  const tabs = find(masthead, ".tabs");
  for (const tab of findAll(tabs, "a")) {
    if (tab.getAttribute("href") === linkTo(view.name)) tab.setAttribute("aria-current", "page");
  }
  if (views?.filter(({ name }) => !isCommitView(name)).length === 1) tabs.remove();
}

/**
 * @param {HTMLElement} message
 * @param {string} text
 */
function drawMessage(message, text) {
  if (!text.trim()) return message.remove();
  const lines = text.trim().split(/\r*\n/);
  find(message, "summary").replaceChildren(...visible(lines[0]));
  find(message, ".summary").replaceChildren(...lines.map((line) => element("p", {}, ...visible(line))));
}

/**
 * @param {HTMLElement} line
 * @param {View} view
 */
function drawTotals(line, { state, totals }) {
  const [commits, files] = findAll(line, ":scope > span");
  line.hidden = state !== "ready" && totals.files === 0;
  commits.hidden = totals.commits === 0;
  commits.textContent = totals.commits > 0 ? plural(totals.commits, "commit") : "";
  files.textContent = plural(totals.files, "file");
  find(line, "ins").textContent = `+${count(totals.additions)}`;
  find(line, "del").textContent = `−${count(totals.deletions)}`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {View} view */
function drawNoFiles({ state, reason }) {
  const states = findAll(blank("words"), "[data-state]");
  const message = find(states.find(({ dataset }) => dataset.state === state) ?? states[states.length - 1], "main");
  if (reason && state !== "ready") find(message, "p").append(...visible(` Reason: ${reason}`));
  return message;
}

/**
 * A caveat that counts comes worded for 1 and for 2.
 * @param {View} view
 */
function caveats({ truncated, preview_only, hidden_files, totals: { omitted } }) {
  const words = blank("words");
  return Object.entries({ truncated, preview_only, hidden_files, omitted }).flatMap(([name, n]) => {
    if (!n) return [];
    const [one, many] = findAll(words, `[data-caveat="${name}"]`).map(({ textContent }) => textContent ?? "");
    return Number(n) === 1 ? one : many.replace("2", count(Number(n)));
  });
}
