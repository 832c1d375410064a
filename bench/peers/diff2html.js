import { html } from "diff2html";
import "diff2html/bundles/css/diff2html.min.css";

const review = document.getElementById("review");

// Its advice for large diffs is to turn line matching off. Highlighting is left out too.
await fetch("/review.patch").then(response => response.text()).then(patch => {
  review.innerHTML = html(patch, { outputFormat: "line-by-line", matching: "none", drawFileList: false });
});

globalThis.showLastFile = () => [...review.querySelectorAll(".d2h-file-wrapper")].at(-1).scrollIntoView();
