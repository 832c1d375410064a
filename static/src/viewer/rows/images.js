/** @import { Surface } from "../types.js" */
import { count, element, find, findAll, messageOf } from "../../dom/elements.js";

/**
 * Gives images their dimensions, and their bytes where no server has them.
 * @param {Surface} viewer
 */
export function attach(viewer) {
  viewer.on("file", (section, file) => {
    for (const figure of findAll(section, ":scope > .images > [data-image]")) {
      show(viewer, figure, file.index).catch((error) => {
        figure.querySelector("img")?.remove();
        figure.append(element("p", { class: "note" }, `This image cannot be shown: ${messageOf(error)}`));
      });
    }
  });
}

/**
 * @param {Surface} viewer
 * @param {HTMLElement} figure
 * @param {number} file
 */
async function show({ review, hold }, figure, file) {
  const { side = "" } = figure.dataset;
  const type = figure.parentElement?.dataset.type;
  const image = figure.querySelector("img") ?? Object.assign(new Image(), { alt: `The image ${side} the change` });
  if (!image.src) {
    // Unlike a blob's URL, this one has no origin: an SVG that is opened by itself cannot reach the page's storage.
    image.src = `data:${type};base64,${await review.call("content", { file, side })}`;
  }
  if (!image.complete) {
    await new Promise((resolve) => ["load", "error"].forEach((event) => image.addEventListener(event, resolve)));
  }
  await image.decode().catch(() =>
    Promise.reject(new Error("it is damaged, or of a kind that this browser does not know."))
  );
  hold(() => {
    if (!image.parentNode) figure.append(image);
    if (type !== "image/svg+xml") {
      find(figure, "figcaption").append(` · ${count(image.naturalWidth)} × ${count(image.naturalHeight)}`);
    }
  });
}
