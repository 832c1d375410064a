/** @import { Desk } from "./controller.js" */
import { element, messageOf, several } from "../dom/elements.js";
import { button } from "./templates.js";
import { isDraft } from "./thread-cache.js";

const MESSAGE_MS = 6000;

/** @type {Record<string, string>} */
const OUTCOMES = {
  sent: "sent to the agent",
  queued: "queued for the agent's next turn",
  held: "sent to the owner, who can forward to the agent",
};

/** Counts the reader's drafts and sends them, and says how things went. */
export class SendBar {
  root = element("section", { class: "send-bar", "aria-label": "Send comments", "data-send-bar": "", hidden: "" });
  #desk;
  #tally = element("b", { "data-drafts": "" });
  #unsaved = button("unsaved", "", () => void this.#desk.show(this.#unfinished()[0]), { class: "quiet" });
  #message = element("p", { role: "status" });
  #controls = element("span", { class: "actions" });
  #timer = 0;
  #wanted = false;
  #sending = false;

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
    const { writable, prompt, send, controls = [] } = desk.store;
    if (prompt) {
      this.#controls.append(
        button("prompt", "Copy as prompt", () => void this.#copy(), {
          title: "Copy the open comments, to paste to any agent",
        }),
      );
    }
    if (send) {
      this.#controls.append(
        button("queue", "Queue", () => this.#sendUnlessUnfinished("queue"), {
          title: "The agent gets them at the start of its next turn",
        }),
        button("send", "Send now", () => this.#sendUnlessUnfinished("now"), {
          class: "button primary",
          title: "The agent gets them while it waits, or when it next stops",
        }),
      );
    }
    this.#controls.append(...controls);
    this.root.append(...(writable ? [this.#tally, this.#unsaved, this.#message, this.#controls] : [this.#message]));
  }

  /** @param {boolean} wanted even without drafts */
  draw(wanted = this.#wanted) {
    this.#wanted = wanted;
    const { book, store } = this.#desk;
    const drafts = [...book.threads.values()].reduce((sum, { comments }) => sum + comments.filter(isDraft).length, 0);
    const unfinished = this.#unfinished().length;
    this.#tally.textContent = drafts > 0 ? several(drafts, "draft") : "No drafts";
    Object.assign(this.#unsaved, { textContent: `${unfinished} not saved`, hidden: unfinished === 0 });
    this.root.hidden = !this.#message.hasChildNodes() && !(store.writable && (wanted || drafts + unfinished > 0));
  }

  /**
   * A failure stays until it is answered.
   * @param {string} message
   * @param {boolean} failed
   * @param {HTMLElement[]} more
   */
  say(message, failed = false, more = []) {
    clearTimeout(this.#timer);
    this.#message.classList.toggle("trouble", failed);
    this.root.hidden = false; // or a screen reader would miss the message
    this.#message.replaceChildren(...(message ? [message, ...more] : []),
      ...(failed ? [button("dismiss", "Dismiss", () => this.say(""), { class: "quiet" })] : []));
    if (message && !failed) this.#timer = window.setTimeout(() => this.say(""), MESSAGE_MS);
    this.draw();
  }

  #unfinished() {
    return [...this.#desk.composers].filter(({ blank }) => !blank);
  }

  /** @param {"now" | "queue"} when */
  #sendUnlessUnfinished(when) {
    const { length } = this.#unfinished();
    if (length === 0) void this.#send(when);
    else {
      this.say(`${several(length, "unsaved comment")} would be left out.`, true, [
        button("send-anyway", "Send anyway", () => void this.#send(when), { class: "quiet" }),
      ]);
    }
  }

  /** @param {"now" | "queue"} when */
  async #send(when) {
    const { store, book } = this.#desk;
    if (this.#sending || !store.send) return;
    this.#sending = true;
    try {
      const { count, state } = await store.send(when);
      this.say(count > 0 ? `${several(count, "comment")} ${OUTCOMES[state]}.` : "Sent, with no comments.");
      book.markSent(state);
    } catch (error) {
      this.say(`Your drafts were not sent: ${messageOf(error)}.`, true);
    }
    this.#sending = false;
  }

  async #copy() {
    let text = "";
    try {
      text = (await this.#desk.store.prompt?.()) ?? "";
      if (!text.trim()) return this.say("No comment waits for an answer.");
      await navigator.clipboard.writeText(text);
      this.say("Copied. Paste it to your agent.");
    } catch (error) {
      if (!text) return this.say(`The prompt could not be made: ${messageOf(error)}.`, true);
      // Plain HTTP has no clipboard, and Safari allows none after a request.
      const box =
        /** @type {HTMLTextAreaElement} */ (element("textarea", { readonly: "", "aria-label": "Prompt" }, text));
      this.say("The browser keeps the clipboard closed. Copy the prompt from here:", true, [box]);
      box.focus();
      box.select();
    }
  }
}
