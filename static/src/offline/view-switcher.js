/** @import { Engine } from "../engine/engine.js" */
/** @import { Manifest } from "../engine/types.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
import { messageOf } from "../dom/text.js";
import { localizeTimes } from "../dom/times.js";
import { isCommitView } from "../engine/commit-views.js";
import { mountViewer } from "../viewer/mount.js";
import { fragmentQuery } from "../viewer/permalinks.js";
import { drawCommits, readCommits } from "./commits.js";
import { explainStay } from "./drop.js";
import { drawFrame, enableLinks, updateFrame } from "./frame.js";

/** Shows the view that the fragment names, of the review that the engine has open. */
export class ViewSwitcher {
  #engine;
  #firstView;
  /** @type {string | undefined} the view that is shown, or is about to be */
  #shown;
  /** @type {Manifest | undefined} */
  #manifest;
  /** @type {HTMLElement | undefined} */
  #root;
  /** @type {Viewer | undefined} */
  #viewer;
  #mounted = new AbortController();

  /**
   * @param {Engine} engine
   * @param {HTMLElement} [prerendered]
   */
  constructor(engine, prerendered) {
    this.#engine = engine;
    this.#root = prerendered;
    this.#firstView = this.#shown = prerendered?.dataset.view;
    // This listener comes before any viewer's, so one that is taken down here never hears of the new address.
    window.addEventListener("popstate", () => {
      const manifest = this.#manifest;
      if (manifest && this.#wantedIn(manifest) !== this.#shown) this.show(manifest).catch(() => {}); // the viewer says why
    });
  }

  /** Brings the prerendered page to life, unless the address names another place. */
  async adopt() {
    const root = this.#root;
    if (!root) return;
    const manifest = await this.#engine.call("review", {}).catch(() => undefined); // mountViewer then says why
    const query = fragmentQuery();
    const elsewhere = ["path", "file", "offset"].some((name) => query.has(name));
    if (manifest && (elsewhere || this.#wantedIn(manifest) !== this.#shown)) return this.show(manifest);
    this.#manifest = manifest;
    if (manifest) enableLinks(root);
    localizeTimes(root);
    this.#viewer = await mountViewer(root, this.#engine, this.#mounted.signal);
  }

  /** @param {Manifest} manifest */
  async show(manifest) {
    this.#mounted.abort();
    const { signal } = (this.#mounted = new AbortController());
    this.#viewer = undefined;
    this.#shown = this.#wantedIn(manifest);
    const commits = await readCommits(this.#engine, manifest);
    const opened = commits ? await this.#openCommit(manifest) : manifest;
    if (signal.aborted) return;
    const prose = document.querySelector("[data-viewer] .remarks .prose"); // an export holds its summary as Markdown
    this.#root?.remove();
    const root = drawFrame(opened, this.#viewIn(opened), prose);
    if (commits) drawCommits(root, commits, manifest.views?.[0].name ?? "");
    [this.#manifest, this.#root] = [manifest, root];
    root.toggleAttribute("data-indexing", Boolean(manifest.growing));
    document.body.insertBefore(root, document.getElementById("blank-viewer"));
    this.#viewer = await mountViewer(root, this.#engine, signal);
    /** @type {HTMLElement | null} */ (root.querySelector("[data-scroller]"))?.focus();
  }

  /**
   * Returns the manifest with the view of the commit that is to be shown, if one is.
   * @param {Manifest} manifest
   */
  #openCommit(manifest) {
    explainStay("");
    return this.#engine.call("review", { view: this.#shown }).catch((error) => {
      explainStay(`That commit cannot be opened, so this page shows all changes: ${messageOf(error)}`);
      return manifest;
    });
  }

  /**
   * @param {Manifest} manifest
   * @param {string} [failure] why indexing stopped early
   */
  async grow(manifest, failure) {
    const root = this.#root;
    if (!root) return;
    this.#manifest = manifest;
    updateFrame(root, manifest, this.#viewIn(manifest), failure);
    await this.#viewer?.grow(manifest);
    root.toggleAttribute("data-indexing", Boolean(manifest.growing));
  }

  /**
   * Closes the review that is open, to go on with that of another engine.
   * @param {Engine} engine
   */
  turnTo(engine) {
    this.clear();
    if (engine !== this.#engine) this.#engine.close();
    this.#engine = engine;
  }

  clear() {
    this.#mounted.abort();
    this.#mounted = new AbortController();
    this.#root?.remove();
    this.#manifest = this.#root = this.#viewer = undefined;
  }

  /** @param {Manifest} manifest */
  #wantedIn(manifest) {
    const named = fragmentQuery().get("view") ?? "";
    return isCommitView(named) ? named : this.#viewIn(manifest).name;
  }

  /** @param {Manifest} manifest */
  #viewIn({ views }) {
    if (!views?.length) throw new Error("the review has no views");
    const wanted = fragmentQuery().get("view") ?? this.#firstView;
    return views.find(({ name }) => name === wanted) ?? views[0];
  }
}
