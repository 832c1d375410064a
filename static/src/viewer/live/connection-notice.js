import { element } from "../../dom/elements.js";

/**
 * Says in a line below the page why it no longer follows the server.
 * @param {string} trouble "" once it is over
 */
export function showConnection(trouble) {
  const shown = document.querySelector("[data-connection]");
  if (shown?.textContent === trouble) return;
  shown?.remove();
  if (!trouble) return;
  document.body.append(element("p", { class: "note warning", role: "alert", "data-connection": "" }, trouble));
}
