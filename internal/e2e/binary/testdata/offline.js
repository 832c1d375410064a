// What the offline tests do and see, as a reader would.
window.reader = {
  get scroller() {
    return document.querySelector("[data-scroller]");
  },

  async settle() {
    do {
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    } while (this.scroller.ariaBusy === "true");
  },

  onScreen() {
    const screen = this.scroller?.getBoundingClientRect();
    return [...document.querySelectorAll("[data-scroller] [data-path] [data-kind]")].filter((row) => {
      const box = row.getBoundingClientRect();
      return box.height > 0 && box.bottom > screen.top && box.top < screen.bottom;
    });
  },

  sees(text) {
    return this.onScreen().some((row) => row.textContent === text);
  },

  describe(row) {
    const code = row.querySelector("code").cloneNode(true);
    for (const link of code.querySelectorAll(".part")) link.remove();
    const { kind, before = 0, after = 0 } = row.dataset;
    return { path: row.closest("[data-path]").dataset.path, kind, before: Number(before), after: Number(after), text: code.textContent };
  },

  // Scrolls to the end, and returns each row that was on screen, in the order in which they came.
  async sweep() {
    const seen = new Map();
    for (let moved = true; moved; ) {
      await this.settle();
      for (const row of this.onScreen()) seen.set(`${row.closest("[data-file]").dataset.file} ${row.dataset.row}`, this.describe(row));
      const from = this.scroller.scrollTop;
      this.scroller.scrollTop += this.scroller.clientHeight - 100;
      moved = this.scroller.scrollTop !== from;
    }
    return [...seen.values()];
  },

  // Sends the event that dragging a file into the window ends with.
  drop(text) {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.patch"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  },

  // The failures that the page shows.
  complaints() {
    const shown = [...document.querySelectorAll('[role="alert"], .failure')].filter((note) => note.checkVisibility());
    return shown.map((note) => note.textContent.trim()).join("");
  },

  // Sets sawRowsEarly if a frame has rows while the page says that it is indexing.
  watchIndexing() {
    this.sawRowsEarly = document.querySelector("[data-indexing]") !== null && this.onScreen().length > 0;
    if (!this.sawRowsEarly) requestAnimationFrame(() => this.watchIndexing());
  },

  // What the page tried and its own policy stopped, which need not reach the browser's list of requests.
  blocked: [],

  // Web storage and cookies in full, and the names of whatever else is stored.
  async stored() {
    const names = async (list) => {
      try {
        return await list();
      } catch (error) {
        if (error.name === "SecurityError") return []; // then the page cannot store there either
        throw error;
      }
    };
    return {
      text: JSON.stringify([{ ...localStorage }, { ...sessionStorage }, document.cookie]),
      containers: [
        ...(await names(async () => (await indexedDB.databases()).map(({ name }) => name))),
        ...(await names(() => caches.keys())),
        ...(await names(async () => Array.fromAsync((await navigator.storage.getDirectory()).keys()))),
      ],
    };
  },
};

document.addEventListener("securitypolicyviolation", (event) => window.reader.blocked.push(event.blockedURI));
// Chromium also tells of those from before this script ran.
if ("ReportingObserver" in window) {
  const note = (reports) => window.reader.blocked.push(...reports.map((report) => report.body.blockedURL));
  new ReportingObserver(note, { types: ["csp-violation"], buffered: true }).observe();
}
