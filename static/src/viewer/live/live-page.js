import { closestTo } from "../../dom/elements.js";
import { localizeTimes } from "../../dom/times.js";
import { showConnection } from "./connection-notice.js";
import { ACCESS_ENDED, EventStream, onServerEvent } from "./event-stream.js";
import { updateRegions } from "./regions.js";

const PAUSE_MS = 300; // between fetches, so that a burst of events costs few

/** Follows a page's events, and fetches its regions again after each. */
export class LivePage {
  #refreshURL;
  #stream;
  #stale = false;
  #fetching = false;
  /** The key of the notice that the reader has closed, which every later copy of the page has again. */
  #closedNotice = "";

  /** @param {HTMLElement} shell */
  constructor(shell) {
    this.#refreshURL = shell.dataset.refresh ?? "";
    this.#stream = new EventStream(shell.dataset.events ?? "", showConnection);
    onServerEvent(() => void this.refresh());
    shell.addEventListener("click", (event) => {
      const notice = closestTo(event, "[data-close-notice]")?.parentElement;
      if (notice) this.#closeNotice(notice);
    });
  }

  async refresh() {
    this.#stale = true;
    if (this.#fetching) return;
    this.#fetching = true;
    while (this.#stale && !this.#stream.ended) {
      this.#stale = false;
      await this.#fetch().catch(() => this.#stream.retryLater());
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    this.#fetching = false;
  }

  /** @param {HTMLElement} notice */
  #closeNotice(notice) {
    this.#closedNotice = notice.dataset.key ?? "";
    notice.remove();
    const rows = document.querySelector("[data-scroller]");
    if (rows instanceof HTMLElement) rows.focus({ preventScroll: true });
  }

  async #fetch() {
    const response = await fetch(this.#refreshURL);
    if (response.status === 401) return this.#stream.end(ACCESS_ENDED);
    if (response.status === 404) return this.#stream.end("What this page shows no longer exists.");
    if (!response.ok) return this.#stream.retryLater();
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (document.querySelector("[data-vacant]") && !fresh.querySelector("[data-vacant]")) return location.reload();
    const notice = fresh.querySelector('[data-region="notice"] > *');
    if (notice?.getAttribute("data-key") === this.#closedNotice) notice.remove();
    localizeTimes(fresh);
    updateRegions(fresh);
  }
}
