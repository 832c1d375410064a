import assert from "node:assert/strict";
import { test } from "node:test";
import { Tree } from "./tree.js";

function treeOf(paths) {
  const tree = new Tree();
  for (const [index, path] of paths.entries()) tree.set(index, [path, "modified", 2, 1, ""]);
  return tree;
}

const labels = (tree) =>
  [...tree.rows()].map((row) => (row < 0 ? tree.folders[~row].shown.label : tree.file(row).name));

test("a folder that holds only another shares its row", () => {
  const tree = treeOf(["src/main/java/A.java", "src/main/java/B.java", "README.md"]);
  assert.deepEqual(labels(tree), ["src/main/java", "A.java", "B.java", "README.md"]);
});

test("a collapsed folder keeps its row and hides its files", () => {
  const tree = treeOf(["a/1", "b/2"]);
  tree.file(0).parent.collapsed = true;
  assert.deepEqual(labels(tree), ["a", "b", "2"]);
});

test("every path comes back as it was given", () => {
  const odd = ["/absolute", "two//slashes", "ends/", "", "deep/".repeat(60) + "file", "é/😀"];
  const paths = [...odd, ...Array.from({ length: 600 }, (_, i) => `folder${i % 7}/file${i}`)];
  const tree = treeOf(paths);
  assert.deepEqual(paths.map((_, index) => tree.path(index)), paths);
});

test("a folder counts each file once, however often that is set or marked", () => {
  const tree = treeOf(["a/1", "a/2"]);
  tree.set(1, ["a/2", "modified", 10, 0, ""]);
  tree.setViewed(1, true);
  tree.setViewed(1, true);
  const { files, viewed, additions, deletions } = tree.file(0).parent;
  assert.deepEqual({ files, viewed, additions, deletions }, { files: 2, viewed: 1, additions: 12, deletions: 1 });
});
