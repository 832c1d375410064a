/** @import { Source } from "./source.js" */

/** Smaller reads are of the index, and lie elsewhere. */
const LARGE_BYTES = 256 << 10;

/**
 * Fetches what follows each large read while the engine works on that read. The next one may start within the last.
 * @param {Source} source
 * @returns {Source}
 */
export function readingAhead(source) {
  /** @type {{offset: number, bytes: Uint8Array, following: Promise<Uint8Array | undefined>} | undefined} */
  let last;

  /** @type {Source["read"]} */
  async function fromLast(offset, length) {
    const held = last;
    const tail = held && offset >= held.offset ? held.bytes.subarray(offset - held.offset) : undefined;
    const following = held && tail && offset <= held.offset + held.bytes.length && (await held.following);
    if (!following || tail.length + following.length < length) return source.read(offset, length);
    const bytes = new Uint8Array(length);
    bytes.set(tail.subarray(0, length));
    if (tail.length < length) bytes.set(following.subarray(0, length - tail.length), tail.length);
    return bytes;
  }

  return {
    size: source.size,
    async read(offset, length) {
      if (length < LARGE_BYTES) return source.read(offset, length);
      const bytes = await fromLast(offset, length);
      const more = Math.min(length, source.size - offset - length);
      last = more > 0 ? { offset, bytes, following: source.read(offset + length, more).catch(() => undefined) } : undefined; // a read that needs them tries again
      return bytes;
    },
  };
}
