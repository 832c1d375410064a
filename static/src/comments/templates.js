// Small pieces that threads, composers and the panel share.

/** @import { Location, QuotedLine } from "./types.js" */
import { element, visible } from "../dom/elements.js";

const GIST_CHARACTERS = 200;

/** @type {Record<string, [label: string, meaning: string]>} */
const STATES = {
  draft: ["Draft", "Only you see it until you send it"],
  held: ["Waiting for the owner", "The agent gets it once the owner forwards it"],
  queued: ["Queued", "The agent gets it at the start of its next turn"],
  sent: ["Sent", "The agent gets it at the first chance"],
  delivered: ["Delivered", "The agent has received it"],
  answered: ["Answered", "The agent has replied or resolved it"],
  resolved: ["Resolved", "Nothing more is to be done"],
  outdated: ["Outdated", "The quoted lines no longer stand in the code"],
  elsewhere: ["Not in this view", "Its file or lines are not part of this view"],
  unfinished: ["Unfinished", "You have not saved this text"],
  unsaved: ["Not saved", "It is saved once the server answers"],
};

/** @param {string[]} states those without a label are left out */
export const badges = (...states) =>
  states.filter((state) => state in STATES).map((state) =>
    element("span", { class: "badge", "data-state": state, title: STATES[state][1] }, STATES[state][0])
  );

/** @param {Location} location */
function linesOf({ side, line, end_line }) {
  const lines = end_line > line ? `lines ${line}–${end_line}` : `line ${line}`;
  return side === "before" ? `old ${lines}` : lines;
}

/**
 * @param {Location | null} location
 * @param {boolean} named whether to name the file
 */
export function whereOf(location, named) {
  if (!location?.path) return "Whole review";
  if (named) return location.line ? `${location.path}, ${linesOf(location)}` : location.path;
  return location.line ? linesOf(location).replace(/^./, (first) => first.toUpperCase()) : "Whole file";
}

/** @param {string} body */
export const gistOf = (body) => body.slice(0, GIST_CHARACTERS).replace(/^`{3,}suggestion[^]*/m, "(suggested change)");

/** @param {QuotedLine[]} lines */
export function drawQuote(lines) {
  const shown = (/** @type {string} */ text) =>
    text.replace(/\r$/, "").split(/(\t)/).flatMap((part) => (part === "\t" ? part : visible(part)));
  return element("pre", { class: "quote" },
    ...lines.map(({ kind, text }) => element("span", { "data-quoted": kind }, ...shown(text))));
}

/**
 * @param {string} action names it for scripts and tests
 * @param {string} label
 * @param {(button: HTMLElement) => void} act
 * @param {Record<string, string>} attributes
 */
export function button(action, label, act, attributes = {}) {
  const made = element("button", { type: "button", class: "button", "data-action": action, ...attributes }, label);
  made.addEventListener("click", () => act(made));
  return made;
}

/**
 * A button that asks before it destroys something.
 * @type {typeof button}
 */
export function carefulButton(action, label, act, attributes) {
  const ask = (/** @type {boolean} */ asking) => {
    made.toggleAttribute("data-asking", asking);
    made.textContent = asking ? `Really ${label.toLowerCase()}?` : label;
  };
  const made = button(action, label, () => (made.hasAttribute("data-asking") ? act(made) : ask(true)), attributes);
  made.addEventListener("blur", () => ask(false));
  return made;
}

/**
 * As replaceChildren, but children that stay keep their focus and selection.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const old of Array.from(parent.children)) if (!wanted.has(old)) old.remove();
  children.forEach((child, i) =>
    parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null)
  );
}

/** crypto.randomUUID is missing on plain HTTP. */
export const randomID = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
