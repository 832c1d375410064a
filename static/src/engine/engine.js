/** @import { Fields, SourceSpec, WorkerCall, WorkerReply, WorkerSetup } from "../viewer/types.js" */

/** The page's end of the worker that runs the engine. */
export class Engine {
  #worker;
  #lastId = 0;
  /** @type {Map<number, (reply: WorkerReply) => void>} */
  #waiting = new Map();
  #failure = "";

  /**
   * @param {string} workerURL
   * @param {WorkerSetup} setup
   */
  constructor(workerURL, setup) {
    this.#worker = new Worker(workerURL);
    this.#worker.onmessage = ({ data }) => this.#waiting.get(data.id)?.(data);
    this.#worker.onerror = (event) => this.#fail(event.message || "the worker did not start");
    this.#worker.postMessage(setup);
  }

  /**
   * Makes this the source that calls read, instead of any before it.
   * @param {SourceSpec} source
   */
  async open(source) {
    await this.#send({ operation: "open", fields: {}, source }, source.kind === "page" ? [source.port] : []);
  }

  /**
   * Runs one of the reading operations in docs/internals/engine.md, or one of the worker's own.
   * @template Result
   * @param {string} operation
   * @param {Fields} fields
   * @returns {Promise<Result>}
   */
  call(operation, fields = {}) {
    return this.#send({ operation, fields }, []);
  }

  /**
   * @param {Omit<WorkerCall, "id">} call
   * @param {Transferable[]} transfer
   */
  async #send(call, transfer) {
    if (this.#failure) throw new Error(this.#failure);
    const id = ++this.#lastId;
    /** @type {WorkerReply} */
    const reply = await new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      this.#worker.postMessage({ id, ...call }, transfer);
    });
    this.#waiting.delete(id);
    if (reply.result === undefined) throw new Error(reply.error);
    return JSON.parse(reply.result);
  }

  /** @param {string} error */
  #fail(error) {
    this.#failure = error;
    for (const [id, resolve] of this.#waiting) resolve({ id, error });
  }
}
