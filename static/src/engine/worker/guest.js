/** @import { Fields } from "../messages.js" */
/** @import { Operation } from "../operations.js" */
/** @import { Source } from "./source.js" */
import { toBase64 } from "../base64.js";
import { wasi } from "./wasi.js";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(length: number) => number} input
 * @property {(requestLength: number) => number} call
 * @property {() => number} reply
 *
 * @typedef {{
 *   supply: {source: string, size: number, offset: number},
 *   "import.start": {title: string},
 *   "import.step": {end: boolean},
 *   language: {path: string},
 *   rows: {path: string},
 * }} Requests The operations that only a worker asks for. The last two are the colour module's.
 */

const MAX_READ_ROUNDS = 256;
const GIVES_BYTES = new Set(["content", "extension", "analyse.take"]);
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** One instance of the engine, spoken to as docs/internals/engine.md says. It reads one review in its life. */
export class Guest {
  #module;
  /** @type {Promise<Exports> | undefined} */
  #instance;

  /** @param {Promise<WebAssembly.Module>} module */
  constructor(module) {
    this.#module = module;
  }

  start() {
    this.#instance ??= this.#instantiate();
    return this.#instance;
  }

  /**
   * Returns an operation's result as JSON, with bytes in base64, after reading whatever bytes the engine asks for.
   * @param {Source} source
   * @param {Operation} operation
   * @param {Fields} fields
   */
  async read(source, operation, fields) {
    const { size, name = "review" } = source;
    for (let round = 0; round < MAX_READ_ROUNDS; round++) {
      const reply = await this.#send(operation, { ...fields, source: name, size });
      if (statusOf(reply) === "R" && GIVES_BYTES.has(operation)) return JSON.stringify(toBase64(reply.subarray(1)));
      if (statusOf(reply) === "R") return textOf(reply) || "null";
      /** @type {[number, number][]} */
      const ranges = JSON.parse(textOf(reply));
      const parts = await Promise.all(ranges.map(([offset, length]) => source.read(offset, length)));
      for (const [i, [offset]] of ranges.entries()) await this.call("supply", { source: name, size, offset }, parts[i]);
    }
    throw new Error("the engine keeps asking for more of the archive");
  }

  /**
   * Returns a result as bytes.
   * @template {keyof Requests} Name
   * @param {Name} operation
   * @param {Requests[Name]} fields
   * @param {Uint8Array} [payload]
   */
  async call(operation, fields, payload) {
    const reply = await this.#send(operation, fields, payload);
    return reply.subarray(1);
  }

  /**
   * Returns a reply with its status byte, unless it is an error.
   * @param {string} operation
   * @param {Fields} fields
   * @param {Uint8Array} payload
   */
  async #send(operation, fields, payload = new Uint8Array()) {
    const pairs = Object.entries({ source: "review", ...fields }).map(([name, value]) => `${name}=${value ?? ""}`);
    const request = [operation, ...pairs].join("\0");
    const guest = await this.start();
    let reply;
    try {
      reply = exchange(guest, encoder.encode(request), payload);
    } catch (error) {
      this.#instance = undefined; // a trap leaves the instance in an unknown state
      throw error;
    }
    if (statusOf(reply) === "E") throw new Error(JSON.parse(textOf(reply)).message);
    return reply;
  }

  async #instantiate() {
    const imports = { wasi_snapshot_preview1: wasi(() => guest.memory) };
    const instance = await WebAssembly.instantiate(await this.#module, imports);
    /** @type {Exports} */
    const guest = /** @type {Exports} */ (instance.exports);
    guest._initialize();
    return guest;
  }
}

/**
 * @param {Exports} guest
 * @param {Uint8Array} request
 * @param {Uint8Array} payload
 */
function exchange(guest, request, payload) {
  const input = guest.input(request.length + payload.length) >>> 0;
  const memory = new Uint8Array(guest.memory.buffer);
  memory.set(request, input);
  memory.set(payload, input + request.length);
  const length = guest.call(request.length);
  const reply = guest.reply() >>> 0;
  return new Uint8Array(guest.memory.buffer, reply, length).slice();
}

/** @param {Uint8Array} reply */
const statusOf = (reply) => String.fromCharCode(reply[0]);

/** @param {Uint8Array} reply */
const textOf = (reply) => decoder.decode(reply.subarray(1));
