// Clones the markup that views/comment_templates.templ puts in the page, and binds its buttons.

import { find, findAll, visible } from "../dom/elements.js";

/** @param {string} name */
function contentOf(name) {
  const template = document.getElementById(`${name}-template`);
  if (!(template instanceof HTMLTemplateElement)) throw new Error(`the page has no template for ${name}`);
  return template.content;
}

/**
 * @param {string} name
 * @param {string} part a selector, for less than the whole template
 */
export const clone = (name, part = "*") => document.importNode(find(contentOf(name), part), true);

/**
 * Shows text that may be anybody's.
 * @param {HTMLElement} root
 * @param {string} selector
 * @param {string} text
 */
export const fill = (root, selector, text) => find(root, selector).replaceChildren(...visible(text));

/** @param {string[]} states those without a badge are left out */
export function badges(...states) {
  const all = findAll(contentOf("badges"), ".badge");
  const wanted = states.flatMap((state) => all.filter((badge) => badge.dataset.state === state));
  return wanted.map((badge) => document.importNode(badge, true));
}

/** @type {(root: HTMLElement, action: string) => HTMLElement} */
export const findButton = (root, action) => find(root, `[data-action="${action}"]`);

/**
 * @param {string} action
 * @param {() => unknown} handler
 */
export function cloneButton(action, handler) {
  const button = clone("buttons", `[data-action="${action}"]`);
  bindButton(button, handler);
  return button;
}

/**
 * Gives buttons their handlers, and removes those that get none.
 * @param {HTMLElement} root
 * @param {Record<string, (() => unknown) | false | undefined>} handlers by action
 */
export function bindButtons(root, handlers) {
  for (const [action, handler] of Object.entries(handlers)) {
    const button = findButton(root, action);
    if (handler) bindButton(button, handler);
    else button.remove();
  }
}

/**
 * @param {HTMLElement} button
 * @param {() => unknown} handler
 */
function bindButton(button, handler) {
  const label = button.textContent;
  const question = button.dataset.confirm;
  const setAsking = (/** @type {boolean} */ asking) => {
    button.toggleAttribute("data-asking", asking);
    button.textContent = (asking && question) || label;
  };
  if (question) button.addEventListener("blur", () => setAsking(false));
  button.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
  button.addEventListener("click", (event) => {
    event.preventDefault(); // it may stand in a form
    // The first click may have asked a question, or have put another button here.
    if (event.detail > 1) return;
    if (question && !button.hasAttribute("data-asking")) setAsking(true);
    else handler();
  });
}

/**
 * As replaceChildren, but children that stay keep their focus and selection.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const old of Array.from(parent.children)) if (!wanted.has(old)) old.remove();
  for (const [i, child] of children.entries()) {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  }
}
