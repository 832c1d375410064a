// Fills in the checks of a pull request whose page was drawn before the forge had answered.

import { localizeTimes } from "../../dom/times.js";

export async function awaitPullStatus() {
  const status = document.querySelector("[data-pull][data-await]");
  if (!(status instanceof HTMLElement)) return;
  const reply = await fetch(status.dataset.await ?? "").catch(() => undefined);
  if (!reply?.ok) return; // its Refresh button is still there
  status.outerHTML = await reply.text();
  localizeTimes(document);
}
