// The markup of the tree's rows. A file's extends that of fileEntry in views/files.templ.

/** @import { Folder, Row, Tree } from "./tree.js" */
import { element, visible } from "../dom/elements.js";
import { count } from "../dom/text.js";
import { permalink } from "../viewer/permalinks.js";

/** @param {Row} row */
export const entryId = (row) => `entry${row}`;

/**
 * @param {Tree} tree
 * @param {number} index
 * @param {string} link the URL that permalinks extend
 * @param {[position: number, siblings: number]} [match] its place among a filter's matches, which have no folders above them
 */
export function drawFile(tree, index, link, match) {
  const file = tree.file(index);
  const { parent } = file;
  const path = tree.path(index);
  const name = element("span", { class: "name" }, ...visible(file.name));
  if (match) {
    const commit = tree.ancestors(index).find((folder) => !folder.path)?.name;
    name.append(element("small", {}, ...visible([parent.path.slice(0, -1), commit].filter(Boolean).join(" · "))));
  }
  const entry = element("a", {
    class: "entry",
    href: permalink(link, { index, path }, 0),
    title: path,
    tabindex: -1,
    "data-entry": index,
  }, sign(`letter ${file.status}`, file.status), name);
  if (file.fold) entry.append(sign("starts-folded", `starts folded: ${file.fold}`));
  if (tree.viewed.has(index)) entry.append(sign("tick", "viewed"));
  entry.append(drawCounts(file));
  const [position, siblings] = match ?? [file.position, parent.children.length];
  return asItem(entry, index, { level: match ? 1 : parent.shown.level + 1, position, siblings });
}

/** @param {Folder} folder */
export function drawFolder(folder) {
  const entry = element("div", {
    class: `entry ${folder.path ? "folder" : "subject"}`,
    title: folder.path || folder.name,
    "aria-expanded": String(!folder.collapsed),
    "data-folder": folder.id,
  }, element("span", { class: "twisty" }), element("span", { class: "name" }, ...visible(folder.shown.label)));
  if (folder.viewed === folder.files) entry.append(sign("tick", "all viewed"));
  entry.append(drawCounts(folder));
  return asItem(entry, ~folder.id, folder.shown);
}

/**
 * @param {string} kind
 * @param {string} meaning
 */
const sign = (kind, meaning) => element("span", { class: kind, role: "img", "aria-label": meaning, title: meaning });

/** @param {{additions: number, deletions: number}} change */
function drawCounts({ additions, deletions }) {
  const counts = element("span", { class: "counts" });
  if (additions > 0) counts.append(element("ins", {}, `+${count(additions)}`));
  if (deletions > 0) counts.append(element("del", {}, `−${count(deletions)}`));
  return counts;
}

/**
 * @param {HTMLElement} entry
 * @param {Row} row
 * @param {{level: number, position: number, siblings: number}} place
 */
function asItem(entry, row, { level, position, siblings }) {
  Object.assign(entry, {
    id: entryId(row),
    role: "treeitem",
    ariaLevel: level,
    ariaPosInSet: position,
    ariaSetSize: siblings,
  });
  entry.style.setProperty("--level", String(level));
  return entry;
}
