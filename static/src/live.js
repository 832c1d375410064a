import { find } from "./dom.js";
import { updateRegions } from "./regions.js";
import { localizeTimes } from "./times.js";

const EVENTS = ["review.published", "review.purged", "review.deleted", "upload.changed", "room.archived", "room.unarchived", "composite.changed"];
const PAUSE_MS = 300; // between fetches, so that a burst of events costs few
const RETRY_MS = 3000;

/** Follows a page's events, and fetches its regions again after each. */
export class Live {
  #url;
  #refreshURL;
  #status;
  /** @type {EventSource | undefined} */
  #stream;
  #retry = 0;
  #stale = false;
  #fetching = false;
  #ended = false;

  /** @param {HTMLElement} shell */
  constructor(shell) {
    this.#url = new URL(shell.dataset.events ?? "", location.href);
    this.#refreshURL = shell.dataset.refresh ?? "";
    this.#status = find(shell, "[data-connection]");
    // Browsers allow six connections to a host, so only a page in sight holds one.
    document.addEventListener("visibilitychange", () => (document.hidden ? this.#disconnect() : this.#resume()));
    this.#connect();
  }

  async refresh() {
    this.#stale = true;
    if (this.#fetching) return;
    this.#fetching = true;
    while (this.#stale && !this.#ended) {
      this.#stale = false;
      await this.#fetch().catch(() => this.#retryLater());
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    this.#fetching = false;
  }

  async #fetch() {
    const response = await fetch(this.#refreshURL);
    if (response.status === 401) return this.#end("Your access has ended. Ask for a new link.");
    if (response.status === 404) return this.#end("What this page shows no longer exists.");
    if (!response.ok) return this.#retryLater();
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (document.querySelector("[data-vacant]") && !fresh.querySelector("[data-vacant]")) return location.reload();
    localizeTimes(fresh);
    updateRegions(fresh);
  }

  #connect() {
    this.#disconnect();
    if (this.#ended || document.hidden) return;
    const stream = (this.#stream = new EventSource(this.#url));
    for (const type of EVENTS) {
      stream.addEventListener(type, (event) => {
        this.#url.searchParams.set("after", event.lastEventId);
        void this.refresh();
      });
    }
    stream.addEventListener("access.ended", () => this.#end("Your access has ended. Ask for a new link."));
    stream.addEventListener("open", () => this.#show("open", ""));
    // A browser gives up for good after an error status, which a proxy sends while the server restarts.
    stream.addEventListener("error", () => this.#retryLater());
  }

  #disconnect() {
    clearTimeout(this.#retry);
    this.#stream?.close();
    document.documentElement.dataset.live = this.#ended ? "ended" : "closed";
  }

  /** Fetches too, since what was seen elsewhere sends no event. */
  #resume() {
    this.#connect();
    void this.refresh();
  }

  #retryLater() {
    this.#disconnect();
    if (this.#ended || document.hidden) return;
    this.#retry = window.setTimeout(() => {
      this.#show("closed", "Reconnecting…");
      this.#resume();
    }, RETRY_MS);
  }

  /** @param {string} message */
  #end(message) {
    this.#ended = true;
    this.#disconnect();
    this.#show("ended", message);
  }

  /**
   * @param {string} state
   * @param {string} message
   */
  #show(state, message) {
    document.documentElement.dataset.live = state;
    this.#status.textContent = message;
    this.#status.hidden = !message;
  }
}
