import assert from "node:assert/strict";
import { test } from "node:test";
import { gistOf, locationLabel, statesOf } from "./labels.js";

test("a location is worded with or without its path", () => {
  const cases = [
    [null, "Whole review", "Whole review"],
    [{ path: "a.go", line: 0 }, "Whole file", "a.go"],
    [{ path: "a.go", side: "after", line: 3, end_line: 3 }, "Line 3", "a.go, line 3"],
    [{ path: "a.go", side: "before", line: 3, end_line: 5 }, "Old lines 3–5", "a.go, old lines 3–5"],
  ];
  for (const [location, short, long] of cases) {
    assert.deepEqual([locationLabel(location, false), locationLabel(location, true)], [short, long]);
  }
});

test("a thread without a place is elsewhere, unless it is outdated or on the whole review", () => {
  assert.deepEqual(statesOf({ place: null, origin: { path: "a.go" } }), ["elsewhere"]);
  assert.deepEqual(statesOf({ place: null, origin: { path: "a.go" }, outdated: true }), ["outdated"]);
  assert.deepEqual(statesOf({ place: null, origin: { path: "" }, resolved: true }), ["resolved"]);
});

test("a gist leaves out the code of a suggestion", () => {
  assert.equal(gistOf({ body: "Simpler:\n```suggestion\nreturn x\n```" }), "Simpler:\n(suggested change)");
});
