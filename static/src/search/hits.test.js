import assert from "node:assert/strict";
import { test } from "node:test";
import { Hits } from "./hits.js";

const ROWS = 100;
const matching = [0, 3, 4, 17, 40, 41, 42, 43, 77, 99];

/** Answers as the engine does: at most ten rows a step, and a cursor unless it has come to the end of its range. */
const review = {
  async call(_, { row, to = ROWS, skip = 0, limit = 0 }) {
    const end = Math.min(row + 10, to);
    const found = matching.filter((hit) => hit >= row && hit < end);
    return {
      count: found.length,
      matches: found.slice(skip, skip + limit),
      next: end < to ? { row: end, units: 0 } : null,
    };
  },
};

async function searchFrom(here) {
  const hits = new Hits(review, { text: "x" });
  await hits.run(here, () => {});
  return hits;
}

for (const [here, nearest] of [[0, 0], [4, 2], [18, 4], [99, 9]]) {
  test(`from row ${here}, every hit is counted once, and the nearest is number ${nearest}`, async () => {
    const hits = await searchFrom(here);
    assert.deepEqual([hits.count, hits.nearest, hits.done], [matching.length, nearest, true]);
  });
}

test("any stretch of hits can be read again", async () => {
  const hits = await searchFrom(42);
  for (let start = 0; start < matching.length; start++) {
    assert.deepEqual(await hits.read(start, start + 4), matching.slice(start, start + 4));
  }
});

test("a stopped search counts no further", async () => {
  const hits = new Hits(review, { text: "x" });
  await hits.run(0, () => hits.stop());
  assert.deepEqual([hits.count, hits.done], [3, false]);
});
