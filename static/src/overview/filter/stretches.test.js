import assert from "node:assert/strict";
import { test } from "node:test";
import { mergeSpans, sift, without } from "./stretches.js";

const span = (from, to) => ({ from, to });
const fold = (from, to) => ({ from, to, lines: to - from, cause: "rename" });
const edit = (from, deleted, added, ...folds) => ({ from, to: from + deleted + added, deleted, added, folds });
const covers = (spans, row) => spans.some(({ from, to }) => from <= row && row < to);

test("spans that touch are merged", () => {
  assert.deepEqual(mergeSpans([span(5, 7), span(0, 2), span(2, 3), span(6, 6)]), [span(0, 3), span(5, 7)]);
});

test("holes are cut out of a span", () => {
  assert.deepEqual(without(span(2, 10), [span(0, 3), span(5, 6), span(12, 14)]), [span(3, 5), span(6, 10)]);
  assert.deepEqual(without(span(2, 4), [span(0, 9)]), []);
});

test("folds with nothing to read between them become one stretch", () => {
  const edits = [edit(10, 1, 1, fold(10, 12)), edit(30, 1, 1, fold(30, 32))];
  assert.deepEqual(sift({ edits, unchanged: [] }, 50, [], false).stretches, [{
    from: 0,
    to: 50,
    lines: { rename: 4 },
  }]);
});

test("side by side, an edit that folds in part stays whole", () => {
  const partly = edit(10, 2, 2, fold(10, 11), fold(12, 13));
  const { stretches, mixed } = sift({ edits: [partly], unchanged: [] }, 50, [], true);
  assert.deepEqual([stretches, mixed], [[], [partly]]);
});

test("no stretch hides a row that is left to read or must show", () => {
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  let stretchesSeen = 0;
  for (let round = 0; round < 500; round++) {
    const edits = [];
    const toRead = [];
    for (let at = below(5); at < 80; at = edits.at(-1).to + 1 + below(12)) {
      const next = edit(at, below(4), 1 + below(3));
      for (let row = next.from; row < next.to; row++) {
        if (below(5) > 0) next.folds.push(fold(row, row + 1));
        else toRead.push(row);
      }
      edits.push(next);
    }
    const commented = below(100);
    const { stretches } = sift({ edits, unchanged: [] }, 100, [span(commented, commented + 1)], round % 2 === 0);
    stretchesSeen += stretches.length;
    for (const row of [...toRead, commented]) assert.ok(!covers(stretches, row), `round ${round} hides row ${row}`);
  }
  assert.ok(stretchesSeen > 500);
});
