/** @import { Fields, SourceSpec } from "../messages.js" */
/** @import { Operation } from "../operations.js" */
/** @import { Manifest } from "../types.js" */
/** @import { Source } from "./source.js" */
import { LocalAnalysis, ServedAnalysis } from "./analysis.js";
import { Guest } from "./guest.js";
import { FileImport } from "./import.js";
import { readingAhead } from "./read-ahead.js";
import { isArchive, openSource } from "./source.js";

/** @type {Set<Operation>} */
const READS_ANALYSIS = new Set([
  "overview",
  "patterns",
  "uses",
  "near",
  "findings",
  "moves",
  "hints",
  "folders",
  "remaining",
  "marks",
]);

/** Reads one review, whether it is an archive or has to be imported. */
export class ReviewReader {
  #guest;
  /** @type {Promise<Source> | undefined} */
  #source;
  /** @type {FileImport | undefined} */
  #import;
  /** @type {Map<Source, Source>} */
  #ahead = new Map();
  #closed = false;
  /** @type {LocalAnalysis | ServedAnalysis} */
  #analysis = new LocalAnalysis(async (operation, fields) => JSON.parse(await this.#readWhenIdle(operation, fields)));
  /** @type {Set<Promise<string>>} */
  #reads = new Set();

  /** @param {Promise<WebAssembly.Module>} module */
  constructor(module) {
    this.#guest = new Guest(module);
  }

  get used() {
    return this.#source !== undefined;
  }

  /** @param {SourceSpec} spec */
  open(spec) {
    this.#source = this.#open(spec);
    return this.#source;
  }

  /** @param {SourceSpec} spec */
  async #open(spec) {
    const source = openSource(spec);
    if (spec.kind === "range") this.#analysis = new ServedAnalysis(source, spec.url);
    if (spec.kind !== "file" || (await isArchive(source)) || this.#closed) return source;
    this.#import = new FileImport(this.#guest, source);
    await this.#import.start(spec.file.name);
    return this.#import;
  }

  close() {
    this.#closed = true;
    this.#import?.abandon();
  }

  /**
   * @param {Operation} operation
   * @param {Fields & {view?: string}} fields
   * @returns {Promise<string>} JSON
   */
  async answer(operation, fields) {
    if (operation === "start") return this.#guest.start().then(() => "null");
    if (operation === "progress") return JSON.stringify(await this.#import?.progress() ?? { fraction: 1, done: true });
    let source = await this.#source;
    if (!source) throw new Error("no review is open");
    if (operation === "analysis.cheap") return JSON.stringify(await this.#analysis.cheap(fields.view));
    if (operation === "analysis.advance") return JSON.stringify(await this.#analysis.advance(fields.view));
    if (operation === "explanation") return this.#explanation(this.#analysis.source ?? source, fields);

    const trusted = operation === "search" && this.#analysis.vouchesForFilter;
    if (trusted || READS_ANALYSIS.has(operation)) source = this.#analysis.source ?? source;
    if (operation === "analyse.step" || (operation === "search" && !fields.limit)) source = this.#readingAhead(source);
    const result = this.#guest.read(source, operation, trusted ? { ...fields, filter: true } : fields);
    this.#import?.waitFor(result);
    this.#reads.add(result);
    return result.finally(() => this.#reads.delete(result));
  }

  /** @param {Source} source */
  #readingAhead(source) {
    const ahead = this.#ahead.get(source) ?? readingAhead(source);
    this.#ahead.set(source, ahead);
    return ahead;
  }

  /**
   * Only a server or a command explains a review, so an analysis that was made here comes without.
   * @param {Source} source
   * @param {Fields & {view?: string}} fields
   */
  async #explanation(source, { view, part }) {
    if (!(await this.#analysis.isStored(view))) return "null";
    /** @type {Manifest} */
    const { views, extensions } = JSON.parse(await this.#guest.read(source, "review", {}));
    const name = `explanation/${views?.find((each) => each.name === view)?.patch}/${part}`;
    return extensions?.includes(name) ? this.#guest.read(source, "extension", { name }) : "null";
  }

  /**
   * Lets the reads that have begun go first, since a step would push their bytes out of the engine.
   * @type {ReviewReader["answer"]}
   */
  async #readWhenIdle(operation, fields) {
    await Promise.allSettled(this.#reads);
    if (this.#closed) throw new Error("the review has been closed");
    return this.answer(operation, fields);
  }
}
