// The table of changed packages. views/packages.templ draws the same without scripts.

/** @import { Viewer } from "../viewer/viewer.js" */
/** @import { Analysis } from "./analysis.js" */
import { actionButton, element, visible, warningNote } from "../dom/elements.js";
import { count, messageOf } from "../dom/text.js";
import { MAX_ITEMS } from "./analysis.js";
import { PagedList, placeLink, slicesOf } from "./parts.js";

/**
 * @typedef {{path: string, file: number, unread: string, summary: string, notes: string[], concerns: number}} Lockfile
 * @typedef {object} Package
 * @property {string} name
 * @property {string} path
 * @property {number} file
 * @property {string} change
 * @property {string[]} before
 * @property {string[]} after
 * @property {boolean | null} direct
 * @property {string[]} details
 * @property {{reason: string}[]} concerns
 * @typedef {{lockfiles: Lockfile[], packages: Package[], limits: string[]}} Report
 */

const PAGE_LOCKFILES = 10;
const PAGE_PACKAGES = 20;
const MAX_VERSIONS = 50;
const COLUMNS = ["Package", "Before", "After", "Dependency"];
const NOT_MADE = "Packages are not listed, since this page analysed the review itself. "
  + "Open it with quire view, or pack it with --patterns.";

export class PackageTable {
  #viewer;
  #analysis;
  #root = element("section", { "data-part": "packages", tabindex: -1 });
  #filter = element("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter the packages" });
  #lockfile = element("select", { "aria-label": "The lockfile whose packages are listed" });
  /** @type {() => unknown} */
  #showFiltered = () => {};

