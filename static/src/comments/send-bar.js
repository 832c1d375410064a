/** @import { CommentController } from "./controller.js" */
import { element, find } from "../dom/elements.js";
import { count, messageOf, several } from "../dom/text.js";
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
  #standing = find(this.root, "[data-standing]");
  #sends = find(this.root, "[data-sends]");
  #controller;
  #timer = 0;
  #sending = false;
  /** Whether the message is the outcome of a send. */
  #justSent = false;

  /**
   * @param {CommentController} controller
   * @param {HTMLAnchorElement | null} finish leads to the page on which a verdict is given
   */
  constructor(controller, finish) {
    this.#controller = controller;
    const { writable, controls } = controller.store;
    bindButtons(this.root, { unsaved: () => controller.show(this.#unfinished()[0]), prompt: () => this.#copyPrompt() });
    if (controls) find(this.root, ".actions").append(controls);
    if (finish) this.#offerFinishing(finish);
    if (!writable) this.root.replaceChildren(this.#message);
  }

  draw() {
    const { cache, store, panel, ended } = this.#controller;
    const own = [...cache.threads.values()].flatMap(({ comments }) => comments).filter(({ mine }) => mine);
    const { drafts, later, recipient } = cache.outbox
      ?? { drafts: own.filter(isDraft).length, later: 0, recipient: "" };
    const unfinished = this.#unfinished().length;
    this.#drafts.textContent = draftWords(drafts, later, isInRoom(recipient) ? "turn" : "revision");
    this.#unsaved.textContent = `${unfinished} not saved`;
    this.#unsaved.hidden = unfinished === 0;
    this.root.toggleAttribute("data-unsaved", unfinished > 0);
    const hasDrafts = drafts + unfinished > 0;
    // Another revision does not offer to finish without comments, since the awaited one may be unread.
    if (recipient) this.#offerSends(ended || (cache.outbox?.awaited && !hasDrafts) ? "ended" : recipient, hasDrafts);
    this.#showStanding(recipient, own.filter(({ state }) => state === "sent").length);
    const hasWork = hasDrafts || Boolean(store.controls && own.length > 0);
    const speaks = this.#message.hasChildNodes() || this.#standing.hasChildNodes();
    this.root.hidden = !(store.writable && (panel.open || hasWork)) && !speaks;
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
    this.#justSent = false;
    this.#message.classList.toggle("trouble", failed);
    this.root.hidden = false; // or a screen reader would miss the message
    this.#message.replaceChildren(...content);
    this.draw();
  }

  /**
   * @param {string} recipient
   * @param {boolean} hasDrafts
   */
  #offerSends(recipient, hasDrafts) {
    const kind = `${recipient} ${recipient === "agent" || hasDrafts}`; // an agent's buttons stay, and keep the focus
    if (this.#sends.dataset.sends === kind) return;
    const sends = clone("sends", `[data-sends="${kind}"]`);
    for (const button of sends.querySelectorAll("button")) {
      const when = button.value === "queue" ? "queue" : "now";
      bindButtons(sends, { [button.dataset.action ?? ""]: () => this.#sendUnlessUnfinished(when) });
    }
    this.#sends.replaceWith(sends);
    this.#sends = sends;
  }

  /**
   * Says for as long as it holds what waits for whom, where no agent is connected.
   * @param {string} recipient
   * @param {number} uncollected
   */
  #showStanding(recipient, uncollected) {
    const { ended, store, cache } = this.#controller;
    const awaited = cache.outbox?.awaited;
    const collect = `quire feedback --review ${store.review.split("/").at(-1)}`;
    const words = [];
    if (recipient === "ended") words.push("The command has your answer, and has ended. You can close this page.");
    else if (ended) words.push("The command has ended, or cannot be reached. Run it again to go on here. ");
    else if (awaited) words.push("A command waits for your review, but of other code. ", linkToRevision(awaited));
    else if (recipient === "command") words.push("A command waits for your review.");
    if (recipient === "nobody" && uncollected > 0) {
      words.push(`No agent is connected. Collect ${several(uncollected, "sent comment")} with `,
        element("code", {}, collect));
    }
    const standing = element("p", {}, ...words);
    // The same words stay as they are, since the reader may be selecting the command.
    if (standing.textContent !== this.#standing.textContent) this.#standing.replaceChildren(...standing.childNodes);
  }

  /** @param {HTMLAnchorElement} finish */
  #offerFinishing(finish) {
    const copy = element("a", { class: "button", href: finish.href }, "Finish review…");
    this.#sends.before(copy);
    for (const link of [finish, copy]) {
      link.onclick = (event) => {
        if (this.#unfinished().length === 0) return;
        event.preventDefault();
        this.#warnOfUnfinished("finish-anyway", () => location.assign(finish.href));
      };
    }
  }

  #unfinished() {
    return this.#controller.composers.filter(({ blank }) => !blank);
  }

  /** @param {"now" | "queue"} when */
  #sendUnlessUnfinished(when) {
    if (this.#unfinished().length === 0) return this.#send(when);
    this.#warnOfUnfinished("send-anyway", () => this.#send(when));
  }

  /**
   * @param {string} button
   * @param {() => unknown} goOn
   */
  #warnOfUnfinished(button, goOn) {
    const unsaved = several(this.#unfinished().length, "unsaved comment");
    this.showFailure(`${unsaved} would be left out.`, cloneButton(button, goOn));
  }

  /** @param {"now" | "queue"} when */
  async #send(when) {
    const { store, cache } = this.#controller;
    if (this.#sending || !store.send || !cache.outbox) return;
    const { drafts, recipient } = cache.outbox;
    if (this.#justSent && drafts === 0) return;
    this.#sending = true;
    try {
      const sent = await store.send(when, drafts);
      this.showMessage(outcomeWords(sent, recipient));
      this.#justSent = true;
      cache.markSent(sent.state);
    } catch (error) {
      this.showFailure(`Nothing was sent: ${messageOf(error)}.`);
      cache.readSoon();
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

/**
 * @param {number} drafts
 * @param {number} later
 * @param {string} noun what the later reviews are called
 */
function draftWords(drafts, later, noun) {
  if (drafts === 0) return "No drafts";
  if (later === 0) return several(drafts, "draft");
  const which = later === drafts ? "" : ` ${count(later)} of them`;
  return `${several(drafts, "draft")},${which} in ${later === 1 ? `a later ${noun}` : `later ${noun}s`}`;
}

/** @param {string} id */
function linkToRevision(id) {
  return element("a", { href: `/reviews/${id}` }, "Open that revision");
}

/** @param {string} recipient */
function isInRoom(recipient) {
  return recipient === "agent" || recipient === "owner";
}

/**
 * @param {{count: number, state: string}} sent
 * @param {string} recipient
 */
function outcomeWords(sent, recipient) {
  if (sent.count === 0) return "Sent, with no comments.";
  return `${several(sent.count, "comment")} ${isInRoom(recipient) ? OUTCOMES[sent.state] : "sent"}.`;
}
