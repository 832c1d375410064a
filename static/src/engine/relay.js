/** @import { Fields } from "./messages.js" */
/** @import { Operation } from "./operations.js" */
import { pause } from "../dom/async.js";

const LULL_MS = 150;
const MAX_WAIT_MS = 1500;

/** @type {Set<Operation>} as in internal/driver/relay.go */
const RELAYED = new Set([
  "review",
  "file",
  "paths",
  "locate",
  "convert",
  "page",
  "rows",
  "context",
  "lines",
  "quote",
  "fingerprint",
]);

/** Has the server's engine answer, which gives the same bytes as the page's. */
export class Relay {
  #base;
  #module;
  #asking = 0;
  #lastAnswer = performance.now();

  /**
   * @param {string} archiveURL
   * @param {string} moduleURL names the build, since the protocol is private to one
   */
  constructor(archiveURL, moduleURL) {
    this.#base = archiveURL.replace("/api/v1", "").replace(/archive$/, "engine");
    this.#module = moduleURL;
  }

  /**
   * Returns the result as JSON, or nothing. Any failure is left to the page's own engine to explain.
   * @param {Operation} operation
   * @param {Fields} fields
   */
  async ask(operation, fields) {
    if (!RELAYED.has(operation)) return undefined;
    const query = new URLSearchParams({ module: this.#module });
    for (const [name, value] of Object.entries(fields)) query.set(name, String(value ?? ""));
    this.#asking++;
    try {
      const response = await fetch(`${this.#base}/${operation}?${query}`);
      const text = await response.text();
      return response.ok && response.headers.get("Content-Type") === "application/json" ? text : undefined;
    } catch {
      return undefined;
    } finally {
      this.#asking--;
      this.#lastAnswer = performance.now();
    }
  }

  /** Waits until the reader needs no rows for a moment. Loading an engine takes the processor and the network. */
  async lull() {
    const deadline = performance.now() + MAX_WAIT_MS;
    const isBusy = () => this.#asking > 0 || performance.now() < this.#lastAnswer + LULL_MS;
    while (isBusy() && performance.now() < deadline) await pause(LULL_MS / 3);
  }
}
