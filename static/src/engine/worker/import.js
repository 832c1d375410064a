/** @import { Progress } from "../types.js" */
/** @import { Guest } from "./guest.js" */
/** @import { Source } from "./source.js" */
import { pause } from "../../dom/async.js";
import { messageOf } from "../../dom/text.js";
import { readBlob } from "./source.js";

const STEP_BYTES = 1 << 20;
const BLOB_BYTES = 4 << 20;
const REPORT_MS = 250; // each report redraws the tree, on a core that indexing could use

/** Feeds the engine a file that is not an archive, and is the Source of the text that the engine then reads. */
export class FileImport {
  size = 0; // the engine knows
  #guest;
  #file;
  #fed = 0;
  /** @type {Blob | undefined} decoded text, which the browser may keep on disk */
  #decoded;
  /** @type {Uint8Array<ArrayBuffer>[]} decoded text that is not yet in the blob */
  #fresh = [];
  /** @type {Promise<unknown>[]} */
  #reads = [];
  /** @type {Promise<Progress> | undefined} */
  #outcome;
  /** @type {Promise<Uint8Array> | undefined} the next bytes of the file */
  #ahead;
  /** What the last step said: H for hungry, T for text, or D for done. */
  #letter = "H";
  #abandoned = false;
  #turns = new MessageChannel();

  /**
   * @param {Guest} guest
   * @param {Source} file
   */
  constructor(guest, file) {
    this.#guest = guest;
    this.#file = file;
  }

  /**
   * Returns after the first step, and goes on in the background.
   * @param {string} title
   */
  async start(title) {
    await this.#guest.call("import.start", { title });
    this.#ahead = this.#readAhead();
    const firstStep = this.#step();
    this.#outcome = this.#finish(firstStep);
    await firstStep.catch(() => this.#outcome); // progress tells of a failure
  }

  abandon() {
    this.#abandoned = true;
  }

  /**
   * Holds the next step back until a reading call has its answer.
   * @param {Promise<unknown>} read
   */
  waitFor(read) {
    if (!this.#abandoned) this.#reads.push(read);
  }

  /**
   * Answers in a moment, or as soon as the import ends.
   * @returns {Promise<Progress>}
   */
  async progress() {
    const outcome = await Promise.race([this.#outcome, pause(REPORT_MS)]);
    return outcome ?? { fraction: this.#fed / this.#file.size, done: false };
  }

  /** @type {Source["read"]} */
  read(offset, length) {
    this.#store();
    return this.#decoded ? readBlob(this.#decoded, offset, length) : this.#file.read(offset, length);
  }

  /**
   * @param {Promise<void>} firstStep
   * @returns {Promise<Progress>}
   */
  async #finish(firstStep) {
    try {
      await firstStep;
      await this.#letReadsIn();
      while (this.#letter !== "D" && !this.#abandoned) {
        await this.#step();
        await this.#letReadsIn();
      }
      return { fraction: 1, done: true };
    } catch (error) {
      return { fraction: 1, done: true, failure: messageOf(error) };
    } finally {
      this.#store();
      this.abandon();
    }
  }

  async #step() {
    const payload = this.#letter === "H" ? await this.#ahead : undefined;
    if (payload) {
      this.#fed += payload.length;
      this.#ahead = this.#readAhead();
    }
    const result = await this.#guest.call("import.step", { end: this.#fed === this.#file.size }, payload);
    this.#letter = String.fromCharCode(result[0]);
    if (this.#letter === "T") this.#keep(result.subarray(1));
  }

  #readAhead() {
    const bytes = this.#file.read(this.#fed, Math.min(STEP_BYTES, this.#file.size - this.#fed));
    bytes.catch(() => {}); // the step that needs them reports it
    return bytes;
  }

  /** Waits for a turn of the event loop, which a timer would stretch to 4 ms. */
  async #letReadsIn() {
    await new Promise((resolve) => {
      this.#turns.port1.onmessage = resolve;
      this.#turns.port2.postMessage(null);
    });
    await Promise.allSettled(this.#reads.splice(0));
  }

  /** @param {Uint8Array<ArrayBuffer>} text */
  #keep(text) {
    this.#fresh.push(text);
    if (this.#fresh.reduce((sum, { length }) => sum + length, 0) >= BLOB_BYTES) this.#store();
  }

  #store() {
    if (this.#fresh.length > 0) this.#decoded = new Blob([this.#decoded ?? "", ...this.#fresh.splice(0)]);
  }
}
