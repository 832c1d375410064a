/** @import { SourceSpec } from "../types.js" */

/**
 * @typedef {object} Source The bytes of an archive, wherever they are.
 * @property {number} size
 * @property {(offset: number, length: number) => Promise<Uint8Array>} read
 */

const READ_TIMEOUT_MS = 30_000;

/**
 * @param {SourceSpec} spec
 * @returns {Source}
 */
export function openSource(spec) {
  return { size: spec.size, read: (offset, length) => readRange(spec.url, offset, length) };
}

/**
 * @param {string} url
 * @param {number} offset
 * @param {number} length
 */
async function readRange(url, offset, length) {
  if (length === 0) return new Uint8Array();
  const response = await fetch(url, {
    headers: { Range: `bytes=${offset}-${offset + length - 1}` },
    cache: "no-store", // the HTTP cache would make ranges of one URL wait for each other
    signal: AbortSignal.timeout(READ_TIMEOUT_MS),
  }).catch(() => {
    throw new Error("the server cannot be reached; is quire still running?");
  });
  if (response.status !== 206) throw new Error(await refusal(response));
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (bytes.length !== length) throw new Error(`the server sent ${bytes.length} bytes instead of ${length}`);
  return bytes;
}

/** @param {Response} response */
async function refusal(response) {
  if (response.ok) {
    await response.body?.cancel();
    return "the server, or a proxy before it, ignores Range requests";
  }
  const body = await response.json().catch(() => null);
  return body?.error?.message ?? `the server answered with status ${response.status}`;
}
