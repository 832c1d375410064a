/** @import { Fields } from "../messages.js" */
/** @import { Operation } from "../operations.js" */
import { fromBase64 } from "../base64.js";
import { isCommitView } from "../commit-views.js";
import { ReviewReader } from "./reader.js";

/** The only view of a commit's archive. */
const INNER_VIEW = "contribution";

/** Reads a review, and each of its commits as one more view, from the archive that the review holds of it. */
export class RangeReader {
  #module;
  /** @type {Map<string, Promise<ReviewReader>>} by view: the commit that is shown, and at most one more */
  #commits = new Map();
  #shown = "";

  /** @param {Promise<WebAssembly.Module>} module */
  constructor(module) {
    this.#module = module;
    this.whole = new ReviewReader(module);
  }

  /**
   * @param {Operation} operation
   * @param {Fields & {view?: string}} fields
   * @returns {Promise<string>} JSON
   */
  async answer(operation, fields) {
    const { view = "" } = fields;
    if (operation === "review") return this.#describe(fields.view);
    if (!isCommitView(view)) return this.whole.answer(operation, fields);
    return (await this.#commit(view)).answer(operation, { ...fields, view: INNER_VIEW });
  }

  /**
   * The manifest also has the view of the commit that is shown, and that commit's notes.
   * @param {string} [view] the one that is shown from now on
   */
  async #describe(view = this.#shown) {
    const whole = await this.whole.answer("review", {});
    this.#shown = "";
    if (!isCommitView(view)) return whole;
    const manifest = JSON.parse(whole);
    const inner = JSON.parse(await (await this.#commit(view)).answer("review", {}));
    this.#shown = view;
    manifest.views.push({ ...inner.views[0], name: view, branch: manifest.views[0].branch });
    return JSON.stringify({ ...manifest, notes: inner.notes });
  }

  /** @param {string} view */
  #commit(view) {
    const reader = this.#commits.get(view) ?? this.#open(view);
    for (const name of this.#commits.keys()) if (name !== this.#shown) this.#commits.delete(name);
    this.#commits.set(view, reader);
    return reader;
  }

  /** @param {string} name */
  async #open(name) {
    const bytes = fromBase64(JSON.parse(await this.whole.answer("extension", { name })));
    const reader = new ReviewReader(this.#module);
    await reader.open({ kind: "file", file: new File([bytes], name) });
    return reader;
  }
}
