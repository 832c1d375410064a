import assert from "node:assert/strict";
import { test } from "node:test";
import { pause, Queue } from "./async.js";

test("a queue keeps its order, also after a failure", async () => {
  const queue = new Queue();
  const done = [];
  const slow = queue.run(() => pause(5).then(() => done.push("slow")));
  const failing = queue.run(() => Promise.reject(new Error("refused")));
  const quick = queue.run(async () => done.push("quick"));
  await assert.rejects(failing, /refused/);
  await Promise.all([slow, quick]);
  assert.deepEqual(done, ["slow", "quick"]);
});
