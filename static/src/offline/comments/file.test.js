import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeFile, encodeFile } from "./file.js";

const reviewWith = (name, digest) => ({ id: "", title: "", views: [{ name, digest }] });
const review = reviewWith("workspace", "0123456789");
const comment = { id: "a", body: "Why é?", place: { view: "workspace", path: "a.go", line: 3 } };
const saved = await encodeFile(review, [comment], []).text();
const open = (content, into = review) => decodeFile(new File([content], "comments.json"), into);

const forms = {
  "as it was saved": saved,
  "with a byte order mark and CRLF": `\ufeff${saved.replaceAll("\n", "\r\n")}`,
  "in UTF-16": Buffer.from(`\ufeff${saved}`, "utf16le"),
  "in big-endian UTF-16": Buffer.from(saved, "utf16le").swap16(),
};
for (const [form, content] of Object.entries(forms)) {
  test(`a comments file opens ${form}`, async () => {
    const { comments: [got] } = await open(content);
    assert.deepEqual([got.body, got.place.path, got.place.line], [comment.body, "a.go", 3]);
  });
}

test("comments follow their patch to a view of another name", async () => {
  const { comments } = await open(saved, reviewWith("contribution", "0123456789"));
  assert.equal(comments[0].place.view, "contribution");
});

test("a file that does not fit says why", async () => {
  await assert.rejects(open(saved, reviewWith("workspace", "another")), /another review/);
  await assert.rejects(open(saved.slice(0, 50)), /not a comments file, or is damaged/);
  await assert.rejects(open('{"quire_comments": 2}'), /newer Quire/);
  await assert.rejects(open(saved.replace('"Why é?"', "{}")), /it is damaged/);
});

test("a comments file is named after its review, with nothing that a shell would read", () => {
  const nameOf = (title) => encodeFile({ ...review, title }, [], []).name;
  assert.equal(nameOf("Fix `café`; $(rm) ../x"), "comments-Fix-café-rm-x-01234567.json");
  assert.equal(nameOf(""), "comments-01234567.json");
});
