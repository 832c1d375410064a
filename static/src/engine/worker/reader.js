/** @import { Fields, Progress, SourceSpec } from "../../viewer/types.js" */
/** @import { Source } from "./source.js" */
import { LocalAnalysis, READS_ANALYSIS, ServedAnalysis } from "./analysis.js";
import { Guest } from "./guest.js";
import { Import } from "./import.js";
import { readingAhead } from "./read-ahead.js";
import { isArchive, openSource } from "./source.js";

/** Reads one review, whether it is an archive or has to be imported. */
export class Reader {
  used = false;
  #guest;
  /** @type {Promise<Source> | undefined} */
  #source;
  /** @type {Import | undefined} */
  #import;
  /** @type {Source | undefined} */
  #ahead;
  #closed = false;
  /** @type {LocalAnalysis | ServedAnalysis} */
  #analysis = new LocalAnalysis((operation, fields) => this.#readWhenIdle(operation, fields));
  /** @type {Set<Promise<string>>} */
  #reads = new Set();

  /** @param {Promise<WebAssembly.Module>} module */
  constructor(module) {
    this.#guest = new Guest(module);
  }

  start() {
    return this.#guest.start();
  }

  /** @param {SourceSpec} spec */
  open(spec) {
    this.used = true;
    return (this.#source = this.#open(spec));
  }

  /** @param {SourceSpec} spec */
  async #open(spec) {
    const source = openSource(spec);
    if (spec.kind === "range") this.#analysis = new ServedAnalysis(source, spec.url);
    if (spec.kind !== "file" || (await isArchive(source)) || this.#closed) return source;
    this.#import = new Import(this.#guest, source);
    await this.#import.start(spec.file.name);
    return this.#import;
  }

  close() {
    this.#closed = true;
    this.#import?.abandon();
  }

  /**
   * @param {string} operation
   * @param {Fields} fields
   * @returns {Promise<string>}
   */
  async read(operation, fields) {
    const source = await this.#source;
    if (!source) throw new Error("no review is open");
    if (operation === "analysis.cheap") return JSON.stringify(await this.#analysis.cheap(fields));
    if (operation === "analysis.advance") return JSON.stringify(await this.#analysis.advance(fields));
    const bytes = READS_ANALYSIS.has(operation) ? (this.#analysis.source ?? source) : source;
    const scans = operation === "analyse.step" || (operation === "search" && !fields.limit);
    const result = this.#guest.read(scans ? (this.#ahead ??= readingAhead(source)) : bytes, operation, fields);
    this.#import?.waitFor(result);
    this.#reads.add(result);
    return result.finally(() => this.#reads.delete(result));
  }

  /**
   * Lets the reads that have begun go first, since a step would push their bytes out of the engine.
   * @param {string} operation
   * @param {Fields} fields
   */
  async #readWhenIdle(operation, fields) {
    await Promise.allSettled(this.#reads);
    if (this.#closed) throw new Error("the review has been closed");
    return this.read(operation, fields);
  }

  /** @returns {Promise<Progress>} */
  async progress() {
    return this.#import?.progress() ?? { fraction: 1, done: true };
  }
}
