/** crypto.randomUUID is missing on plain HTTP. */
export function randomID() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Objects in the browser's storage, which may be full or turned off. Each has a key of its own, so tabs do not undo
 * each other's.
 */
export class StoredItems {
  /** @param {string} prefix of their keys */
  constructor(prefix) {
    this.prefix = prefix;
  }

  /** @returns {any[]} without the damaged ones */
  all() {
    const entries = attempt(() => Object.entries(localStorage)) ?? [];
    const own = entries.filter(([key]) => key.startsWith(this.prefix));
    return own.map(([, json]) => attempt(() => JSON.parse(json))).filter((item) => item?.id);
  }

  /**
   * Tells of each item that another tab sets or removes.
   * @param {(id: string, item?: any) => void} changed
   * @param {AbortSignal} [signal]
   */
  follow(changed, signal) {
    window.addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(this.prefix)) return;
      const id = key.slice(this.prefix.length);
      const item = attempt(() => JSON.parse(newValue ?? ""));
      if (newValue === null || item?.id === id) changed(id, item);
    }, { signal });
  }

  /**
   * @param {string} id
   * @param {object} [item] without one, the stored one is removed
   * @returns {boolean} whether the browser allowed it
   */
  set(id, item) {
    try {
      if (item) localStorage.setItem(this.prefix + id, JSON.stringify(item));
      else localStorage.removeItem(this.prefix + id);
      return true;
    } catch {
      return false;
    }
  }
}

/**
 * @template Value
 * @param {() => Value} step
 * @returns {Value | undefined} nothing if the step throws
 */
export function attempt(step) {
  try {
    return step();
  } catch {
    return undefined;
  }
}
