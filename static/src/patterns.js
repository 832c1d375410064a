/** @import { Surface } from "./types.js" */
import { analysisOf } from "./patterns/analysis.js";
import { offerOnlyLeft } from "./patterns/left.js";
import { Overview } from "./patterns/overview.js";
import { markRows } from "./patterns/rowmarks.js";
import { Ticks } from "./patterns/ticks.js";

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
