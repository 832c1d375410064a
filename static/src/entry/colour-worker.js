// The worker that runs the colour module. It names each block's language first, so that the page can drop a slow one.

/** @import { ModuleSpec } from "../engine/messages.js" */
/** @import { ColourCall, ColourReply } from "../viewer/colour/colour-client.js" */
import { compile } from "../engine/worker/compile.js";
import { Guest } from "../engine/worker/guest.js";

/** @type {Guest} */
let guest;

/** @param {ColourCall} call */
async function answer({ operation, path, html }) {
  const reply = await guest.call(operation, { path }, new TextEncoder().encode(html));
  const { memory } = await guest.start();
  return { text: new TextDecoder().decode(reply), memory: memory.buffer.byteLength };
}

/** @param {ColourReply | null} reply */
const send = (reply) => self.postMessage(reply);

self.onmessage = (/** @type {MessageEvent<ColourCall | {module: ModuleSpec}>} */ { data }) => {
  if ("module" in data) guest = new Guest(compile(data.module));
  else answer(data).then(send, () => send(null));
};
