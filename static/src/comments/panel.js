/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { CommentController } from "./controller.js" */
/** @import { Item, Thread } from "./types.js" */
import { find } from "../dom/elements.js";
import { count } from "../dom/text.js";
import { Composer } from "./composer.js";
import { PanelList } from "./panel-list.js";
import { bindButtons, clone, cloneButton, fill, findButton, setChildren } from "./templates.js";

/** @type {Record<string, (thread: Thread) => boolean>} by the action of their buttons */
const FILTERS = {
  "filter-all": () => true,
  "filter-open": ({ resolved }) => !resolved,
  "filter-resolved": ({ resolved }) => resolved,
  "filter-outdated": ({ outdated }) => outdated,
};

/** Lists every thread beside the rows, and shows those that have no place among them. */
export class CommentPanel {
  #root = clone("panel");
  #toggle = cloneButton("comments", () => this.toggle());
  #detail = find(this.#root, ".threads");
  #filter = "filter-all";
  #viewer;
  #controller;
  #list;
  /** @type {Item | undefined} */
  #revealed;

  /**
   * @param {Viewer} viewer
   * @param {CommentController} controller
   */
  constructor(viewer, controller) {
    this.#viewer = viewer;
    this.#controller = controller;
    this.#list = new PanelList(find(this.#root, ".comment-index"), controller);
    bindButtons(this.#root, {
      "comment-review": controller.store.writable && (() => controller.compose({})),
      "close-comments": () => this.toggle(),
    });
    for (const filter of Object.keys(FILTERS)) bindButtons(this.#root, { [filter]: () => this.#setFilter(filter) });
    this.#root.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !event.defaultPrevented) this.toggle();
    });
    find(viewer.root, ".reader").after(this.#root);
    viewer.tools.append(this.#toggle);
  }

  get open() {
    return !this.#root.hidden;
  }

  toggle() {
    this.#setOpen(!this.open);
    if (this.open) this.#list.root.focus();
    else this.#controller.returnFocus();
  }

  closeIfOverRows() {
    if (this.open && getComputedStyle(find(this.#viewer.root, ".reader")).marginRight === "0px") this.#setOpen(false);
  }

  /** @param {Item} item one without a place */
  reveal(item) {
    this.#revealed = item;
    this.#setOpen(true);
  }

  draw() {
    const total = this.#controller.cache.threads.size;
    Object.assign(find(this.#toggle, "b"), { textContent: total > 0 ? count(total) : "", hidden: total === 0 });
    if (!this.open) return;
    const threads = [...this.#controller.cache.threads.values()];
    for (const [filter, keeps] of Object.entries(FILTERS)) {
      const button = findButton(this.#root, filter);
      button.ariaPressed = String(filter === this.#filter);
      fill(button, "span", count(threads.filter(keeps).length));
    }
    const composers = ["filter-all", "filter-open"].includes(this.#filter)
      ? this.#controller.threadlessComposers()
      : [];
    this.#list.show([...composers, ...threads.filter(FILTERS[this.#filter]).sort(inReadingOrder)]);
    const detailed = this.#detailedItem();
    setChildren(this.#detail, detailed ? [this.#controller.elementOf(detailed)] : []);
  }

  /** The revealed item as it is by now, unless it is gone or has found a place. */
  #detailedItem() {
    const revealed = this.#revealed;
    if (revealed instanceof Composer) return this.#controller.threadlessComposers().find((each) => each === revealed);
    const thread = revealed && this.#controller.cache.threads.get(revealed.id);
    return thread?.place ? undefined : thread;
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.#root.hidden = !open;
    this.#toggle.ariaExpanded = String(open);
    this.#viewer.root.classList.toggle("with-comments", open);
    this.#controller.redraw();
  }

  /** @param {string} filter */
  #setFilter(filter) {
    this.#filter = filter;
    this.#list.root.scrollTop = 0;
    this.draw();
  }
}

/** @type {(a: Thread, b: Thread) => number} */
const inReadingOrder = ({ place: a }, { place: b }) =>
  (a?.file ?? -1) - (b?.file ?? -1) || (a?.end_offset ?? 0) - (b?.end_offset ?? 0);
