/** @import { ListedFile } from "../engine/types.js" */

/** @typedef {number} Row A file's position, or for a folder the complement (~) of its id. */

const MAX_DEPTH = 40; // deeper folders stay part of the file's name
const NAMES_PER_TEXT = 256;

/** A folder, or a commit of a series. Its numbers are of all files below it. */
export class Folder {
  /** @type {Row[]} */
  children = [];
  /** @type {Map<string, Folder> | undefined} */
  folders;
  files = 0;
  viewed = 0;
  additions = 0;
  deletions = 0;
  collapsed = false;
  /** How it is shown, as of the last call of rows(). A chain of single folders shows as its last one. */
  shown = { label: "", level: 0, position: 0, siblings: 0 };

  /**
   * @param {number} id
   * @param {Folder | undefined} parent
   * @param {string} name
   * @param {string} path ends in a slash; empty for the root and for a commit
   */
  constructor(id, parent, name, path) {
    this.id = id;
    this.parent = parent;
    this.name = name;
    this.path = path;
  }
}

/** Many short strings, joined so that each costs little more than its characters. */
class Names {
  /** @type {string[]} */
  #texts = [];
  /** @type {string[]} */
  #open = [];
  /** @type {number[]} */
  #ends = [];

  /** @param {string} name */
  push(name) {
    this.#ends.push((this.#open.length > 0 ? this.#ends[this.#ends.length - 1] : 0) + name.length);
    if (this.#open.push(name) === NAMES_PER_TEXT) this.#texts.push(this.#open.splice(0).join(""));
  }

  /** @param {number} index */
  at(index) {
    const within = index % NAMES_PER_TEXT;
    const text = this.#texts[(index - within) / NAMES_PER_TEXT];
    return text?.slice(within > 0 ? this.#ends[index - 1] : 0, this.#ends[index]) ?? this.#open[within];
  }
}

/** The files of a view by folder, in the order of the review. Files are columns of values, not objects. */
export class Tree {
  folders = [new Folder(0, undefined, "", "")];
  /** @type {Set<number>} */
  viewed = new Set();
  #top = this.folders[0];
  #names = new Names();
  /** @type {Folder[]} */
  #parents = [];
  /** @type {number[]} */
  #positions = [];
  /** @type {number[]} */
  #additions = [];
  /** @type {number[]} */
  #deletions = [];
  /** @type {{status: string, fold: string}[]} */
  #kinds = [];
  /** @type {Map<string, {status: string, fold: string}>} */
  #knownKinds = new Map();

  get length() {
    return this.#parents.length;
  }

  /**
   * Adds the next file, or revises one whose counts were still rising.
   * @param {number} index
   * @param {ListedFile} listed
   */
  set(index, [path, status, additions, deletions, fold, subject]) {
    if (index === this.length) this.#add(path, subject);
    for (const folder of this.ancestors(index)) {
      folder.additions += additions - (this.#additions[index] ?? 0);
      folder.deletions += deletions - (this.#deletions[index] ?? 0);
    }
    this.#additions[index] = additions;
    this.#deletions[index] = deletions;
    const key = `${status} ${fold}`;
    const kind = this.#knownKinds.get(key) ?? { status, fold };
    this.#knownKinds.set(key, kind);
    this.#kinds[index] = kind;
  }

  /**
   * @param {number} index of a file that may not have been added yet
   * @param {boolean} viewed
   */
  setViewed(index, viewed) {
    if (viewed === this.viewed.has(index)) return;
    if (viewed) this.viewed.add(index);
    else this.viewed.delete(index);
    for (const folder of this.ancestors(index)) folder.viewed += viewed ? 1 : -1;
  }

  /** @param {number} index */
  path(index) {
    return this.#parents[index].path + this.#names.at(index);
  }

  /** @param {number} index */
  file(index) {
    return {
      ...this.#kinds[index],
      name: this.#names.at(index),
      parent: this.#parents[index],
      position: this.#positions[index],
      additions: this.#additions[index],
      deletions: this.#deletions[index],
    };
  }

  /**
   * The folders around a row, nearest first.
   * @param {Row} row
   */
  ancestors(row) {
    const found = [];
    for (let folder = row < 0 ? this.folders[~row].parent : this.#parents[row]; folder; folder = folder.parent) {
      found.push(folder);
    }
    return found;
  }

  /** The rows that no collapsed folder hides, from top to bottom. */
  rows() {
    const rows = new Int32Array(this.length + this.folders.length);
    let length = 0;
    const list = (/** @type {Folder} */ { children, shown: { level } }) => {
      for (let i = 0; i < children.length; i++) {
        if (children[i] >= 0) {
          rows[length++] = children[i];
          continue;
        }
        const [folder, label] = this.#chain(this.folders[~children[i]]);
        folder.shown = { label, level: level + 1, position: i + 1, siblings: children.length };
        rows[length++] = ~folder.id;
        if (!folder.collapsed) list(folder);
      }
    };
    list(this.folders[0]);
    return rows.subarray(0, length);
  }

  /**
   * @param {Folder} folder
   * @returns {[Folder, string]} the last of the single folders that start here, and their joined names
   */
  #chain(folder) {
    let label = folder.name;
    while (folder.path && folder.children.length === 1 && folder.children[0] < 0) {
      folder = this.folders[~folder.children[0]];
      label += `/${folder.name}`;
    }
    return [folder, label];
  }

  /**
   * @param {string} path
   * @param {string | undefined} subject
   */
  #add(path, subject) {
    if (subject !== undefined) this.#top = this.#addFolder(this.folders[0], subject || "(no subject)", "");
    let parent = this.#top;
    for (let depth = 0; depth < MAX_DEPTH; depth++) {
      const slash = path.indexOf("/", parent.path.length + 1);
      if (slash < 0 || slash === path.length - 1) break;
      const name = path.slice(parent.path.length, slash);
      const folder = parent.folders?.get(name) ?? this.#addFolder(parent, name, path.slice(0, slash + 1));
      (parent.folders ??= new Map()).set(name, folder);
      parent = folder;
    }
    const index = this.length;
    this.#names.push(path.slice(parent.path.length));
    this.#positions.push(parent.children.push(index));
    this.#parents.push(parent);
    for (const folder of this.ancestors(index)) {
      folder.files++;
      if (this.viewed.has(index)) folder.viewed++;
    }
  }

  /**
   * @param {Folder} parent
   * @param {string} name
   * @param {string} path
   */
  #addFolder(parent, name, path) {
    const folder = new Folder(this.folders.length, parent, name, path);
    this.folders.push(folder);
    parent.children.push(~folder.id);
    return folder;
  }
}
