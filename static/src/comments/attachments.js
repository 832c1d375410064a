/** @import { Attachment, CommentStore, UnsentComment } from "./types.js" */
import { find } from "../dom/elements.js";
import { messageOf } from "../dom/text.js";
import { sizeLabel } from "./labels.js";
import { bindButtons, clone, fill, findButton } from "./templates.js";

const MAX_FILES = 10;
const MAX_MIB = 50;
const LIMITS = `${MAX_FILES} files and ${MAX_MIB} MiB`;

/** The files of a comment that is being written: picked, pasted or dropped. */
export class AttachmentList {
  #list;
  #unsent;
  #attach;
  #changed;
  /** @type {Map<File, Promise<boolean>>} */
  #uploads = new Map();

  /**
   * @param {HTMLElement} form
   * @param {UnsentComment} unsent
   * @param {CommentStore["attach"]} attach without it, the form takes no files
   * @param {(problem: string) => void} changed
   */
  constructor(form, unsent, attach, changed) {
    this.#list = find(form, ".attachments");
    this.#unsent = unsent;
    this.#attach = attach;
    this.#changed = changed;
    this.draw();
    const input = /** @type {HTMLInputElement} */ (find(form, "[type=file]"));
    findButton(form, "attach").title = `Pick, paste or drop up to ${LIMITS}`;
    bindButtons(form, { attach: attach && (() => input.click()) });
    input.addEventListener("change", (event) => {
      this.#add(event, input.files);
      input.value = "";
    });
    form.addEventListener("paste", (event) => {
      // Office programs put a picture of copied text beside the text itself.
      if (!event.clipboardData?.types.includes("text/rtf")) this.#add(event, event.clipboardData?.files);
    });
    form.addEventListener("drop", (event) => this.#add(event, event.dataTransfer?.files));
    form.addEventListener("dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    });
  }

  /** Resolves to whether all uploads under way have succeeded. */
  async allUploaded() {
    return (await Promise.all(this.#uploads.values())).every(Boolean);
  }

  /**
   * @param {Event} event
   * @param {FileList | null | undefined} files
   */
  #add(event, files) {
    if (!files?.length) return;
    event.preventDefault();
    if (this.#unsent.key) return;
    if (!this.#attach) return this.#changed("A comment that is written offline takes no files.");
    const refused = [];
    for (const file of files) {
      const all = [...this.#unsent.attachments, ...this.#uploads.keys(), file];
      const bytes = all.reduce((sum, { size }) => sum + size, 0);
      if (all.length > MAX_FILES || bytes > MAX_MIB * 2 ** 20) refused.push(file.name);
      else this.#uploads.set(file, this.#upload(file));
    }
    this.draw();
    if (refused.length > 0) this.#changed(`Not attached: ${refused.join(", ")}. A comment holds at most ${LIMITS}.`);
  }

  /** @param {File} file */
  async #upload(file) {
    let problem = "";
    await this.#attach?.(file).then((attachment) => this.#unsent.attachments.push(attachment),
      (error) => (problem = `${file.name} could not be attached: ${messageOf(error)}.`));
    this.#uploads.delete(file);
    this.draw();
    this.#changed(problem);
    return !problem;
  }

  /** @param {Attachment} attachment */
  #remove(attachment) {
    if (this.#unsent.key) return;
    this.#unsent.attachments = this.#unsent.attachments.filter((each) => each !== attachment);
    this.draw();
    this.#changed("");
  }

  draw() {
    this.#list.replaceChildren();
    for (const file of [...this.#unsent.attachments, ...this.#uploads.keys()]) {
      const item = this.#list.appendChild(clone("composer", "li"));
      const uploaded = !(file instanceof File);
      fill(item, "span", file.name);
      if (uploaded) fill(item, "small", sizeLabel(file.size));
      findButton(item, "detach").ariaLabel = `Remove ${file.name}`;
      bindButtons(item, { detach: uploaded && (() => this.#remove(file)) });
    }
  }
}
