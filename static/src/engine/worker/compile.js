/** @import { ModuleSpec } from "../messages.js" */
import { fromBase64 } from "../base64.js";

/** @param {ModuleSpec} spec */
export async function compile(spec) {
  if ("url" in spec) return WebAssembly.compileStreaming(fetch(spec.url));
  const plain = new Response(fromBase64(spec.packed)).body?.pipeThrough(new DecompressionStream("gzip"));
  const bytes = await new Response(plain).arrayBuffer().catch(() => {
    throw new Error("the engine in this file is damaged");
  });
  return WebAssembly.compile(bytes);
}
