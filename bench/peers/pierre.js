import { CodeView, parsePatchFiles } from "@pierre/diffs";
import { getOrCreateWorkerPoolSingleton } from "@pierre/diffs/worker";

const theme = { light: "pierre-light", dark: "pierre-dark" };

// The pool takes highlighting off the main thread, and starts while the patch downloads.
const workers = getOrCreateWorkerPoolSingleton({
  poolOptions: { workerFactory: () => new Worker("/pierre-worker.js", { type: "module" }) },
  highlighterOptions: { theme },
});
const view = new CodeView({ theme, diffStyle: "unified", stickyHeaders: true }, workers);
view.setup(document.getElementById("review"));

/** Returns the id of the last item. @param {string} patch */
function show(patch) {
  // Quire shows a patch's lines in their own order too, so the peer is spared its realignment.
  const commits = parsePatchFiles(patch, { cacheKeyPrefix: "review", disableLineMatching: true });
  const items = commits.flatMap(commit => commit.files).map(fileDiff => ({
    id: fileDiff.name,
    type: "diff",
    fileDiff,
  }));
  view.setItems(items);
  return items.at(-1).id;
}

const lastId = await fetch("/review.patch").then(response => response.text()).then(show);

globalThis.renderedItems = () => view.getRenderedItems();
globalThis.showLastFile = () => view.scrollTo({ type: "item", id: lastId, align: "start", behavior: "instant" });
