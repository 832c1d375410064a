/** @import { Attachment, Writing } from "./types.js" */
import { element, messageOf, visible } from "../dom/elements.js";
import { button } from "./templates.js";

const MAX_FILES = 10;
const MAX_MIB = 50;
const LIMITS = `${MAX_FILES} files and ${MAX_MIB} MiB`;

/** @param {number} bytes */
function sizeOf(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

/** @param {Attachment[]} attachments */
export function drawAttachments(attachments) {
  const items = attachments.map(({ name, size, url, image }) => {
    if (image) {
      return element("li", {},
        element("a", { href: url, target: "_blank", title: name },
          element("img", { src: url, alt: name, loading: "lazy" })));
    }
    return element("li", {}, element(url ? "a" : "span", url ? { href: url, download: name } : {}, ...visible(name)),
      element("small", {}, sizeOf(size)));
  });
  return element("ul", { class: "attachments" }, ...items);
}

/** The files of a comment that is being written: picked, pasted or dropped. */
export class Tray {
  list = element("ul", { class: "attachments" });
  #writing;
  #attach;
  #changed;
  /** @type {Map<File, Promise<boolean>>} */
  #uploads = new Map();

  /**
   * @param {Writing} writing
   * @param {(file: File) => Promise<Attachment>} attach
   * @param {(trouble: string) => void} changed
   */
  constructor(writing, attach, changed) {
    this.#writing = writing;
    this.#attach = attach;
    this.#changed = changed;
    this.#draw();
  }

  /**
   * Takes the files that are pasted or dropped on a form.
   * @param {HTMLElement} form
   * @returns {HTMLElement[]} the controls that pick some
   */
  serve(form) {
    /** @type {(event: Event, data: DataTransfer | null) => void} */
    const take = (event, data) => {
      if (!data?.files.length) return;
      event.preventDefault();
      this.#add([...data.files]);
    };
    // Office programs put a picture of copied text beside the text itself.
    form.addEventListener("paste",
      (event) => event.clipboardData?.types.includes("text/rtf") || take(event, event.clipboardData));
    form.addEventListener("drop", (event) => take(event, event.dataTransfer));
    form.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    const input = /** @type {HTMLInputElement} */ (element("input", { type: "file", multiple: "", hidden: "" }));
    input.addEventListener("change", () => {
      this.#add([...(input.files ?? [])]);
      input.value = "";
    });
    return [
      button("attach", "Attach", () => input.click(), { class: "quiet", title: `Pick, paste or drop up to ${LIMITS}` }),
      input,
    ];
  }

  /** Resolves to whether all uploads under way have succeeded. */
  async settled() {
    return (await Promise.all(this.#uploads.values())).every(Boolean);
  }

  /** @param {File[]} files */
  #add(files) {
    if (this.#writing.key) return;
    const refused = files.filter((file) => {
      const all = [...this.#writing.attachments, ...this.#uploads.keys(), file];
      if (all.length > MAX_FILES || all.reduce((sum, { size }) => sum + size, 0) > MAX_MIB * 2 ** 20) return true;
      this.#uploads.set(file, this.#upload(file));
      return false;
    });
    this.#draw();
    if (refused.length > 0) {
      this.#changed(`Not attached: ${refused.map(({ name }) => name).join(", ")}. A comment holds at most ${LIMITS}.`);
    }
  }

  /** @param {File} file */
  async #upload(file) {
    let trouble = "";
    await this.#attach(file).then((attachment) => this.#writing.attachments.push(attachment),
      (error) => (trouble = `${file.name} could not be attached: ${messageOf(error)}.`));
    this.#uploads.delete(file);
    this.#draw();
    this.#changed(trouble);
    return !trouble;
  }

  /** @param {Attachment} attachment */
  #remove(attachment) {
    if (this.#writing.key) return;
    this.#writing.attachments = this.#writing.attachments.filter((each) => each !== attachment);
    this.#draw();
    this.#changed("");
  }

  #draw() {
    /** @type {(name: string, note: string, ...more: Node[]) => HTMLElement} */
    const item = (name, note, ...more) =>
      element("li", {}, element("span", {}, ...visible(name)), element("small", {}, note), ...more);
    this.list.replaceChildren(
      ...this.#writing.attachments.map((each) =>
        item(each.name, sizeOf(each.size),
          button("detach", "×", () => this.#remove(each), { class: "quiet", "aria-label": `Remove ${each.name}` }))
      ),
      ...[...this.#uploads.keys()].map(({ name }) => item(name, "Uploading…")),
    );
  }
}
