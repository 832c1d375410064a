/** @import { Viewer } from "../viewer.js" */
import { element, find, findAll } from "../../dom/elements.js";
import { count, messageOf } from "../../dom/text.js";

/**
 * Gives images their dimensions, and their bytes where no server has them.
 * @param {Viewer} viewer
 */
export function attachImages(viewer) {
  viewer.drawn.onFile((section, file) => {
    for (const figure of findAll(section, ":scope > .images > [data-image]")) {
      show(viewer, figure, file.index).catch((error) => {
        figure.querySelector("img")?.remove();
        figure.append(element("p", { class: "note" }, `This image cannot be shown: ${messageOf(error)}`));
      });
    }
  });
}

/**
 * @param {Viewer} viewer
 * @param {HTMLElement} figure
 * @param {number} file
 */
async function show(viewer, figure, file) {
  const { side = "" } = figure.dataset;
  const type = figure.parentElement?.dataset.type;
  const image = figure.querySelector("img") ?? Object.assign(new Image(), { alt: `The image ${side} the change` });
  if (!image.src) {
    // Unlike a blob's URL, this one has no origin: an SVG that is opened by itself cannot reach the page's storage.
    image.src = `data:${type};base64,${await viewer.review.call("content", { file, side })}`;
  }
  if (!image.complete) {
    await new Promise((resolve) => ["load", "error"].forEach((event) => image.addEventListener(event, resolve)));
  }
  await image.decode().catch(() =>
    Promise.reject(new Error("it is damaged, or of a kind that this browser does not know."))
  );
  viewer.keepPosition(() => {
    if (!image.parentNode) figure.append(image);
    if (type !== "image/svg+xml") {
      find(figure, "figcaption").append(` · ${count(image.naturalWidth)} × ${count(image.naturalHeight)}`);
    }
  });
}
