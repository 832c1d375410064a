// The worker's first message is a WorkerSetup. Each later one is a WorkerCall, and gets a WorkerReply.

/** @import { WorkerCall, WorkerSetup } from "./types.js" */
import { Guest } from "./worker/guest.js";
import { openSource } from "./worker/source.js";

self.onmessage = (/** @type {MessageEvent<WorkerSetup>} */ { data: setup }) => {
  const guest = new Guest(WebAssembly.compileStreaming(fetch(setup.module)), openSource(setup.source));
  self.onmessage = async (/** @type {MessageEvent<WorkerCall>} */ { data: { id, operation, fields } }) => {
    try {
      self.postMessage({ id, result: await guest.read(operation, fields) });
    } catch (error) {
      self.postMessage({ id, error: error instanceof Error ? error.message : String(error) });
    }
  };
};
