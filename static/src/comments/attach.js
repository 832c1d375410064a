/** @import { Viewer } from "../viewer/viewer.js" */
import { findAll, onLink } from "../dom/elements.js";
import { CommentController } from "./controller.js";
import { addLineButton } from "./gutter.js";
import { storeFor } from "./stores.js";

/** @param {string} hash */
const commentIn = (hash) => /^#comment-([\w-]+)$/.exec(hash)?.[1];

/** @param {Viewer} viewer */
export function attach(viewer) {
  const store = storeFor(viewer);
  if (!store) return;
  const { root, signal } = viewer;
  const linked = commentIn(location.hash); // scrolling soon rewrites the address
  const controller = new CommentController(viewer, store);

  for (const link of findAll(root, "[data-comment-link]")) link.hidden = true;
  if (store.writable) {
    addLineButton(viewer, controller);
    viewer.key("C", "Comment on the whole review", () => void controller.compose({}));
  }
  viewer.key("l", "List all comments", () => controller.panel.toggle());
  onLink(root, ".comment a[href^='#comment-']", ({ hash }) => {
    if (!viewer.review.link.startsWith("#")) history.replaceState(null, "", hash);
    void controller.showLinked(commentIn(hash));
  });
  window.addEventListener("hashchange", () => void controller.showLinked(commentIn(location.hash)), { signal });
  setTimeout(async () => { // after the viewer has said that it is ready
    await controller.start();
    await controller.showLinked(linked);
  });
}
