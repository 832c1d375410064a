/** @import { ModuleSpec, SourceSpec, WorkerCall, WorkerReply } from "./messages.js" */
/** @import { Call } from "./operations.js" */
/** @import { Relay } from "./relay.js" */

/** The page's end of the worker that runs the engine. */
export class Engine {
  /** Whether the worker's engine is still on its way. */
  loading = false;
  #worker;
  #lastId = 0;
  /** @type {Map<number, (reply: WorkerReply) => void>} */
  #waiting = new Map();
  #failure = "";
  #relay;
  /** @type {Promise<undefined> | undefined} */
  #tookOver;

  /**
   * @param {string} workerURL
   * @param {ModuleSpec} module
   * @param {Relay} [relay] answers what it can until the worker's engine runs, and for good if that fails
   */
  constructor(workerURL, module, relay) {
    this.#relay = relay;
    this.#worker = this.#startWorker(workerURL, module);
  }

  /**
   * @param {string} url
   * @param {ModuleSpec} module
   */
  async #startWorker(url, module) {
    if (this.#relay) await this.#relay.lull();
    const worker = new Worker(url);
    worker.onmessage = ({ data }) => this.#waiting.get(data.id)?.(data);
    worker.onerror = (event) => this.#fail(event.message || "the worker did not start");
    worker.postMessage({ module });
    return worker;
  }

  /**
   * Makes this the source that calls read, instead of any before it.
   * @param {SourceSpec} source
   */
  async open(source) {
    await this.#send({ source }, source.kind === "page" ? [source.port] : []);
  }

  close() {
    void this.#worker.then((worker) => worker.terminate());
    this.#fail("the review is closed");
  }

  /** Resolves once the worker's engine runs. */
  async start() {
    const started = this.#send({ operation: "start", fields: {} }, []);
    this.#tookOver = new Promise((resolve) => void started.then(() => resolve(undefined), () => {}));
    this.loading = true;
    await started.finally(() => (this.loading = false));
    this.#relay = undefined;
  }

  /** @type {Call} */
  call = async (operation, fields) => {
    const relayed = this.#relay && await Promise.race([this.#relay.ask(operation, fields), this.#tookOver]);
    return relayed ? JSON.parse(relayed) : this.#send({ operation, fields }, []);
  };

  /**
   * @param {WorkerCall} call
   * @param {Transferable[]} transfer
   */
  async #send(call, transfer) {
    const worker = await this.#worker;
    if (this.#failure) throw new Error(this.#failure);
    const id = ++this.#lastId;
    /** @type {WorkerReply} */
    const reply = await new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      worker.postMessage({ id, ...call }, transfer);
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
