/** @import { Engine } from "../engine/engine.js" */
/** @import { Progress } from "../engine/types.js" */
import { find, visible } from "../dom/elements.js";
import { messageOf } from "../dom/text.js";
import { explainStay, onDrop } from "./drop.js";
import { ViewSwitcher } from "./view-switcher.js";

/**
 * The offline viewer's way in: opens each file that is picked or dropped. Each gets an engine of its own, so the review
 * that is open stays until the next one has rows to show.
 */
export class Picker {
  #root;
  #startEngine;
  /** @type {Promise<Engine> | undefined} one that was started ahead */
  #spare;
  /** @type {ViewSwitcher | undefined} */
  #stage;
  #meter = find(document, "[data-progress]");
  /** Stops the file that is not shown yet. */
  #opening = new AbortController();
  /** Stops the indexing of the one that is. */
  #showing = new AbortController();

  /**
   * @param {HTMLElement} root
   * @param {Promise<Engine>} first
   * @param {() => Promise<Engine>} startEngine
   */
  constructor(root, first, startEngine) {
    this.#root = root;
    this.#spare = first;
    this.#startEngine = startEngine;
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
    if (this.#opening !== this.#showing) this.#opening.abort();
    const opening = (this.#opening = new AbortController());
    const starting = this.#spare ?? this.#startEngine();
    this.#spare = undefined;
    find(this.#root, "[data-refusal]").hidden = true;
    explainStay("");
    try {
      await this.#read(file, await starting, opening);
    } catch (error) {
      if (!opening.signal.aborted) this.#fail(opening, `${file.name} cannot be opened: ${messageOf(error)}`);
    }
    if (this.#showing !== opening) starting.then((engine) => engine.close(), () => {});
    if (!opening.signal.aborted) this.#meter.hidden = true;
  }

  /**
   * Shows a file as soon as it has rows, and follows its indexing to the end.
   * @param {File} file
   * @param {Engine} engine
   * @param {AbortController} opening
   */
  async #read(file, engine, opening) {
    const { signal } = opening;
    await engine.open({ kind: "file", file });
    /** @type {Progress} */
    let progress = { fraction: 0, done: false };
    for (let stage;; progress = await engine.call("progress", {})) {
      signal.throwIfAborted();
      const manifest = await engine.call("review", {}).catch((error) => Promise.reject(progress.failure ?? error));
      while (!manifest.growing && !progress.done) progress = await engine.call("progress", {}); // says whether it ended well
      signal.throwIfAborted();
      if (progress.done) manifest.growing = false;
      else this.#report(progress);
      const { files = 0, rows = 0 } = manifest.views?.[0]?.totals ?? {};
      if (progress.failure && files === 0) throw new Error(progress.failure);
      if (!stage && (rows > 0 || progress.done)) {
        if (!mayLeaveFor(file)) return;
        stage = this.#turnTo(engine, opening);
        await stage.show(manifest);
        signal.throwIfAborted();
        if (progress.failure) await stage.grow(manifest, progress.failure);
      } else if (stage) await stage.grow(manifest, progress.failure);
      if (progress.done) return;
    }
  }

  /**
   * @param {Engine} engine
   * @param {AbortController} opening
   */
  #turnTo(engine, opening) {
    this.#showing.abort();
    this.#showing = opening;
    this.#stage ??= new ViewSwitcher(engine);
    this.#stage.turnTo(engine);
    this.#root.hidden = true;
    if (location.hash) history.replaceState(null, "", "#"); // a place in another review
    return this.#stage;
  }

  /**
   * @param {AbortController} opening
   * @param {string} message
   */
  #fail(opening, message) {
    const anotherIsOpen = this.#root.hidden && this.#showing !== opening;
    if (anotherIsOpen) return explainStay(message);
    this.#stage?.clear();
    this.refuse(message);
  }

  /** @param {Progress} progress */
  #report({ fraction }) {
    find(this.#meter, "progress").setAttribute("value", String(fraction));
    find(this.#meter, "span").textContent = `${Math.floor(fraction * 100)}%`;
    this.#meter.hidden = false;
  }
}

/** @param {File} file */
function mayLeaveFor({ name }) {
  const unsaved = document.querySelector("[data-send-bar][data-unsaved]");
  return !unsaved || confirm(`A comment on this review is not saved. Open ${name} all the same?`);
}
