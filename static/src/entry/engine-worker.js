// The worker that runs the engine. engine/messages.js has what it is sent.

/** @import { ModuleSpec, WorkerCall } from "../engine/messages.js" */
import { messageOf } from "../dom/text.js";
import { RangeReader } from "../engine/worker/commits.js";
import { compile } from "../engine/worker/compile.js";

self.onmessage = (/** @type {MessageEvent<{module: ModuleSpec}>} */ setup) => {
  const module = compile(setup.data.module);
  let reader = new RangeReader(module);

  /** @param {WorkerCall} call */
  async function answer(call) {
    if (!call.source) return reader.answer(call.operation, call.fields);
    if (reader.whole.used) {
      reader.whole.close();
      reader = new RangeReader(module); // a new instance, since one never gives memory back
    }
    await reader.whole.open(call.source);
    return "null";
  }

  self.onmessage = async (/** @type {MessageEvent<WorkerCall & {id: number}>} */ { data: call }) => {
    try {
      self.postMessage({ id: call.id, result: await answer(call) });
    } catch (error) {
      self.postMessage({ id: call.id, error: messageOf(error) });
    }
  };
};
