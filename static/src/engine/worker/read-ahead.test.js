import assert from "node:assert/strict";
import { test } from "node:test";
import { readingAhead } from "./read-ahead.js";

const MIB = 1 << 20;
const bytes = new Uint8Array(7 * MIB).map((_, i) => i % 251);

function sourceThatFails(failures) {
  return {
    size: bytes.length,
    fetched: 0,
    async read(offset, length) {
      if (failures-- > 0) throw new Error("the connection broke");
      this.fetched += length;
      return bytes.subarray(offset, offset + length);
    },
  };
}

test("reading straight through gives the same bytes, and fetches each once", async () => {
  const source = sourceThatFails(0);
  const ahead = readingAhead(source);
  const length = 0.875 * MIB;
  for (let offset = 0; offset < bytes.length; offset += length) {
    assert.ok(Buffer.from(await ahead.read(offset, length)).equals(bytes.subarray(offset, offset + length)));
  }
  assert.equal(source.fetched, bytes.length);
});

test("a small read fetches no more than itself", async () => {
  const source = sourceThatFails(0);
  await readingAhead(source).read(3 * MIB, 100);
  assert.equal(source.fetched, 100);
});

test("a failed fetch is not kept", async () => {
  const ahead = readingAhead(sourceThatFails(1));
  await assert.rejects(ahead.read(0, MIB), /connection broke/);
  assert.equal((await ahead.read(0, MIB)).length, MIB);
});
