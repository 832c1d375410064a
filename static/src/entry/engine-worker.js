// The worker's first message is a WorkerSetup. Each later one is a WorkerCall, and gets a WorkerReply.

/** @import { WorkerCall, WorkerSetup } from "../viewer/types.js" */
import { compile } from "../engine/worker/compile.js";
import { Reader } from "../engine/worker/reader.js";

self.onmessage = (/** @type {MessageEvent<WorkerSetup>} */ { data: setup }) => {
  const module = compile(setup.module);
  let reader = new Reader(module);

  /**
   * Besides the engine's reading operations there are "start", "open", "progress", "analysis.cheap" and "analysis.advance".
   * @param {WorkerCall} call
   */
  async function answer({ operation, fields, source }) {
    if (operation === "start") return reader.start().then(() => "null");
    if (operation === "progress") return JSON.stringify(await reader.progress());
    if (!source) return reader.read(operation, fields);
    if (reader.used) {
      reader.close();
      reader = new Reader(module); // a new instance, since one never gives memory back
    }
    return reader.open(source).then(() => "null");
  }

  self.onmessage = async (/** @type {MessageEvent<WorkerCall>} */ { data: call }) => {
    try {
      self.postMessage({ id: call.id, result: await answer(call) });
    } catch (error) {
      self.postMessage({ id: call.id, error: error instanceof Error ? error.message : String(error) });
    }
  };
};
