/** @import { CommentController } from "./controller.js" */
import { element, find } from "../dom/elements.js";
import { messageOf, several } from "../dom/text.js";
import { bindButtons, clone, cloneButton, findButton } from "./templates.js";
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
  root = clone("send-bar");
  #drafts = find(this.root, "[data-drafts]");
  #unsaved = findButton(this.root, "unsaved");
  #message = find(this.root, "[role=status]");
  #controller;
  #timer = 0;
  #sending = false;

  /** @param {CommentController} controller */
  constructor(controller) {
    this.#controller = controller;
    const { writable, send, controls } = controller.store;
    bindButtons(this.root, {
      unsaved: () => controller.show(this.#unfinished()[0]),
      prompt: () => this.#copyPrompt(),
      queue: send && (() => this.#sendUnlessUnfinished("queue")),
      send: send && (() => this.#sendUnlessUnfinished("now")),
    });
    if (controls) find(this.root, ".actions").append(controls);
    if (!writable) this.root.replaceChildren(this.#message);
  }

  draw() {
    const { cache, store, panel } = this.#controller;
    const drafts = [...cache.threads.values()].flatMap(({ comments }) => comments).filter(isDraft).length;
    const unfinished = this.#unfinished().length;
    this.#drafts.textContent = drafts > 0 ? several(drafts, "draft") : "No drafts";
    this.#unsaved.textContent = `${unfinished} not saved`;
    this.#unsaved.hidden = unfinished === 0;
    const offersSending = store.writable && (panel.open || drafts + unfinished > 0);
    this.root.hidden = !offersSending && !this.#message.hasChildNodes();
  }

  /** @param {string} message shown for a while; "" removes the one that is shown */
  showMessage(message) {
    this.#setMessage(message ? [message] : [], false);
    if (message) this.#timer = window.setTimeout(() => this.showMessage(""), MESSAGE_MS);
  }

  /**
   * A failure stays until it is answered.
   * @param {string} message
   * @param {HTMLElement[]} remedies
   */
  showFailure(message, ...remedies) {
    this.#setMessage([message, ...remedies, cloneButton("dismiss", () => this.showMessage(""))], true);
  }

  /**
   * @param {(string | HTMLElement)[]} content
   * @param {boolean} failed
   */
  #setMessage(content, failed) {
    clearTimeout(this.#timer);
    this.#message.classList.toggle("trouble", failed);
    this.root.hidden = false; // or a screen reader would miss the message
    this.#message.replaceChildren(...content);
    this.draw();
  }

  #unfinished() {
    return this.#controller.composers.filter(({ blank }) => !blank);
  }

  /** @param {"now" | "queue"} when */
  #sendUnlessUnfinished(when) {
    const { length } = this.#unfinished();
    if (length === 0) return this.#send(when);
    const sendAnyway = cloneButton("send-anyway", () => this.#send(when));
    this.showFailure(`${several(length, "unsaved comment")} would be left out.`, sendAnyway);
  }

  /** @param {"now" | "queue"} when */
  async #send(when) {
    const { store, cache } = this.#controller;
    if (this.#sending || !store.send) return;
    this.#sending = true;
    try {
      const { count, state } = await store.send(when);
      this.showMessage(count > 0 ? `${several(count, "comment")} ${OUTCOMES[state]}.` : "Sent, with no comments.");
      cache.markSent(state);
    } catch (error) {
      this.showFailure(`Your drafts were not sent: ${messageOf(error)}.`);
    }
    this.#sending = false;
  }

  async #copyPrompt() {
    let text = "";
    try {
      text = await this.#controller.store.prompt();
      if (!text.trim()) return this.showMessage("No comment waits for an answer.");
      await navigator.clipboard.writeText(text);
      this.showMessage("Copied. Paste it to your agent.");
    } catch (error) {
      if (!text) return this.showFailure(`The prompt could not be made: ${messageOf(error)}.`);
      // Plain HTTP has no clipboard, and Safari allows none after a request.
      const box =
        /** @type {HTMLTextAreaElement} */ (element("textarea", { readonly: "", "aria-label": "Prompt" }, text));
      this.showFailure("The browser keeps the clipboard closed. Copy the prompt from here:", box);
      box.focus();
      box.select();
    }
  }
}