  /**
   * @param {Viewer} viewer
   * @param {Analysis} analysis
   * @param {() => Promise<unknown>} openOverview resolves once the Overview is drawn
   */
  constructor(viewer, analysis, openOverview) {
    this.#viewer = viewer;
    this.#analysis = analysis;
    for (const control of [this.#filter, this.#lockfile]) control.addEventListener("input", () => this.#showFiltered());
    let started = false;
    analysis.watch(({ state }) => {
      if (state !== "ready" || started) return;
      started = true;
      viewer.drawn.onBlock((block, { index }) => {
        if (block.dataset.folded !== "lockfile") return;
        this.#explainFold(block, index, openOverview).catch(() => {}); // the Overview says why
      });
    });
  }

  /** Returns the section for the Overview, unless no lockfile changed. */
  async section() {
    const heading = element("h2", {}, "Packages");
    const about = element("p", { class: "about" }, "From the lockfiles alone. Those to check come first.");
    this.#root.replaceChildren(element("header", {}, heading, about));
    try {
      const report = await this.#read();
      if (report ? report.lockfiles.length === 0 : !(await this.#hintsAtDependencies())) return [];
      if (report) heading.append(" ", element("span", {}, count(report.packages.length)));
      this.#root.append(...(report ? await this.#draw(report) : [warningNote(NOT_MADE)]));
    } catch (error) { // offline, the report is whatever the archive's maker wrote
      this.#root.append(warningNote(`The packages could not be read: ${messageOf(error)}.`));
    }
    return [this.#root];
  }

  async #hintsAtDependencies() {
    const { items } = await this.#analysis.list("hints", { from: 0, limit: MAX_ITEMS });
    return items.some(({ rule }) => rule === "dependencies");
  }

  #read() {
    return /** @type {Promise<Report | undefined>} */ (this.#analysis.explanation("packages"));
  }

  /** @param {Report} report */
  async #draw({ lockfiles, packages, limits }) {
    const files = new PagedList("lockfiles", PAGE_LOCKFILES, slicesOf(lockfiles), (each) => this.#drawLockfile(each));
    await files.show();
    const above = [files.root, ...limits.map(warningNote)];
    if (packages.length === 0) return above;

    const several = lockfiles.length > 1;
    this.#lockfile.hidden = !several;
    this.#lockfile.replaceChildren(element("option", { value: "" }, "All lockfiles"),
      ...lockfiles.map(({ file, path }) => element("option", { value: file }, String(path))));
    const head = element("thead", {}, element("tr", {}, ...COLUMNS.map((name) => element("th", {}, name))));
    const table = element("table", { class: "packages", "aria-label": "Packages" }, head);
    const none = element("p", { class: "about", role: "status" });
    const rows = new PagedList("packages", PAGE_PACKAGES, async (slice) => {
      const page = await slicesOf(packages.filter((each) => this.#matches(each)))(slice);
      table.replaceChildren(head, ...page.items.map((each) => drawPackage(each, several)));
      none.textContent = page.total === 0 ? "No changed package matches." : "";
      return page;
    }, () => []);
    // The list lends only its pager, since its items cannot be rows of a table.
    rows.root.firstElementChild?.replaceWith(table);
    this.#showFiltered = () => rows.show();
    await rows.show();
    return [...above, element("div", { class: "package-filters" }, this.#filter, this.#lockfile), rows.root, none];
  }

  /** @param {Package} each */
  #matches({ name, file }) {
    const inLockfile = this.#lockfile.value === "" || this.#lockfile.value === String(file);
    return inLockfile && name.toLowerCase().includes(this.#filter.value.trim().toLowerCase());
  }

  /** @param {Lockfile} lockfile */
  #drawLockfile({ path, file, unread, summary, notes }) {
    const link = placeLink(this.#viewer.review, { file: Number(file), path, offset: null });
    const words = element("span", { class: unread ? "differs" : "" }, ...visible(summary));
    return [
      element("div", { class: "lockfile", "data-lockfile": path }, element("p", {}, link, " ", words),
        ...notes.map((note) => element("p", { class: "about" }, ...visible(note)))),
    ];
  }

  /**
   * Has a folded lockfile say what changed in it.
   * @param {HTMLElement} block
   * @param {number} file
   * @param {() => Promise<unknown>} openOverview
   */
  async #explainFold(block, file, openOverview) {
    const lockfile = (await this.#read())?.lockfiles.find((each) => each.file === file);
    const unfold = block.querySelector("[data-unfold]");
    if (!lockfile || !unfold || block.querySelector("[data-packages]")) return;
    const words = element("span", { "data-packages": lockfile.concerns > 0 ? "concerns" : "" },
      ...visible(lockfile.summary), " ");
    const button = actionButton("Show the packages", async () => {
      await openOverview();
      [this.#filter.value, this.#lockfile.value] = ["", String(file)];
      await this.#showFiltered();
      this.#root.scrollIntoView();
      this.#root.focus({ preventScroll: true });
    });
    unfold.before(words, ...(lockfile.unread ? [] : [button]));
  }
}

/**
 * @param {Package} each
 * @param {boolean} withPath
 */
function drawPackage({ name, path, change, before, after, direct, details, concerns }, withPath) {
  const title = element("th", { scope: "row" }, ...visible(name));
  if (withPath) title.append(" ", element("small", {}, ...visible(path)));
  const known = direct ? "direct" : "indirect";
  const rows = element("tbody", { "data-package": name, "data-change": change },
    element("tr", {}, title, drawVersions(before, after, "gone"), drawVersions(after, before, "new"),
      element("td", {}, direct === null ? "unknown" : known)));
  if (concerns.length + details.length === 0) return rows;
  const reasons = element("b", { class: "differs" }, ...visible(concerns.map(({ reason }) => reason).join(" ")));
  rows.append(
    element("tr", {}, element("td", { colspan: COLUMNS.length }, reasons, " ", ...visible(details.join(" ")))),
  );
  return rows;
}

/**
 * @param {string[]} versions
 * @param {string[]} others those of the other side
 * @param {string} mark the class of a version that the other side lacks
 */
function drawVersions(versions, others, mark) {
  const cell = element("td", {}, versions.length === 0 ? "none" : "");
  for (const version of versions.slice(0, MAX_VERSIONS)) {
    cell.append(element("code", { class: others.includes(version) ? "" : mark }, ...visible(version)), " ");
  }
  if (versions.length > MAX_VERSIONS) cell.append(`and ${count(versions.length - MAX_VERSIONS)} more`);
  return cell;
}
