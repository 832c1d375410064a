/** @import { SourceSpec } from "../types.js" */

/**
 * @typedef {object} Source The bytes of a review, wherever they are.
 * @property {number} size
 * @property {(offset: number, length: number) => Promise<Uint8Array>} read
 */

const READ_TIMEOUT_MS = 30_000;
// oxlint-disable-next-line no-control-regex -- the magic number is binary
const ARCHIVE_HEAD = /^Q\*M\x18.{4}QUIRE\0/s; // as in shared/archive/layout.go

/**
 * @param {SourceSpec} spec
 * @returns {Source}
 */
export function openSource(spec) {
  switch (spec.kind) {
    case "range":
      return { size: spec.size, read: (offset, length) => readRange(spec.url, offset, length) };
    case "page":
      return { size: spec.size, read: (offset, length) => askPage(spec.port, offset, length) };
    case "file":
      return { size: spec.file.size, read: (offset, length) => readBlob(spec.file, offset, length) };
  }
}

/** @param {Source} source */
export async function isArchive(source) {
  return ARCHIVE_HEAD.test(String.fromCharCode(...(await source.read(0, Math.min(source.size, 16)))));
}

/**
 * @param {Blob} blob
 * @param {number} offset
 * @param {number} length
 */
export async function readBlob(blob, offset, length) {
  const bytes = await blob.slice(offset, offset + length).arrayBuffer().catch(() => undefined);
  if (bytes?.byteLength !== length) throw new Error("the file has changed or moved since it was opened, or is a folder");
  return new Uint8Array(bytes);
}

/**
 * @param {MessagePort} port
 * @param {number} offset
 * @param {number} length
 * @returns {Promise<Uint8Array>}
 */
function askPage(port, offset, length) {
  const { port1, port2: reply } = new MessageChannel();
  port.postMessage({ offset, length, reply }, [reply]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      if (typeof data === "string") reject(new Error(data));
      else resolve(data);
    };
  });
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
