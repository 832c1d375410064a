/** @type {(ms: number) => Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Runs tasks one at a time, in the order in which they come. One that fails does not stop the next. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /** @type {<Result>(task: () => Promise<Result>) => Promise<Result>} */
  run(task) {
    const result = this.#last.then(task);
    this.#last = result.catch(() => {});
    return result;
  }
}
