// The script of a served page, whose archive is read by Range requests.

import { handleAppearance } from "./appearance.js";
import { serverStore } from "./comments/server.js";
import { keepCommentsIn } from "./comments/stores.js";
import { dismissMenus, handleSeenForms, seeOpenTurn } from "./controls.js";
import { Engine } from "./engine.js";
import { Live } from "./live.js";
import { localizeTimes } from "./times.js";
import { mountViewer } from "./viewer.js";

handleAppearance();
localizeTimes(document);

const root = document.querySelector("[data-viewer]");
if (root instanceof HTMLElement) {
  const { worker = "", module = "" } = document.currentScript?.dataset ?? {};
  const { archive = "", size } = root.dataset;
  const engine = new Engine(worker, { module: { url: module } });
  engine.open({ kind: "range", url: archive, size: Number(size) }).catch(() => {}); // the viewer's first call fails alike
  keepCommentsIn(serverStore);
  mountViewer(root, engine).then(
    () => (document.documentElement.dataset.engine = "ready"),
    () => (document.documentElement.dataset.engine = "failed"),
  );
}

const shell = document.querySelector("[data-events]");
const live = shell instanceof HTMLElement ? new Live(shell) : undefined;
const refresh = () => void live?.refresh();
handleSeenForms(refresh);
seeOpenTurn(refresh);
dismissMenus();
