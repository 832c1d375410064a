// The script of a served page, whose archive is read by Range requests.

import { Engine } from "./engine.js";
import { mountViewer } from "./viewer.js";

const root = document.querySelector("[data-viewer]");
if (root instanceof HTMLElement) {
  const { worker = "", module = "" } = document.currentScript?.dataset ?? {};
  const { archive = "", size } = root.dataset;
  const engine = new Engine(worker, { module, source: { kind: "range", url: archive, size: Number(size) } });
  mountViewer(root, engine).then(
    () => (document.documentElement.dataset.engine = "ready"),
    () => (document.documentElement.dataset.engine = "failed"),
  );
}
