// Runs in every measured page before the page's own scripts, and judges all viewers by one rule:
// a row counts once it lies in the viewport and its frame has been painted.

/** @typedef {{ path: string | null | undefined, rows: () => Iterable<Element>, folded?: () => boolean }} ShownFile */

/** How to find the files that each viewer has in its DOM. @type {Record<string, () => ShownFile[]>} */
const filesOf = {
  quire: () =>
    Array.from(document.querySelectorAll("[data-scroller] [data-path]"),
      file => ({
        path: file.getAttribute("data-path"),
        rows: () => file.querySelectorAll("[data-kind]"),
        folded: () => file.querySelector("[data-folded]") !== null,
      })),
  pierre: () => {
    /** @type {{ id: string, element: Element }[]} */
    const items = Reflect.get(globalThis, "renderedItems")?.() ?? [];
    return items.map(({ id, element }) => ({
      path: id,
      rows: () => element.shadowRoot?.querySelectorAll("[data-line]") ?? [],
    }));
  },
  diff2html: () =>
    Array.from(document.querySelectorAll(".d2h-file-wrapper"),
      file => ({
        path: file.querySelector(".d2h-file-name")?.textContent,
        rows: () => file.querySelectorAll(".d2h-code-line-ctn"),
      })),
};

/** @param {ShownFile} file */
function hasRowOnScreen(file) {
  for (const row of file.rows()) {
    const box = row.getBoundingClientRect();
    if (box.height > 0 && box.bottom > 0 && box.top < innerHeight && row.textContent?.trim()) return true;
  }
  return false;
}

/**
 * Resolves to the time since navigation at which the first frame that passes the check was painted.
 * @param {() => boolean} check
 * @returns {Promise<number>}
 */
async function painted(check) {
  do await new Promise(requestAnimationFrame); while (!check());
  // A message posted from a frame's callback arrives after that frame's layout and paint.
  const { port1, port2 } = new MessageChannel();
  await new Promise(resolve => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  return performance.now();
}

/**
 * Resolves to the time at which a change to an attribute has made a selector match.
 * @param {string} selector
 * @param {string} attribute
 * @returns {Promise<number>}
 */
function matched(selector, attribute) {
  return new Promise(resolve => {
    new MutationObserver((_, observer) => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      resolve(performance.now());
    }).observe(document, { subtree: true, attributeFilter: [attribute] });
  });
}

const scroller = () => /** @type {Element} */ (document.querySelector("[data-scroller], #review"));

/**
 * Drops the scrollbar's thumb. Resolves to the time until rows were painted, once the viewer has stopped reading.
 * @param {number} fraction
 * @param {() => boolean} shown
 */
async function jump(fraction, shown) {
  const box = scroller();
  const start = performance.now();
  box.scrollTop = fraction * (box.scrollHeight - box.clientHeight);
  // A screen of folded files has no rows to wait for.
  const end = await painted(() => shown() || box.ariaBusy === "false");
  await painted(() => box.ariaBusy !== "true");
  return end - start;
}

/**
 * Scrolls by a step in every frame. Times are whole milliseconds, so that the clock's jitter decides nothing.
 * @param {number} frames
 * @param {number} step in pixels
 * @param {() => boolean} shown
 */
async function scrollSteadily(frames, step, shown) {
  const times = [];
  let blank = 0;
  for (let last = await new Promise(requestAnimationFrame); times.length < frames;) {
    scroller().scrollTop += step;
    const now = await new Promise(requestAnimationFrame);
    times.push(Math.round(now - last));
    last = now;
    if (!shown()) blank++;
  }
  return { times, blank };
}

/**
 * Resolves once rows have had colour, and the same amount of it, for a while; or have stayed plain for long.
 * @param {() => ShownFile[]} files
 */
function coloured(files) {
  let [tokens, since] = [0, performance.now()];
  return painted(() => {
    const rows = files().flatMap(file => [...file.rows()]);
    const count = rows.filter(row => row.querySelector(".tk, .tc, .ts, span[style]")).length;
    if (count !== tokens) [tokens, since] = [count, performance.now()];
    return performance.now() - since > (tokens > 0 ? 1000 : 5000);
  });
}

Reflect.set(globalThis, "startProbe", (/** @type {string} */ viewer) => {
  const files = filesOf[viewer];
  const shown = () => files().some(hasRowOnScreen);
  return {
    firstRows: painted(shown),
    jump: (/** @type {number} */ fraction) => jump(fraction, shown),
    scroll: (/** @type {number} */ frames, /** @type {number} */ step) => scrollSteadily(frames, step, shown),
    coloured: () => coloured(files),
    scrollable: matched("[data-viewer].live", "class"),
    engineReady: matched("[data-engine=ready]", "data-engine"),
    picked: new Promise(resolve => addEventListener("change", () => resolve(performance.now()), { capture: true })),
    indexed: () => painted(() => !document.querySelector("[data-indexing]")),
    fileShown: (/** @type {string} */ path) =>
      painted(() => files().some(file => file.path === path && (file.folded?.() || hasRowOnScreen(file)))),
  };
});
