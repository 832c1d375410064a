// Colours rows after they are drawn, nearest to the screen first, and only while the reader is not scrolling.

/** @import { Viewer } from "../viewer.js" */
import { findAll } from "../../dom/elements.js";
import { ColourClient } from "./colour-client.js";

const START_DELAY_MS = 400;
const QUIET_MS = 100;
const ROWS_PER_TASK = 50;

/** @type {Map<HTMLElement, string>} blocks that wait for colour, with their files' paths */
const waiting = new Map();
const client = new ColourClient();
let quietAt = 0;
let working = false;
/** Compiling the lexers would take a core from indexing, or from loading the engine. */
let engineIsBusy = () => false;

/** @param {Viewer} viewer */
export function attachColour(viewer) {
  engineIsBusy = () => (viewer.review.growing || viewer.engine.loading) && !viewer.signal.aborted;
  holdOff(START_DELAY_MS);
  viewer.viewport.addEventListener("scroll", () => holdOff(QUIET_MS), { passive: true, signal: viewer.signal });
  viewer.drawn.onBlock((block, file) => {
    waiting.set(block, file.path);
    queueMicrotask(forgetRemoved);
    if (!working) void work();
  });
}

/** @param {number} ms */
function holdOff(ms) {
  quietAt = Math.max(quietAt, performance.now() + ms);
}

async function quiet() {
  do {
    await new Promise((resolve) => setTimeout(resolve, quietAt - performance.now()));
    if (engineIsBusy()) holdOff(START_DELAY_MS);
  } while (performance.now() < quietAt);
}

function forgetRemoved() {
  for (const block of waiting.keys()) if (!block.isConnected) waiting.delete(block);
}

async function work() {
  working = true;
  try {
    while (waiting.size > 0) {
      await quiet();
      forgetRemoved();
      const [nearest] = [...waiting].sort(([a], [b]) => distance(a) - distance(b));
      if (nearest && waiting.delete(nearest[0])) await colour(...nearest);
    }
  } finally {
    working = false;
  }
}

/** How far a block is from the screen. @param {HTMLElement} block */
function distance(block) {
  const { top, bottom } = block.getBoundingClientRect();
  return Math.max(0, top - innerHeight, -bottom);
}

/**
 * @param {HTMLElement} block
 * @param {string} path
 */
async function colour(block, path) {
  const codes = findAll(block, "[data-kind] > code:not(.form *)");
  const plain = codes.map((code) => code.innerHTML);
  const html = codes.length > 0
    && (await client.colour(path, codes.map((code, i) => bareRow(code, plain[i])).join("")));
  if (!html) return;
  const coloured = Array.from(html.matchAll(/<code>(.*?)<\/code>/gs), (match) => match[1]);
  for (let from = 0; from < codes.length && block.isConnected; from += ROWS_PER_TASK) {
    await quiet();
    const rows = codes.slice(from, from + ROWS_PER_TASK).map((code, i) => ({
      code,
      before: plain[from + i],
      after: coloured[from + i],
    }));
    paint(block, rows.filter(({ code, before, after }) => after !== before && code.innerHTML === before), path);
  }
}

/**
 * Rows in the selection wait until it changes, since new nodes would lose it.
 * @param {HTMLElement} block
 * @param {{code: HTMLElement, after: string}[]} rows
 * @param {string} path
 */
function paint(block, rows, path) {
  const selection = getSelection();
  const range = selection?.rangeCount && (!selection.isCollapsed || document.querySelector("code:active"))
    ? selection.getRangeAt(0)
    : undefined;
  const free = rows.filter(({ code }) => !range?.intersectsNode(code));
  for (const { code, after } of free) code.innerHTML = after;
  if (free.length > 0) block.dispatchEvent(new Event("coloured", { bubbles: true }));
  if (free.length === rows.length) return;
  const retry = () => {
    if (!getSelection()?.isCollapsed) return;
    document.removeEventListener("selectionchange", retry);
    waiting.set(block, path);
    if (!working) void work();
  };
  document.addEventListener("selectionchange", retry);
}

/**
 * A row with only what internal/highlight reads.
 * @param {HTMLElement} code
 * @param {string} html
 */
function bareRow(code, html) {
  const { kind, before, after } = code.parentElement?.dataset ?? {};
  const numbers = (before ? ` data-before="${before}"` : "") + (after ? ` data-after="${after}"` : "");
  return `<div data-kind="${kind}"${numbers}><code>${html}</code></div>`;
}
