/** @import { Surface } from "../viewer/types.js" */
import { analysisOf } from "./analysis.js";
import { offerOnlyLeft } from "./filter/switch.js";
import { markRows } from "./marks/row-marks.js";
import { Overview } from "./overview.js";
import { Ticks } from "./viewed-rules.js";

/** @param {Surface} surface */
export function attach(surface) {
  const analysis = analysisOf(surface);
  const ticks = new Ticks(surface, analysis);
  const overview = new Overview(surface, analysis, ticks);
  offerOnlyLeft(surface, analysis);
  let started = false;
  analysis.watch(({ state }) => {
    if (state !== "ready" || started) return;
    started = true;
    markRows(surface, analysis, ticks, (pattern) => overview.open(pattern));
    ticks.load().catch(() => {}); // the Overview says why
  });
}
