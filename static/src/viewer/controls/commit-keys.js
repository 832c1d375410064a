/** @import { Shortcuts } from "./shortcuts.js" */

/**
 * Adds the keys that step through the commits of a range, if the review has them.
 * @param {HTMLElement} root
 * @param {Shortcuts} shortcuts
 */
export function attachCommitKeys(root, shortcuts) {
  /** @type {(keys: string[], description: string, step: string) => void} */
  const add = (keys, description, step) => {
    const link = root.querySelector(`[data-commit-step="${step}"]`);
    if (link instanceof HTMLElement) shortcuts.add(keys, description, () => link.click());
  };
  add(["}", "N"], "Next commit", "next");
  add(["{", "P"], "Previous commit", "previous");
}
