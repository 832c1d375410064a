import assert from "node:assert/strict";
import { test } from "node:test";
import { endPosition, HEADING_ROWS, Scale, startPosition } from "./geometry.js";

test("a file starts where the one before it ends, with its heading", () => {
  const first = { index: 0, first_row: 0 };
  const second = { index: 1, first_row: 10 };
  assert.equal(startPosition(first, 0), 0);
  assert.equal(startPosition(second, 0), endPosition(first, 10));
  assert.equal(startPosition(second, 4), startPosition(second, 0) + HEADING_ROWS + 4);
});

for (const rows of [1, 500, 199_000, 201_000, 50_000_000]) {
  test(`a track of ${rows} rows has a bounded height, and reaches each end`, () => {
    const scale = new Scale({ totals: { rows, files: 7 } });
    assert.ok(scale.height <= 4_000_000);
    assert.equal(scale.positionAt(0), 0);
    assert.equal(scale.positionAt(1), scale.length - 1);
    assert.equal(scale.pixelsAt(scale.length), scale.height);
  });

  test(`in ${rows} rows, a position and its pixels lead to each other`, () => {
    const scale = new Scale({ totals: { rows, files: 7 } });
    const rowsPerPixel = Math.ceil(scale.length / scale.height);
    for (let step = 0; step < 100; step++) {
      const position = Math.floor(scale.length * step / 100);
      const back = scale.positionAt(scale.pixelsAt(position) / scale.height);
      assert.ok(Math.abs(back - position) <= rowsPerPixel, `${position} came back as ${back}`);
    }
  });
}

test("the rows near the ends of a giant review keep their height", () => {
  const scale = new Scale({ totals: { rows: 50_000_000, files: 1 } });
  assert.equal(scale.pixelsAt(100), 2000);
  assert.equal(scale.height - scale.pixelsAt(scale.length - 100), 2000);
});
