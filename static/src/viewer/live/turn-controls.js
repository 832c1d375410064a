// Lets the forms and menus of a turn work without leaving the page.

import { closestTo, find, findAll } from "../../dom/elements.js";

/**
 * @param {HTMLFormElement} form
 * @param {boolean} seen
 */
async function setSeen(form, seen) {
  const response = await fetch(form.dataset.seen ?? "", { method: seen ? "PUT" : "DELETE", keepalive: true });
  if (!response.ok) throw new Error(response.statusText);
  const button = find(form, "button");
  button.setAttribute("value", String(!seen));
  button.textContent = seen ? "Mark unseen" : "Mark seen";
}

/** @param {HTMLFormElement} form */
const marksSeen = (form) => find(form, "button").getAttribute("value") === "true";

/**
 * Marks the open turn as seen once its page is in sight.
 * @param {() => void} changed
 */
export function seeOpenTurn(changed) {
  const form = document.querySelector("[data-open-turn] [data-seen]");
  if (!(form instanceof HTMLFormElement) || !marksSeen(form)) return;
  if (document.hidden) document.addEventListener("visibilitychange", () => seeOpenTurn(changed), { once: true });
  else setSeen(form, true).then(changed, () => {}); // the button still offers it
}

/** @param {() => void} changed */
export function handleSeenForms(changed) {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || !form.dataset.seen) return;
    event.preventDefault();
    setSeen(form, marksSeen(form)).then(changed, () => {
      // The plain form shows why.
      delete form.dataset.seen;
      form.requestSubmit(find(form, "button"));
    });
  });
}

/**
 * Keeps the second click of a double one from a form's button: it would act again, or on whatever took the first one's
 * place. If the first click has led to this page, the second does nothing at all.
 */
export function ignoreSecondClicks() {
  let clickedHere = false;
  document.addEventListener("click", (event) => {
    if (event.detail <= 1) {
      clickedHere = true;
    } else if (!clickedHere || closestTo(event, 'form[method="post"] button')) {
      event.preventDefault();
      event.stopPropagation();
    }
  }, { capture: true });
}

export function dismissMenus() {
  /** @param {EventTarget | null} kept */
  const close = (kept) => {
    for (const menu of findAll(document, ".menu[open]")) {
      if (!(kept instanceof Node && menu.contains(kept))) menu.removeAttribute("open");
    }
  };
  document.addEventListener("click", (event) => close(event.target));
  document.addEventListener("keydown", (event) => event.key === "Escape" && close(null));
}
