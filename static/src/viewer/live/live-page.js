import { find } from "../../dom/elements.js";
import { localizeTimes } from "../../dom/times.js";
import { ACCESS_ENDED, EventStream, onServerEvent } from "./event-stream.js";
import { updateRegions } from "./regions.js";

const PAUSE_MS = 300; // between fetches, so that a burst of events costs few

/** Follows a page's events, and fetches its regions again after each. */
export class LivePage {
  #refreshURL;
  #stream;
  #stale = false;
  #fetching = false;

  /** @param {HTMLElement} shell */
  constructor(shell) {
    const status = find(shell, "[data-connection]");
    this.#refreshURL = shell.dataset.refresh ?? "";
    this.#stream = new EventStream(shell.dataset.events ?? "",
      (trouble) => Object.assign(status, { textContent: trouble, hidden: !trouble }));
    onServerEvent(() => void this.refresh());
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

  async #fetch() {
    const response = await fetch(this.#refreshURL);
    if (response.status === 401) return this.#stream.end(ACCESS_ENDED);
    if (response.status === 404) return this.#stream.end("What this page shows no longer exists.");
    if (!response.ok) return this.#stream.retryLater();
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (document.querySelector("[data-vacant]") && !fresh.querySelector("[data-vacant]")) return location.reload();
    localizeTimes(fresh);
    updateRegions(fresh);
  }
}
