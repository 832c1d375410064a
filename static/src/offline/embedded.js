// Reads what views.OfflinePage embeds, also while the browser is still parsing the file.

/** @import { RangeRequest, SourceSpec } from "../types.js" */
import { fromBase64 } from "../base64.js";
import { messageOf } from "../dom.js";

const CHUNK_BYTES = 192 << 10; // as in views/offline.go
const POLL_MS = 5;

/**
 * Waits until the parser has passed an element, and returns its text.
 * @param {string} id
 */
export async function embeddedText(id) {
  for (;;) {
    const holder = document.getElementById(id);
    if (holder?.nextSibling) return holder.textContent ?? "";
    if (document.readyState !== "loading") throw new Error("this HTML file was cut short");
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/**
 * Serves the worker ranges of the embedded archive.
 * @param {number} size
 * @returns {SourceSpec}
 */
export function embeddedArchive(size) {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = (/** @type {MessageEvent<RangeRequest>} */ { data: { offset, length, reply } }) =>
    readRange(offset, length).then(
      (bytes) => reply.postMessage(bytes, [bytes.buffer]),
      (error) => reply.postMessage(messageOf(error)),
    );
  return { kind: "page", port: port2, size };
}

/**
 * @param {number} offset
 * @param {number} length
 */
async function readRange(offset, length) {
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length; ) {
    const from = (offset + done) % CHUNK_BYTES;
    const end = Math.min(from + length - done, CHUNK_BYTES);
    const text = await embeddedText(`chunk-${Math.floor((offset + done) / CHUNK_BYTES)}`);
    bytes.set(decode(text, from, end), done);
    done += end - from;
  }
  return bytes;
}

/**
 * Decodes only the bytes from one offset up to another.
 * @param {string} text
 * @param {number} from
 * @param {number} end
 */
function decode(text, from, end) {
  try {
    return fromBase64(text.slice(Math.floor(from / 3) * 4, Math.ceil(end / 3) * 4)).subarray(from % 3, (from % 3) + end - from);
  } catch {
    throw new Error("this HTML file is damaged");
  }
}
