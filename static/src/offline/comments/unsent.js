/** @import { UnsentComment, UnsentKeeper } from "../../comments/types.js" */
/** @import { ReviewComments } from "./review-comments.js" */
import { StoredItems } from "../../comments/stored-items.js";
import { Queue } from "../../dom/async.js";
import { restoreBody, withoutCode } from "./storage.js";
import { placeOf } from "./threads.js";
import { asText, placeFrom } from "./untrusted.js";

/**
 * Keeps what is being written on one review, in all its views. Like its comments, it is stored without paths or code.
 */
export class OfflineUnsent {
  /** @type {Map<string, UnsentComment>} All there is of it where the browser's storage fails. */
  #inMemory = new Map();
  /** Steps wait for the engine, and must not overtake each other. */
  #steps = new Queue();
  #items;
  /** Whether some of it would be lost with the page. */
  atRisk = false;
  #review;

  /** @param {ReviewComments} review */
  constructor(review) {
    this.#review = review;
    this.#items = new StoredItems(`quire_unsent_${review.digest}_`);
    this.#items.follow((id) => this.#inMemory.delete(id));
  }

  all() {
    return this.#steps.run(async () => {
      const stored = await Promise.all(this.#items.all().map((item) => this.#restore(item)));
      return [...this.#inMemory.values(), ...stored.filter(({ id }) => !this.#inMemory.has(id))];
    });
  }

  /**
   * @param {string} id
   * @param {UnsentComment} [unsent]
   */
  set(id, unsent) {
    if (unsent) this.#inMemory.set(id, unsent);
    else this.#inMemory.delete(id);
    void this.#steps.run(async () => {
      const kept = await this.#store(id, unsent).catch(() => false);
      this.atRisk = (this.atRisk || !kept) && this.#inMemory.size > 0;
    });
  }

  /** @type {UnsentKeeper["follow"]} */
  follow(changed, signal) {
    this.#items.follow((id, item) => {
      void this.#steps.run(async () => changed(id, item && (await this.#restore(item))));
    }, signal);
  }

  /**
   * @param {string} id
   * @param {UnsentComment} [unsent]
   */
  async #store(id, unsent) {
    if (!unsent) return this.#items.set(id, undefined);
    const { view, thread, edits, body } = unsent;
    const { place, code } = await this.#review.readPlace(placeOf(this.#review, unsent));
    return this.#items.set(id, { id, view, thread, edits, ...withoutCode({ body, place }, code) });
  }

  /**
   * @param {any} item which any local page may have written
   * @returns {Promise<UnsentComment>}
   */
  async #restore(item) {
    const stored = item.place ? placeFrom(item.place) : null;
    const { place, code } = await this.#review.readPlace(stored).catch(() => ({ place: null, code: [] }));
    const thread = asText(item.thread);
    return {
      id: asText(item.id),
      key: "",
      review: "",
      view: asText(item.view),
      thread,
      edits: asText(item.edits),
      place: thread ? null : place,
      body: restoreBody(Array.isArray(item.lines) ? item.lines : [], code),
      attachments: [],
    };
  }
}
