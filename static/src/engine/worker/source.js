/** @import { SourceSpec } from "../messages.js" */
import { pause } from "../../dom/async.js";

/**
 * @typedef {object} Source The bytes of a review, wherever they are.
 * @property {number} size
 * @property {string} [name] What the engine caches it by, if it is not the review itself.
 * @property {(offset: number, length: number) => Promise<Uint8Array>} read
 */

const RATE_LIMIT_TRIES = 4;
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

/**
 * Reads an archive and the tail that extends it as one.
 * @param {Source} archive
 * @param {Source} tail
 * @returns {Source}
 */
export function concatenate(archive, tail) {
  return {
    name: "extended",
    size: archive.size + tail.size,
    async read(offset, length) {
      const first = Math.max(0, Math.min(length, archive.size - offset));
      const parts = await Promise.all([
        archive.read(offset, first),
        tail.read(offset + first - archive.size, length - first),
      ]);
      const bytes = new Uint8Array(length);
      bytes.set(parts[0]);
      bytes.set(parts[1], first);
      return bytes;
    },
  };
}

/**
 * Returns the size of what a server has at a URL, or nothing while it is still making it.
 * @param {string} url
 */
export async function sizeOnceReady(url) {
  const response = await fetchRange(url, 0, 1);
  if (response.status !== 202 && response.status !== 206) throw new Error(await refusal(response));
  await response.arrayBuffer();
  return response.status === 202 ? undefined : Number(response.headers.get("Content-Range")?.split("/")[1]);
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
  if (bytes?.byteLength !== length) {
    throw new Error("the file has changed or moved since it was opened, or is a folder");
  }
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
function fetchRange(url, offset, length) {
  return fetch(url, {
    headers: { Range: `bytes=${offset}-${offset + length - 1}` },
    cache: "no-store", // the HTTP cache would make ranges of one URL wait for each other
    signal: AbortSignal.timeout(READ_TIMEOUT_MS),
  }).catch(() => {
    throw new Error("the server cannot be reached; is quire still running?");
  });
}

/**
 * @param {string} url
 * @param {number} offset
 * @param {number} length
 */
async function readRange(url, offset, length) {
  if (length === 0) return new Uint8Array();
  let response = await fetchRange(url, offset, length);
  for (let tries = 1; tries < RATE_LIMIT_TRIES && response.status === 429; tries++) {
    const seconds = Number(response.headers.get("Retry-After")) || 1;
    await pause(1000 * seconds);
    response = await fetchRange(url, offset, length);
  }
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
