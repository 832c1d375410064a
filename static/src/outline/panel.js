/** @import { Analysis } from "../overview/analysis.js" */
/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { Outline } from "./types.js" */
import { element, find, findAll, numberAt, onLink, visible } from "../dom/elements.js";
import { remember, setting } from "../dom/settings.js";
import { retryNote, statusWords } from "../overview/parts.js";
import { drawOrder, drawOutline } from "./lists.js";
import { drawCard, readOutline } from "./symbols.js";

/** @typedef {"files" | "order" | "outline"} Tab */

/** @type {Record<Tab, string>} */
const TABS = { files: "Files", order: "Order", outline: "Outline" };
const UNEXPLAINED =
  "This page has made the analysis itself, and cannot parse. Open the change with quire, or download it "
  + "from there.";

/** Offers the order to read in, and the outline, in the place of the file tree. ] and [ follow the one that shows. */
export class OutlinePanel {
  #viewer;
  #analysis;
  /** @type {Tab} */
  #tab = "files";
  /** @type {Outline | undefined} */
  #outline;
  #tabs = element("div", { class: "switch panel-tabs", role: "group", "aria-label": "List" });
  #filter = element("input", { type: "search", placeholder: "Filter symbols", "aria-label": "Filter symbols" });
  #finder = element("div", { class: "finder symbol-finder" }, this.#filter);
  #list = element("div", { class: "outline", "data-outline": "", hidden: "" });

  /**
   * @param {Viewer} viewer
   * @param {Analysis} analysis
   */
  constructor(viewer, analysis) {
    this.#viewer = viewer;
    this.#analysis = analysis;
    const { fileList } = viewer;
    for (const [tab, label] of /** @type {[Tab, string][]} */ (Object.entries(TABS))) {
      const button = element("button", { "data-panel-tab": tab }, label);
      button.addEventListener("click", () => void this.choose(tab));
      this.#tabs.append(button);
    }
    fileList.panel.prepend(this.#tabs);
    find(fileList.panel, "[data-file-list]").after(this.#finder, this.#list);
    void this.#show("files");
    fileList.addEventListener("finding", () => void this.#show("files"));
    fileList.addEventListener("marked", () => this.#mark());
    // The tree's own keys are not for these.
    for (const part of [this.#tabs, this.#finder, this.#list]) part.dataset.ownKeys = "";
    this.#filter.addEventListener("input", () => this.#draw());
    onLink(this.#list, ".symbol > a", (link, event) => event.detail < 2 && this.#toggle(link));
    onLink(this.#list, ".place", () => fileList.close());

    // An analysis that must be asked for is not worth starting only for this.
    let kept = setting("panel");
    analysis.watch(({ state }) => {
      if (state === "absent" || (kept !== "order" && kept !== "outline")) return;
      const tab = kept;
      kept = "";
      queueMicrotask(() => void this.#show(tab)); // to ask the analysis while it is starting would start it again
    });
  }

  get showsOutline() {
    return this.#tab === "outline" && this.#list.offsetWidth > 0;
  }

  /** @param {Tab} tab */
  choose(tab) {
    remember("panel", tab);
    return this.#show(tab);
  }

  /**
   * Lists the definition and the uses of the changed symbol with a name, or else those whose titles hold it.
   * @param {string} name
   */
  async showName(name) {
    await this.choose("outline");
    this.#viewer.fileList.open();
    const symbols = this.#outline?.symbols ?? [];
    const named = symbols.filter((each) => each.name === name || each.previous_name === name);
    this.#filter.value = named.length === 1 ? "" : name;
    this.#draw();
    if (named.length !== 1) return;
    const link = find(this.#list, `[data-symbol="${symbols.indexOf(named[0])}"] > a`);
    this.#expand(link);
    link.scrollIntoView({ block: "start" });
  }

  /** @param {Tab} tab */
  async #show(tab) {
    const { fileList } = this.#viewer;
    this.#tab = tab;
    fileList.panel.dataset.tab = tab;
    for (const button of findAll(this.#tabs, "button")) button.ariaPressed = String(button.dataset.panelTab === tab);
    this.#list.hidden = tab === "files";
    this.#finder.hidden = tab !== "outline";
    this.#viewer.fileOrder = undefined;
    this.#list.replaceChildren();
    if (tab === "files") return;
    this.#list.append(about(statusWords(this.#analysis.status)));
    try {
      this.#outline = await readOutline(this.#analysis);
      if (tab !== this.#tab) return;
      const order = this.#outline?.order.flatMap((group) => group.files.map(({ file }) => Number(file)));
      this.#viewer.fileOrder = order?.length ? order : undefined;
      this.#draw();
    } catch (error) {
      this.#list.replaceChildren(retryNote(error, () => void this.#show(tab)));
    }
  }

  #draw() {
    const [outline, { review }, filter] = [this.#outline, this.#viewer, this.#filter.value.trim()];
    if (!outline) return this.#list.replaceChildren(about(UNEXPLAINED));
    const items = this.#tab === "order" ? drawOrder(review, outline) : drawOutline(review, outline, filter);
    const nothing = filter ? "No symbol of that name has changed." : "No symbol is known to have changed.";
    const lead = this.#tab === "order" ? "Definitions come before their uses. ] and [ follow this order." : nothing;
    const showsLead = this.#tab === "order" ? items.length > 0 : items.length === 0;
    this.#list.replaceChildren(...(showsLead ? [about(lead)] : []), ...items, ...outline.notes.map(about));
    this.#list.scrollTop = 0;
    this.#mark();
  }

  /** Shows which file is being read, and which are viewed. */
  #mark() {
    const { place, fileList } = this.#viewer;
    for (const entry of findAll(this.#list, ".entry")) {
      const file = Number(entry.dataset.entry);
      const arrives = file === place.file && !entry.ariaCurrent;
      entry.ariaCurrent = file === place.file ? "true" : null;
      entry.toggleAttribute("data-is-viewed", fileList.tree.viewed.has(file));
      // A symbol's uses stay in sight while they are followed.
      if (arrives && !this.#list.querySelector("[data-uses]")) entry.scrollIntoView({ block: "nearest" });
    }
  }

  /** @param {HTMLElement} link */
  #toggle(link) {
    if (link.ariaExpanded === "true") return this.#expand(undefined);
    const top = link.getBoundingClientRect().top;
    const symbol = this.#expand(link);
    this.#list.scrollTop += link.getBoundingClientRect().top - top; // a card above it may have closed
    if (symbol) void this.#viewer.goTo({ file: symbol.file, offset: symbol.offset }, { mark: true, visit: true });
  }

  /** @param {HTMLElement | undefined} link the one symbol whose uses are to show */
  #expand(link) {
    this.#list.querySelector("[data-uses]")?.remove();
    this.#list.querySelector("[aria-expanded=true]")?.setAttribute("aria-expanded", "false");
    const symbol = link && this.#outline?.symbols[numberAt(link, "symbol")];
    if (!symbol) return undefined;
    link.ariaExpanded = "true";
    link.parentElement?.append(drawCard(this.#viewer.review, symbol));
    return symbol;
  }
}

/** @param {string} text */
const about = (text) => element("p", { class: "about remark" }, ...visible(text));
