/** @import { ModuleSpec } from "../../engine/messages.js" */
import { embeddedText } from "../../offline/embedded.js";

/**
 * @typedef {{operation: "language" | "rows", path: string, html: string}} ColourCall
 * @typedef {{text: string, memory: number}} ColourReply
 */

const START_LIMIT_MS = 120_000; // includes the download
const LEX_LIMIT_MS = 5000;
const MAX_MEMORY = 36 << 20; // wasm memory never shrinks, and each language adds to it

/** The page's end of the colour worker, which starts at the first call. Calls must not overlap. */
export class ColourClient {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {ReturnType<typeof locate> | undefined} */
  #files;
  /** @type {Set<string>} */
  #dropped = new Set([""]);
  #broken = false;

  /**
   * Returns row HTML with colour, or nothing where it stays plain.
   * @param {string} path
   * @param {string} html
   */
  async colour(path, html) {
    if (this.#broken) return undefined;
    const language = await this.#call({ operation: "language", path, html: "" }, START_LIMIT_MS).catch(() => undefined);
    this.#broken = !language;
    if (!language || this.#dropped.has(language.text)) return undefined;
    const rows = await this.#call({ operation: "rows", path, html }, LEX_LIMIT_MS);
    if (!rows) this.#dropped.add(language.text);
    else if (rows.memory > MAX_MEMORY) this.#stop();
    return rows?.text;
  }

  /**
   * Ends the worker and returns null if the call fails or takes too long.
   * @param {ColourCall} call
   * @param {number} limit
   */
  async #call(call, limit) {
    const worker = (this.#worker ??= await this.#start());
    let timer = 0;
    /** @type {ColourReply | null} */
    const reply = await new Promise((resolve) => {
      timer = setTimeout(() => resolve(null), limit);
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = () => resolve(null);
      worker.postMessage(call);
    });
    clearTimeout(timer);
    if (!reply) this.#stop();
    return reply;
  }

  async #start() {
    const { script, module } = await (this.#files ??= locate());
    const worker = new Worker(script);
    worker.postMessage({ module: await module() });
    return worker;
  }

  #stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}

/**
 * A served page names the worker and the module, and a self-contained one holds them.
 * @returns {Promise<{script: string, module: () => Promise<ModuleSpec>}>}
 */
async function locate() {
  const served = document.querySelector("script[data-colour-worker]");
  if (served instanceof HTMLElement) {
    const { colourWorker = "", colourModule = "" } = served.dataset;
    return { script: colourWorker, module: async () => ({ url: colourModule }) };
  }
  const script = URL.createObjectURL(new Blob([await embeddedText("colour-worker")], { type: "text/javascript" }));
  return { script, module: async () => ({ packed: await embeddedText("colour") }) };
}
