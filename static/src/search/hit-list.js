/** @import { Hit } from "../engine/types.js" */
/** @import { Hits } from "./hits.js" */
import { element, findAll, numberAt, visible } from "../dom/elements.js";

const PAGE = 50;
/** How much of a line stands before its first match, and how much is shown in all. */
const [LEAD, SHOWN] = [24, 300];

/** Lists the page of hits that holds the current one. */
export class HitList {
  root = element("div", { class: "hits", role: "group", "aria-label": "Hits", hidden: "" });
  /** @type {{hits: Hits, start: number, end: number, drawn: Promise<Hit[]>} | undefined} */
  #page;
  #current = 0;

  /** @param {(position: number) => void} choose */
  constructor(choose) {
    this.root.addEventListener("click", ({ target }) => {
      if (target instanceof Element && target.closest("[data-position]")) choose(numberAt(target, "position"));
    });
  }

  clear() {
    this.#page = undefined;
    this.root.replaceChildren();
  }

  /**
   * Marks a hit as the current one, and returns it.
   * @param {Hits} hits
   * @param {number} position
   * @returns {Promise<Hit | undefined>}
   */
  async show(hits, position) {
    this.#current = position;
    const start = position - (position % PAGE);
    const found = await this.#load(hits, start);
    this.markCurrent();
    return found[position - start];
  }

  /** Takes in the hits that were counted since the page was read. */
  async grow() {
    if (this.#page) await this.#load(this.#page.hits, this.#page.start);
  }

  markCurrent() {
    for (const hit of findAll(this.root, ".hit")) {
      const current = numberAt(hit, "position") === this.#current;
      hit.ariaCurrent = current ? "true" : null;
      hit.tabIndex = current ? 0 : -1;
      if (current) hit.scrollIntoView({ block: "nearest" });
    }
  }

  /**
   * @param {Hits} hits
   * @param {number} start
   */
  #load(hits, start) {
    const [old, end] = [this.#page, Math.min(start + PAGE, hits.count)];
    const known = old?.hits === hits && old.start === start ? old : undefined;
    if (known?.end === end) return known.drawn;
    const drawn = Promise.all([known?.drawn ?? [], hits.read(known?.end ?? start, end)]).then(async (parts) => {
      const found = parts.flat();
      const spans = await hits.spans(found.map(textOf));
      if (this.#page?.drawn === drawn) this.#draw(found, spans, start);
      return found;
    });
    this.#page = { hits, start, end, drawn };
    drawn.catch(() => this.#page?.drawn === drawn && this.clear()); // so that the next try reads again
    return drawn;
  }

  /**
   * @param {Hit[]} found
   * @param {number[][]} spans
   * @param {number} start
   */
  #draw(found, spans, start) {
    /** @type {(label: string, position: number) => HTMLElement} */
    const turn = (label, position) => element("button", { class: "hits-turn", "data-position": position }, label);
    const rows = found.flatMap((
      hit,
      i,
    ) => [
      ...(hit.file === found[i - 1]?.file ? [] : [element("h2", {}, ...visible(hit.path))]),
      element("button", { class: "hit", "data-hit-kind": hit.kind, "data-position": start + i },
        element("span", {}, String(hit.after ?? hit.before)), excerpt(hit, spans[i])),
    ]);
    this.root.replaceChildren(...(start > 0 ? [turn("Earlier hits", start - 1)] : []), ...rows,
      ...(found.length === PAGE ? [turn("Later hits", start + PAGE)] : []));
    this.markCurrent();
  }
}

/** @param {Hit} hit */
const textOf = ({ text }) => text.replace(/\r$/, "");

/**
 * @param {Hit} hit
 * @param {number[]} spans
 */
function excerpt(hit, spans) {
  const text = textOf(hit).replaceAll("\t", " ");
  const indent = Math.min(text.length - text.trimStart().length, spans[0] ?? 0);
  const start = Math.max(indent, (spans[0] ?? 0) - LEAD);
  const edges = [start, ...spans, text.length].map((edge) => Math.min(edge, start + SHOWN));
  const parts = edges.slice(1).flatMap((end, i) => {
    const part = visible(text.slice(edges[i], end));
    return i % 2 === 1 && end > edges[i] ? [element("mark", {}, ...part)] : part;
  });
  return element("code", {}, start > indent || hit.text_offset > 0 ? "…" : "", ...parts);
}
