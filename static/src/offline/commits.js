// Draws the commits of a range, from the blanks of views/commits.templ.

/** @import { Engine } from "../engine/engine.js" */
/** @import { Manifest } from "../engine/types.js" */
/** @typedef {{id: string, author: string, date: string, message: string}} Commit */
/** @typedef {{commits: Commit[], total: number, note: string}} Commits As in docs/reference/format.md. */
import { element, find, findAll, visible } from "../dom/elements.js";
import { count, messageOf, several } from "../dom/text.js";
import { localizeTimes } from "../dom/times.js";
import { parseExtension } from "../engine/base64.js";
import { viewOfCommit } from "../engine/commit-views.js";
import { asCount, asObjects, asText, asTime } from "./comments/untrusted.js";
import { blank, enableLinks, linkTo } from "./frame.js";

const MAX_COMMITS = 250; // as in internal/model/commits.go

/**
 * @param {Engine} engine
 * @param {Manifest} manifest
 * @returns {Promise<Commits | undefined>}
 */
export async function readCommits(engine, { extensions }) {
  if (!extensions?.includes("commits")) return undefined;
  try {
    const list = parseExtension(await engine.call("extension", { name: "commits" }));
    const commits = asObjects(list.commits).slice(-MAX_COMMITS).map(commitFrom);
    return { commits, total: Math.max(asCount(list.total), commits.length), note: asText(list.note) };
  } catch (error) {
    return { commits: [], total: 0, note: `The commits could not be listed: ${messageOf(error)}` };
  }
}

/** @type {(given: any) => Commit} */
const commitFrom = (given) => ({
  id: asText(given.id),
  author: asText(given.author),
  date: asTime(given.date),
  message: asText(given.message),
});

/**
 * Adds the bar and the list to a viewer.
 * @param {HTMLElement} root
 * @param {Commits} list
 * @param {string} all the view of all changes
 */
export function drawCommits(root, list, all) {
  const { commits, total, note } = list;
  const whole = total === 1 && !note;
  const links = [all, ...commits.map(({ id }) => (whole ? all : viewOfCommit(id)))].map(linkTo);
  const shown = whole ? 0 : commits.findIndex(({ id }) => viewOfCommit(id) === root.dataset.view);
  const parts = blank("blank-commits");
  const [bar, panel] = [find(parts, ".commit-bar"), find(parts, ".commit-list")];
  enableLinks(parts);
  for (const link of findAll(parts, "[data-all-changes]")) link.setAttribute("href", links[0]);
  drawList(panel, list, links.slice(1), shown);

  const position = total - commits.length + shown + 1;
  const label = shown < 0 || whole ? several(total, "commit") : `Commit ${count(position)} of ${count(total)}`;
  find(bar, "button").textContent = label;
  drawStep(find(bar, "[data-commit-step=previous]"), links[shown]);
  drawStep(find(bar, "[data-commit-step=next]"), links[shown + 2]);
  if (shown >= 0) fillCommit(find(bar, ".shown"), commits[shown]);
  else find(bar, ".shown").replaceWith(element("p", { class: "shown" }, "All changes"));
  if (shown < 0) find(bar, "[data-all-changes]").remove();
  if (whole) { for (const link of findAll(parts, "[data-commit-step], [data-all-changes]")) link.remove(); }
  localizeTimes(parts);
  find(root, ".masthead").after(bar);
  root.append(panel);
}

/**
 * @param {HTMLElement} step
 * @param {string | undefined} link
 */
function drawStep(step, link) {
  if (link) return step.setAttribute("href", link);
  step.removeAttribute("href");
  Object.assign(step, { role: "link", ariaDisabled: "true" });
}

/**
 * @param {HTMLElement} panel
 * @param {Commits} list
 * @param {string[]} links
 * @param {number} shown
 */
function drawList(panel, { commits, total, note }, links, shown) {
  const earlier = total - commits.length;
  find(panel, "h2").textContent = several(total, "commit");
  const [noted, counted] = [find(panel, "[data-note]"), find(panel, "[data-earlier]")];
  noted.replaceChildren(...visible(note));
  noted.hidden = !note;
  counted.textContent = (counted.textContent ?? "").replace(/\d+ earlier commit/, several(earlier, "earlier commit"));
  counted.hidden = earlier === 0;
  const pattern = find(panel, "li");
  const items = commits.map((commit, i) => {
    const item = /** @type {HTMLElement} */ (pattern.cloneNode(true));
    fillCommit(item, commit);
    Object.assign(find(item, "a"), {
      href: links[i],
      ariaCurrent: i === shown ? "page" : null,
      autofocus: i === shown,
    });
    return item;
  });
  find(panel, "ol").setAttribute("start", String(earlier + 1));
  find(panel, "ol").replaceChildren(...items);
}

/**
 * @param {HTMLElement} holder
 * @param {Commit} commit
 */
function fillCommit(holder, { id, author, date, message }) {
  const [subject, ...lines] = message.split(/\r*\n/);
  find(holder, "[data-subject]").replaceChildren(...visible(subject.trim() || "(no message)"));
  find(holder, "[data-author]").replaceChildren(...visible(author));
  find(holder, "code").textContent = id.slice(0, 7);
  Object.assign(find(holder, "time"), { dateTime: date, textContent: date });
  const body = lines.slice(Math.max(lines.findIndex(Boolean), 0));
  if (body.length === 0) find(holder, ".body").remove();
  else find(holder, ".body").replaceChildren(...body.flatMap((line) => [...visible(line), element("br")]));
}
