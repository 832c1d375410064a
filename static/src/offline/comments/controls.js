/** @import { ReviewComments } from "./review-comments.js" */
import { bindButtons, clone, fill, findButton } from "../../comments/templates.js";
import { element, find } from "../../dom/elements.js";
import { count, messageOf, several } from "../../dom/text.js";

const REVOKE_MS = 60_000;

/**
 * Draws the reader's name, the buttons that save and load a file, and where comments are kept.
 * @param {ReviewComments} all
 * @param {() => void} reread called when comments have changed by these controls
 * @param {AbortSignal} signal
 */
export function drawControls(all, reread, signal) {
  const root = clone("offline-controls");
  const author = /** @type {HTMLInputElement} */ (find(root, "input"));
  const chooser = /** @type {HTMLInputElement} */ (find(root, "[type=file]"));
  const outcome = find(root, "[role=status]");
  if (all.failure) fill(root, "[role=alert]", `The comments in this file cannot be read: ${all.failure}`);
  else find(root, "[role=alert]").remove();

  const update = () => {
    findButton(root, "save-file").toggleAttribute("disabled", all.comments.size + all.resolutions.size === 0);
    fill(root, "[data-kept]", whereKept(all));
    find(root, "[data-kept]").classList.toggle("failure", !all.storage.works);
    outcome.replaceChildren();
    if (document.activeElement !== author) author.value = all.author;
  };
  update();
  all.addEventListener("change", update, { signal });

  let formerly = all.author; // not what the name has been on the way, which may be somebody else's
  author.addEventListener("focus", () => (formerly = all.author));
  author.addEventListener("input", () => {
    all.rename(author.value.trim(), formerly);
    reread();
  });

  const save = () => {
    const file = all.save();
    const href = URL.createObjectURL(file);
    element("a", { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), REVOKE_MS);
    outcome.replaceChildren("To merge them: ", element("code", {}, `quire feedback import ${file.name}`));
  };
  bindButtons(root, { "save-file": save, "load": () => chooser.click() });
  chooser.addEventListener("change", async () => {
    const file = chooser.files?.[0];
    if (!file) return;
    const words = await all.load(file).then((loaded) => `Loaded ${several(loaded, "comment")}.`,
      (error) => `${file.name} cannot be loaded: ${messageOf(error)}.`);
    fill(root, "[role=status]", words);
    chooser.value = "";
    reread();
  });
  return root;
}

/** @param {ReviewComments} all */
function whereKept({ storage, unsaved: { size }, carried }) {
  return [
    size > 0 && `${count(size)} ${size === 1 ? "change is" : "changes are"} not saved to a file.`,
    storage.works
      ? "What you write is kept in this browser, where other local pages can read it, and reaches nobody until you save it."
      : "This browser's storage is full or turned off: what you write is lost with this page unless you save it.",
    carried.length > 0 && "The names on other comments are as this file gives them.",
  ].filter(Boolean).join(" ");
}
