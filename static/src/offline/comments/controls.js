/** @import { Book } from "./review-comments.js" */
import { count, element, messageOf, visible } from "../../dom/elements.js";
import { storeName } from "./storage.js";

/**
 * Draws the reader's name, the buttons that save and load a file, and where comments are kept.
 * @param {Promise<Book>} opened
 * @param {() => void} reread called when comments have changed by these controls
 * @param {AbortSignal} signal
 */
export function drawControls(opened, reread, signal) {
  const panel = element("div", { class: "keeping" });
  opened.then((book) => fill(panel, book, reread, signal), () => {}); // the list says why
  return panel;
}

/**
 * @param {HTMLElement} panel
 * @param {Book} book
 * @param {() => void} reread
 * @param {AbortSignal} signal
 */
function fill(panel, book, reread, signal) {
  const name = Object.assign(document.createElement("input"), {
    value: book.author,
    placeholder: "Your name",
    ariaLabel: "Your name",
    maxLength: 60,
  });
  const chooser = Object.assign(document.createElement("input"), { type: "file", accept: ".json", hidden: true });
  const save = element("button", { class: "button primary", type: "button", "data-save-comments": "" },
    "Save comments");
  const load = element("button", { class: "button", type: "button" }, "Load…");
  const [kept, outcome] = [element("p", { "data-kept": "" }), element("p", { role: "status" })];
  panel.append(element("div", {}, name, load, save, chooser), kept, outcome);
  if (book.failure) {
    panel.append(
      element("p", { class: "failure", role: "alert" },
        ...visible(`The comments in this file cannot be read: ${book.failure}`)),
    );
  }

  const update = () => {
    save.toggleAttribute("disabled", book.comments.size + book.resolutions.size === 0);
    kept.textContent = whereKept(book);
    kept.classList.toggle("failure", !book.shelf.works);
    outcome.replaceChildren();
  };
  update();
  book.addEventListener("change", update, { signal });
  name.addEventListener("input", () => storeName(book.author = name.value.trim()));
  name.addEventListener("change", reread);
  save.addEventListener("click",
    () => outcome.replaceChildren("To merge them: ", element("code", {}, `quire feedback import ${book.save()}`)));
  load.addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const file = chooser.files?.[0];
    if (!file) return;
    const words = await book.load(file).then((n) => `Loaded ${count(n)} ${n === 1 ? "comment" : "comments"}.`,
      (error) => `${file.name} cannot be loaded: ${messageOf(error)}.`);
    outcome.replaceChildren(...visible(words));
    chooser.value = "";
    reread();
  });
}

/** @param {Book} book */
function whereKept({ shelf, unsaved: { size }, carried }) {
  return [
    size > 0 && `${count(size)} ${size === 1 ? "change is" : "changes are"} not saved to a file.`,
    shelf.works
      ? "What you write is kept in this browser, where other local pages can read it, and reaches nobody until you save it."
      : "This browser's storage is full or turned off: what you write is lost with this page unless you save it.",
    carried.length > 0 && "The names on other comments are as this file gives them.",
  ].filter(Boolean).join(" ");
}
