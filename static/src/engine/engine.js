/** @import { ModuleSpec, SourceSpec, WorkerCall, WorkerReply } from "./messages.js" */
/** @import { Call } from "./operations.js" */

/** The page's end of the worker that runs the engine. */
export class Engine {
  #worker;
  #lastId = 0;
  /** @type {Map<number, (reply: WorkerReply) => void>} */
  #waiting = new Map();
  #failure = "";

  /**
   * @param {string} workerURL
   * @param {ModuleSpec} module
   */
  constructor(workerURL, module) {
    this.#worker = new Worker(workerURL);
    this.#worker.onmessage = ({ data }) => this.#waiting.get(data.id)?.(data);
    this.#worker.onerror = (event) => this.#fail(event.message || "the worker did not start");
    this.#worker.postMessage({ module });
  }

  /**
   * Makes this the source that calls read, instead of any before it.
   * @param {SourceSpec} source
   */
  async open(source) {
    await this.#send({ source }, source.kind === "page" ? [source.port] : []);
  }

  close() {
    this.#worker.terminate();
    this.#fail("the review is closed");
  }

  /** @type {Call} */
  call = (operation, fields) => this.#send({ operation, fields }, []);

  /**
   * @param {WorkerCall} call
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
