/** @import { Fields } from "../types.js" */
/** @import { Source } from "./source.js" */
import { wasi } from "./wasi.js";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(length: number) => number} input
 * @property {(requestLength: number) => number} call
 * @property {() => number} reply
 */

const MAX_READ_ROUNDS = 256;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** Runs the engine on one source, by the protocol in docs/engine.md. */
export class Guest {
  #module;
  #source;
  /** @type {Promise<Exports> | undefined} */
  #instance;

  /**
   * @param {Promise<WebAssembly.Module>} module
   * @param {Source} source
   */
  constructor(module, source) {
    this.#module = module;
    this.#source = source;
  }

  /**
   * Returns an operation's result, after reading whatever bytes the engine asks for.
   * @param {string} operation
   * @param {Fields} fields
   */
  async read(operation, fields) {
    const named = { source: "review", size: this.#source.size };
    for (let round = 0; round < MAX_READ_ROUNDS; round++) {
      const result = await this.#call(operation, { ...fields, ...named });
      if (typeof result === "string") return result;
      const parts = await Promise.all(result.map(([offset, length]) => this.#source.read(offset, length)));
      for (const [i, [offset]] of result.entries()) await this.#call("supply", { ...named, offset }, parts[i]);
    }
    throw new Error("the engine keeps asking for more of the archive");
  }

  /**
   * @param {string} operation
   * @param {Fields} fields
   * @param {Uint8Array} payload
   * @returns {Promise<string | [number, number][]>} the result, or the ranges that are needed first
   */
  async #call(operation, fields, payload = new Uint8Array()) {
    const request = encoder.encode([operation, ...Object.entries(fields).map((field) => field.join("="))].join("\0"));
    const guest = await (this.#instance ??= this.#start());
    let reply;
    try {
      reply = exchange(guest, request, payload);
    } catch (error) {
      this.#instance = undefined; // a trap leaves the instance in an unknown state
      throw error;
    }
    const body = reply.slice(1);
    if (reply[0] === "E") throw new Error(JSON.parse(body).message);
    return reply[0] === "N" ? JSON.parse(body) : body;
  }

  async #start() {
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
  return decoder.decode(new Uint8Array(guest.memory.buffer, reply, length));
}
