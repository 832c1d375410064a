const BAD_DESCRIPTOR = 8;
const NOT_SUPPORTED = 52;

/**
 * The little of WASI that Go's runtime needs. The engine itself does no I/O.
 * @param {() => WebAssembly.Memory} memory
 * @returns {WebAssembly.ModuleImports}
 */
export function wasi(memory) {
  const view = () => new DataView(memory().buffer);
  /** @type {(...addresses: number[]) => number} */
  const writeZeros = (...addresses) => {
    for (const address of addresses) view().setUint32(address, 0, true);
    return 0;
  };
  /** @type {Record<string, (...args: number[]) => number>} */
  const calls = {
    args_get: () => 0,
    args_sizes_get: writeZeros,
    environ_get: () => 0,
    environ_sizes_get: writeZeros,
    sched_yield: () => 0,
    poll_oneoff: (_subscriptions, _events, _count, ready) => writeZeros(ready),
    fd_prestat_get: () => BAD_DESCRIPTOR,
    clock_time_get(_clock, _precision, result) {
      view().setBigUint64(result, BigInt(Math.round((performance.timeOrigin + performance.now()) * 1e6)), true);
      return 0;
    },
    random_get(address, length) {
      crypto.getRandomValues(new Uint8Array(memory().buffer, address, length));
      return 0;
    },
    fd_write(_descriptor, vectors, count, written) {
      let total = 0;
      for (let at = vectors; at < vectors + count * 8; at += 8) {
        const length = view().getUint32(at + 4, true);
        console.error(new TextDecoder().decode(new Uint8Array(memory().buffer, view().getUint32(at, true), length)));
        total += length;
      }
      view().setUint32(written, total, true);
      return 0;
    },
    proc_exit(code) {
      throw new Error(`the engine stopped with status ${code}`);
    },
  };
  return new Proxy(calls, { get: (known, name) => known[String(name)] ?? (() => NOT_SUPPORTED) });
}
