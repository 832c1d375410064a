/** @import { Item } from "./types.js" */
/** @import { Surface } from "../viewer/types.js" */
import { findAll, messageOf, onLink } from "../dom/elements.js";
import { keepInSight } from "../overview/filter/switch.js";
import { Desk, placeOfItem } from "./controller.js";
import { offerLines } from "./gutter.js";
import { Inline } from "./inline-threads.js";
import { Panel } from "./panel.js";
import { SendBar } from "./send-bar.js";
import { storeFor } from "./stores.js";
import { button } from "./templates.js";

/** @param {string} hash */
const commentIn = (hash) => /^#comment-([\w-]+)$/.exec(hash)?.[1];

/** @param {Surface} surface */
export function attach(surface) {
  const store = storeFor(surface);
  if (!store) return;
  const { root, signal } = surface;
  const linked = commentIn(location.hash); // scrolling soon rewrites the address
  let unreadable = false;
  const desk = new Desk(surface, store, { changed, bring, unread, say: (message, failed) => bar.say(message, failed) });
  const { book } = desk;
  const [inline, panel, bar] = [new Inline(surface, desk), new Panel(surface, desk), new SendBar(desk)];

  function changed() {
    if (signal.aborted) return;
    const prerendered = book.complete || book.threads.size > 0 ? findAll(root, "[data-static-comments]") : [];
    if (prerendered.length > 0) surface.hold(() => prerendered.forEach((each) => each.remove()));
    keepInSight(surface, [...book.threads.values(), ...desk.loose()].flatMap((item) => placeOfItem(item) ?? []));
    inline.draw();
    panel.draw();
    bar.draw(panel.open);
    if (book.complete) root.dataset.comments = "ready";
  }

  /** @param {Item} item */
  async function bring(item) {
    const subject = ("writing" in item && book.threads.get(item.writing.thread)) || item;
    const place = placeOfItem(subject);
    if (!place) return panel.bring(subject);
    panel.uncover();
    await inline.bring(subject, place);
  }

  /** @param {unknown} error */
  function unread(error) {
    if (unreadable) return;
    unreadable = true;
    bar.say(`The comments ${book.complete ? "may be out of date" : "could not be read"}: ${messageOf(error)}.`, true, [
      button("reload", "Try again", () => void load(), { class: "quiet" }),
    ]);
  }

  async function load() {
    await book.read().then(() => {
      if (unreadable) bar.say("");
      unreadable = false;
    }, unread);
  }

  /** @param {string | undefined} comment */
  async function open(comment) {
    if (!comment || !book.complete) return;
    const thread = book.holding(comment);
    if (thread) await desk.show(thread);
    else bar.say("The comment that this link names was deleted, or is another person's draft.", true);
  }

  async function start() {
    desk.restore();
    const loaded = load();
    store?.follow?.((thread) => (unreadable ? void load() : book.readSoon(thread)), loaded);
    await loaded;
    await open(linked);
  }

  root.append(bar.root);
  for (const link of findAll(root, "[data-comment-link]")) link.hidden = true;
  if (store.writable) {
    offerLines(surface, desk);
    surface.key("C", "Comment on the whole review", () => void desk.write({}));
  }
  surface.key("l", "List all comments", () => panel.toggle());
  onLink(root, '.comment a[href^="#comment-"]', ({ hash }) => {
    if (!surface.review.link.startsWith("#")) history.replaceState(null, "", hash);
    void open(commentIn(hash));
  });
  window.addEventListener("hashchange", () => void open(commentIn(location.hash)), { signal });
  setTimeout(() => void start()); // after the viewer has said that it is ready
}
