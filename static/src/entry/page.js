// The script of a served page, whose archive is read by Range requests.

import { serverStore } from "../comments/server-store.js";
import { keepCommentsIn } from "../comments/stores.js";
import { localizeTimes } from "../dom/times.js";
import { Engine } from "../engine/engine.js";
import { handleAppearance } from "../viewer/controls/appearance.js";
import { LivePage } from "../viewer/live/live-page.js";
import { awaitPullStatus } from "../viewer/live/pull-status.js";
import { dismissMenus, handleSeenForms, ignoreSecondClicks, seeOpenTurn } from "../viewer/live/turn-controls.js";
import { mountViewer } from "../viewer/mount.js";

const { worker = "", module = "" } = document.currentScript?.dataset ?? {};
const root = document.querySelector("[data-viewer]");

handleAppearance();
dismissMenus();
ignoreSecondClicks();
// Loading date formats and starting the worker would delay the prerendered rows. A hidden tab has no paint to wait for.
if (root && !document.hidden) requestAnimationFrame(() => setTimeout(start));
else start();

function start() {
  if (root instanceof HTMLElement) startViewer(root);
  localizeTimes(document);
  const shell = document.querySelector("[data-events]");
  const live = shell instanceof HTMLElement ? new LivePage(shell) : undefined;
  const refresh = () => void live?.refresh();
  handleSeenForms(refresh);
  seeOpenTurn(refresh);
  void awaitPullStatus();
}

/** @param {HTMLElement} viewer */
function startViewer(viewer) {
  const { archive = "", size } = viewer.dataset;
  const engine = new Engine(worker, { url: module });
  // If this fails, the viewer's first call fails alike.
  engine.open({ kind: "range", url: archive, size: Number(size) }).catch(() => {});
  keepCommentsIn(serverStore);
  mountViewer(viewer, engine).then(() => (document.documentElement.dataset.engine = "ready"),
    () => (document.documentElement.dataset.engine = "failed"));
}
