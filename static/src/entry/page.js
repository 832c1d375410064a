// The script of a served page, whose archive is read by Range requests.

import { serverStore } from "../comments/server-store.js";
import { keepCommentsIn } from "../comments/stores.js";
import { messageOf } from "../dom/text.js";
import { localizeTimes } from "../dom/times.js";
import { Engine } from "../engine/engine.js";
import { Relay } from "../engine/relay.js";
import { handleAppearance } from "../viewer/controls/appearance.js";
import { LivePage } from "../viewer/live/live-page.js";
import { awaitPullStatus } from "../viewer/live/pull-status.js";
import { dismissMenus, handleSeenForms, ignoreSecondClicks, seeOpenTurn } from "../viewer/live/turn-controls.js";
import { mountViewer, reportEngine } from "../viewer/mount.js";
import { showAlert } from "../viewer/viewer.js";

const { worker = "", module = "" } = document.currentScript?.dataset ?? {};
const root = document.querySelector("[data-viewer]");

handleAppearance();
dismissMenus();
ignoreSecondClicks();
// Loading date formats and starting the worker would delay the prerendered rows. A hidden tab has no paint to wait for.
if (root && !document.hidden) requestAnimationFrame(() => setTimeout(start));
else start();

function start() {
  if (root instanceof HTMLElement) void startViewer(root);
  localizeTimes(document);
  const shell = document.querySelector("[data-events]");
  const live = shell instanceof HTMLElement ? new LivePage(shell) : undefined;
  const refresh = () => void live?.refresh();
  handleSeenForms(refresh);
  seeOpenTurn(refresh);
  void awaitPullStatus();
}

/** @param {HTMLElement} viewer */
async function startViewer(viewer) {
  const { archive = "", size } = viewer.dataset;
  const engine = new Engine(worker, { url: module }, new Relay(archive, module));
  // If this fails, the viewer's first call fails alike.
  engine.open({ kind: "range", url: archive, size: Number(size) }).catch(() => {});
  const failure = engine.start().catch(messageOf);
  keepCommentsIn(serverStore);
  try {
    await mountViewer(viewer, engine);
  } catch {
    return reportEngine("failed");
  }
  const cause = await failure;
  if (cause !== undefined) {
    showAlert(viewer, `The server draws the rows, and search and the Overview are off: ${cause}`);
  }
  reportEngine(cause === undefined ? "ready" : "relayed");
}
