/** @import { Engine } from "../engine/engine.js" */
/** @import { Progress } from "../engine/types.js" */
import { find, visible } from "../dom/elements.js";
import { messageOf } from "../dom/text.js";
import { ViewSwitcher } from "./view-switcher.js";

/** The offline viewer's way in: opens each file that is picked or dropped, instead of the one before. */
export class Picker {
  #root;
  #engine;
  #stage;
  #meter = find(document, "[data-progress]");
  #opening = new AbortController();

  /**
   * @param {HTMLElement} root
   * @param {Promise<Engine>} engine
   */
  constructor(root, engine) {
    this.#root = root;
    this.#engine = engine;
    this.#stage = engine.then((started) => new ViewSwitcher(started));
    this.#stage.catch(() => {}); // whoever starts the engine reports it
    const input = /** @type {HTMLInputElement} */ (find(document, "input[type=file]"));
    const takeInput = () => {
      const file = input.files?.[0];
      if (file) void this.#open(file);
      input.value = ""; // so that the same file can be picked again
    };
    input.addEventListener("change", takeInput);
    takeInput();
    document.addEventListener("click",
      ({ target }) => target instanceof Element && target.closest("[data-pick]") && input.click());
    onDrop((file) => void this.#open(file));
  }

  /** @param {string} message */
  refuse(message) {
    const refusal = find(this.#root, "[data-refusal]");
    refusal.replaceChildren(...visible(message));
    refusal.hidden = this.#root.hidden = false;
  }

  /** @param {File} file */
  async #open(file) {
    this.#opening.abort();
    const { signal } = (this.#opening = new AbortController());
    find(this.#root, "[data-refusal]").hidden = true;
    let stage;
    try {
      stage = await this.#stage;
      signal.throwIfAborted();
      stage.clear();
      this.#root.hidden = false;
      if (location.hash) history.replaceState(null, "", "#"); // a place in another review
      await this.#read(file, await this.#engine, stage, signal);
    } catch (error) {
      if (signal.aborted) return;
      stage?.clear();
      this.refuse(`${file.name} cannot be opened: ${messageOf(error)}`);
    }
    if (!signal.aborted) this.#meter.hidden = true;
  }

  /**
   * Shows a file as soon as it has rows, and follows its indexing to the end.
   * @param {File} file
   * @param {Engine} engine
   * @param {ViewSwitcher} stage
   * @param {AbortSignal} signal
   */
  async #read(file, engine, stage, signal) {
    await engine.open({ kind: "file", file });
    /** @type {Progress} */
    let progress = { fraction: 0, done: false };
    for (let shown = false;; progress = await engine.call("progress", {})) {
      signal.throwIfAborted();
      const manifest = await engine.call("review", {}).catch((error) => Promise.reject(progress.failure ?? error));
      while (!manifest.growing && !progress.done) progress = await engine.call("progress", {}); // says whether it ended well
      signal.throwIfAborted();
      if (progress.done) manifest.growing = false;
      else this.#report(progress);
      const { files = 0, rows = 0 } = manifest.views?.[0]?.totals ?? {};
      if (progress.failure && files === 0) throw new Error(progress.failure);
      if (!shown && (rows > 0 || progress.done)) {
        shown = this.#root.hidden = true;
        await stage.show(manifest);
        signal.throwIfAborted();
        if (progress.failure) await stage.grow(manifest, progress.failure);
      } else if (shown) await stage.grow(manifest, progress.failure);
      if (progress.done) return;
    }
  }

  /** @param {Progress} progress */
  #report({ fraction }) {
    find(this.#meter, "progress").setAttribute("value", String(fraction));
    find(this.#meter, "span").textContent = `${Math.floor(fraction * 100)}%`;
    this.#meter.hidden = false;
  }
}

/**
 * Makes the whole page a drop target.
 * @param {(file: File) => void} open
 */
function onDrop(open) {
  const { classList } = document.body;
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dragging");
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    classList.remove("dragging");
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    open(file);
  });
}
