// The script of a self-contained HTML file. It runs before the parser has reached the engine and the archive.

import { keepCommentsIn } from "../comments/stores.js";
import { find } from "../dom/elements.js";
import { messageOf } from "../dom/text.js";
import { Engine } from "../engine/engine.js";
import { offlineComments } from "../offline/comments/offline-store.js";
import { explainStay, onDrop } from "../offline/drop.js";
import { embeddedArchive, embeddedText } from "../offline/embedded.js";
import { Picker } from "../offline/picker.js";
import { ViewSwitcher } from "../offline/view-switcher.js";
import { handleAppearance } from "../viewer/controls/appearance.js";
import { dismissMenus } from "../viewer/live/turn-controls.js";
import { reportEngine } from "../viewer/mount.js";

const { dataset: state } = document.documentElement;
state.parsed = "false";
document.addEventListener("DOMContentLoaded", () => (state.parsed = "true"));
handleAppearance();
dismissMenus();
keepCommentsIn(offlineComments);

/** A page from file:// may start only a classic worker, and only from a blob. */
async function startEngine() {
  const script = new Blob([await embeddedText("worker")], { type: "text/javascript" });
  const engine = new Engine(URL.createObjectURL(script), { packed: await embeddedText("engine") });
  await engine.start();
  return engine;
}

/** @param {HTMLElement} root */
async function showExport(root) {
  // A browser would leave the page for the file.
  onDrop(({ name }) => explainStay(`This page holds one review, so it does not open ${name}.`));
  const engine = await startEngine().catch((error) => {
    const alert = root.querySelector("[data-alert]");
    alert?.replaceChildren(`Only the first page can be shown: ${messageOf(error)}`);
    alert?.removeAttribute("hidden");
    throw error;
  });
  await engine.open(embeddedArchive(Number(root.dataset.size)));
  await new ViewSwitcher(engine, root).adopt();
}

/** @param {HTMLElement} root */
async function showPicker(root) {
  const engine = startEngine();
  const picker = new Picker(root, engine, startEngine);
  await engine.catch((error) => {
    picker.refuse(`This viewer cannot start: ${messageOf(error)}`);
    throw error;
  });
}

const root = find(document, "[data-viewer], [data-picker]");
const shown = root.matches("[data-viewer]") ? showExport(root) : showPicker(root);
shown.then(() => reportEngine("ready"), () => reportEngine("failed"));
