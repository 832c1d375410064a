import { showConnection } from "./connection-notice.js";

const EVENTS = [
  "review.published",
  "review.purged",
  "review.deleted",
  "upload.changed",
  "room.archived",
  "room.unarchived",
  "composite.changed",
  "comment.changed",
  "draft.changed",
  "feedback.sent",
];
const RETRY_MS = 3000;

export const ACCESS_ENDED = "Your access has ended. Ask for a new link.";

/** @typedef {{type: string, thread?: string}} ServerEvent An event, or the type "resumed" after a time without any. */

/**
 * Hears the page's stream, whoever opened it.
 * @param {(news: ServerEvent) => void} handler
 * @param {AbortSignal} [signal]
 */
export function onServerEvent(handler, signal) {
  document.addEventListener("news", (event) => handler(/** @type {CustomEvent} */ (event).detail), { signal });
}

/** @param {ServerEvent} detail */
const tell = (detail) => document.dispatchEvent(new CustomEvent("news", { detail }));

/** The server's events. Browsers allow six connections to a host, so a page has one stream, and only while it is in sight. */
export class EventStream {
  ended = false;
  #url;
  #say;
  /** @type {EventSource | undefined} */
  #source;
  #retry = 0;

  /**
   * @param {string} url
   * @param {(trouble: string) => void} say hears of trouble that may pass, and gets "" once it is over
   */
  constructor(url, say = () => {}) {
    this.#url = new URL(url, location.href);
    this.#url.searchParams.set("drafts", "1");
    this.#say = say;
    document.addEventListener("visibilitychange", () => (document.hidden ? this.#disconnect() : this.#resume()));
    this.#connect();
  }

  retryLater() {
    this.#disconnect();
    if (this.ended || document.hidden) return;
    this.#retry = window.setTimeout(() => {
      this.#say("Reconnecting…");
      this.#resume();
    }, RETRY_MS);
  }

  /** @param {string} message */
  end(message) {
    this.ended = true;
    this.#disconnect();
    showConnection(message);
  }

  #connect() {
    this.#disconnect();
    if (this.ended || document.hidden) return;
    const source = (this.#source = new EventSource(this.#url));
    for (const type of EVENTS) {
      source.addEventListener(type, (event) => {
        this.#url.searchParams.set("after", event.lastEventId);
        tell({ ...JSON.parse(event.data), type });
      });
    }
    source.addEventListener("access.ended", () => this.end(ACCESS_ENDED));
    source.addEventListener("open", () => {
      document.documentElement.dataset.live = "open";
      this.#say("");
    });
    // A browser gives up for good after an error status, which a proxy sends while the server restarts.
    source.addEventListener("error", () => {
      if (source.readyState === EventSource.CLOSED) void this.#endIfRefused();
      this.retryLater();
    });
  }

  /** An EventSource does not tell the status that it got. Access may have ended while the page was out of sight. */
  async #endIfRefused() {
    const response = await fetch(this.#url, { method: "HEAD" }).catch(() => undefined);
    if (response?.status === 401) this.end(ACCESS_ENDED);
  }

  #disconnect() {
    clearTimeout(this.#retry);
    this.#source?.close();
    document.documentElement.dataset.live = this.ended ? "ended" : "closed";
  }

  /** Tells the page too, since what was seen elsewhere sends no event. */
  #resume() {
    this.#connect();
    if (!this.ended) tell({ type: "resumed" });
  }
}
