/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children strings become text
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * @param {string} html from the engine, which has escaped all text in it
 * @param {Record<string, string | number>} attributes
 */
export function divWithHTML(html, attributes = {}) {
  const div = element("div", attributes);
  div.innerHTML = html;
  return div;
}

/**
 * @param {string} label
 * @param {() => void} act
 */
export function actionButton(label, act) {
  const button = element("button", { class: "button" }, label);
  button.addEventListener("click", () => act());
  return button;
}

export const retryLink = () => element("a", { class: "button", href: "", "data-retry": "" }, "Try again");

/** @param {...(Node | string)} children */
export const failureNote = (...children) => element("p", { class: "note failure", role: "alert" }, ...children);

/** @param {string} text */
export const warningNote = (text) => element("p", { class: "note warning" }, ...visible(text));

/**
 * Shows control and invisible characters as marks.
 * @param {string} text
 */
export function visible(text) {
  return text.split(/([\p{Cc}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}])/u).map((part, i) => {
    if (i % 2 === 0) return part;
    return element("span", { class: "mark" }, `U+${part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`);
  });
}

/**
 * Finds an element that the markup always has.
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function find(parent, selector) {
  const found = parent.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @type {(parent: ParentNode, selector: string) => HTMLElement[]} */
export const findAll = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/**
 * The nearest element that matches, at or above the target of an event.
 * @type {(event: Event, selector: string) => HTMLElement | null}
 */
export const closestTo = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * Reads a numeric data attribute from the nearest element, at or above start, that has it.
 * @type {(start: Element, name: string) => number}
 */
export const numberAt = (start, name) => Number(start.closest(`[data-${name}]`)?.getAttribute(`data-${name}`));

/** @param {Element} box */
export const topOf = (box) => box.getBoundingClientRect().top;

/** @param {MouseEvent | KeyboardEvent} event */
export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;

/**
 * Handles plain clicks on links, and leaves those that open a tab or a window to the browser.
 * @param {HTMLElement} root
 * @param {string} selector
 * @param {(link: HTMLAnchorElement, event: MouseEvent) => void} handle
 */
export function onLink(root, selector, handle) {
  root.addEventListener("click", (event) => {
    const link = closestTo(event, selector);
    if (!(link instanceof HTMLAnchorElement) || hasModifier(event)) return;
    event.preventDefault();
    handle(link, event);
  });
}
