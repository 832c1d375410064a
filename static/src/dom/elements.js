/** Intl.NumberFormat is not used, since loading it delays the first rows. @param {number} n a whole number */
export const count = (n) => String(n).replace(/\B(?=(\d{3})+$)/g, ",");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children strings become text
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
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

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export const findAll = (parent, selector) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/**
 * Reads a numeric data attribute from the nearest element, at or above start, that has it.
 * @param {Element} start
 * @param {string} name
 */
export const numberAt = (start, name) => Number(start.closest(`[data-${name}]`)?.getAttribute(`data-${name}`));

/**
 * Handles plain clicks on links, and leaves those that open a tab or a window to the browser.
 * @param {HTMLElement} root
 * @param {string} selector
 * @param {(link: HTMLAnchorElement) => void} handle
 */
export function onLink(root, selector, handle) {
  root.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest(selector);
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) {
      return;
    }
    event.preventDefault();
    handle(link);
  });
}

export const retryLink = () => element("a", { class: "button", href: "", "data-retry": "" }, "Try again");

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

/** @type {(n: number, noun: string) => string} */
export const several = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
