/** @import { CommentController } from "./controller.js" */
/** @import { UnsentComment } from "./types.js" */
import { Composer } from "./composer.js";

/**
 * Opens a composer for all text that the browser keeps of this workspace, and holds them in step with other tabs.
 * @param {CommentController} controller
 * @param {AbortSignal} signal
 */
export async function takeUpUnsent(controller, signal) {
  const keeper = controller.store.unsent;
  const composerOf = (/** @type {string} */ id) => controller.composers.find(({ unsent }) => unsent.id === id);

  /** @type {(id: string, unsent?: UnsentComment) => void} gets no text once that is saved or discarded */
  const take = (id, unsent) => {
    const composer = composerOf(id);
    if (!unsent) controller.composers = controller.composers.filter((open) => open !== composer);
    else if (composer) composer.take(unsent);
    else controller.composers.push(new Composer(unsent, controller));
  };

  keeper.follow((id, unsent) => {
    take(id, unsent);
    controller.redraw();
  }, signal);
  window.addEventListener("beforeunload", (event) => {
    if (controller.composers.some(({ blank, kept }) => !blank && !kept)) event.preventDefault();
  }, { signal });

  for (const unsent of await keeper.all()) if (!composerOf(unsent.id)) take(unsent.id, unsent);
  for (const composer of controller.composers) if (composer.unsent.key) void composer.save();
  if (controller.composers.length > 0) controller.redraw();
}
