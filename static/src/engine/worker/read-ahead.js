/** @import { Source } from "./source.js" */

/** Smaller reads are of the index, or of the few frames that a filter has left. */
const LARGE_BYTES = 256 << 10;
const CHUNK_BYTES = 2 << 20;

/**
 * Serves large reads that move forward from a few chunks, and fetches the next chunk while the engine works.
 * @param {Source} source
 * @returns {Source}
 */
export function readingAhead(source) {
  /** @type {Map<number, Promise<Uint8Array>>} by offset */
  const chunks = new Map();

  /** @param {number} start */
  function chunkAt(start) {
    const chunk = chunks.get(start) ?? source.read(start, Math.min(CHUNK_BYTES, source.size - start));
    chunks.set(start, chunk);
    chunk.catch(() => chunks.delete(start)); // so that the next read tries again
    return chunk;
  }

  return {
    name: source.name,
    size: source.size,
    async read(offset, length) {
      const end = offset + length;
      if (length < LARGE_BYTES || end > source.size) return source.read(offset, length); // an import has no size
      const bytes = new Uint8Array(length);
      const first = offset - (offset % CHUNK_BYTES);
      let start = first;
      for (; start < end; start += CHUNK_BYTES) {
        const chunk = await chunkAt(start);
        bytes.set(chunk.subarray(Math.max(offset - start, 0), end - start), Math.max(start - offset, 0));
      }
      for (const held of chunks.keys()) if (held < first || held > start) chunks.delete(held);
      if (start < source.size) void chunkAt(start);
      return bytes;
    },
  };
}
