// Reads what views.OfflinePage embeds, also while the browser is still parsing the file.

/** @import { RangeRequest, SourceSpec } from "../engine/messages.js" */
import { messageOf } from "../dom/text.js";

const CHUNK_BYTES = 192 << 10; // as in views/offline.go
const POLL_MS = 5;
const [ZERO, TILDE, LESS_THAN] = ["!", "~", "<"].map((character) => character.charCodeAt(0));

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
    readRange(offset, length).then((bytes) => reply.postMessage(bytes, [bytes.buffer]),
      (error) => reply.postMessage(messageOf(error)));
  return { kind: "page", port: port2, size };
}

/**
 * @param {number} offset
 * @param {number} length
 */
async function readRange(offset, length) {
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length;) {
    const from = (offset + done) % CHUNK_BYTES;
    const end = Math.min(from + length - done, CHUNK_BYTES);
    const text = await embeddedText(`chunk-${Math.floor((offset + done) / CHUNK_BYTES)}`);
    bytes.set(decode(text, from, end), done);
    done += end - from;
  }
  return bytes;
}

/**
 * Decodes only the bytes from one offset up to another, of what base85 in views/offline.go wrote.
 * @param {string} text
 * @param {number} from
 * @param {number} end
 */
function decode(text, from, end) {
  const [first, groups] = [from >> 2, ((end + 3) >> 2) - (from >> 2)];
  const digits = new TextEncoder().encode(text.slice(first * 5, (first + groups) * 5));
  if (digits.length !== groups * 5) throw new Error("this HTML file is damaged");
  const words = new DataView(new ArrayBuffer(groups * 4));
  for (let group = 0, at = 0; group < groups; group++) {
    let word = 0;
    for (const stop = at + 5; at < stop; at++) {
      word = Math.imul(word, 85) + (digits[at] === TILDE ? LESS_THAN : digits[at]) - ZERO;
    }
    words.setInt32(group * 4, word);
  }
  return new Uint8Array(words.buffer, from & 3, end - from);
}
