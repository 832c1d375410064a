package readable

import (
	"slices"
	"strings"
	"testing"
)

func notebookOf(cells ...string) string {
	return "{\n\"nbformat\": 4,\n\"cells\": [\n" + strings.Join(cells, ",\n") + "\n]\n}\n"
}

// code takes a source in JSON, and any more members.
func code(source string, members ...string) string {
	return `{"cell_type": "code", ` + strings.Join(append(members, `"source": `+source), ", ") + "}"
}

func shown(data string) string {
	return `"outputs": [{"output_type": "display_data", "data": {` + data + `}}]`
}

func TestComparesNotebooks(t *testing.T) {
	a, b := code(`"a = 1"`), code(`"b = load(file, mode)"`)
	for name, c := range map[string]struct{ before, after, want string }{
		"cells by likeness": {notebookOf(a, b), notebookOf(a, code(`"x"`), code(`["b = load(file, ", "size)"]`)), `
… 1 cell with the same source and outputs
== Cell 2 · code · added
+x
== Cell 3 · code · changed
-b = load(file, mode)
+b = load(file, size)`},
		"cells by id": {notebookOf(a, code(`"p"`, `"id": "7"`)), notebookOf(code(`"q"`, `"id": "7"`)), `
== Old cell 1 · code · deleted
-a = 1
== Cell 1 · code · changed
-p
+q`},
		"an image": {notebookOf(code(`"p"`, shown(`"image/png": "YQ==\n"`))), notebookOf(code(`"p"`, shown(`"image/png": "Yg=="`))), `
== Cell 1 · code · outputs changed
 p
-- Outputs: +1 −1
-[display_data image/png, 1 byte, checksum e8b7be43]
+[display_data image/png, 1 byte, checksum 71beeff9]
Image (deleted): image/png, 1 byte
Image (added): image/png, 1 byte`},
		"a script, and an image that is none": {"", notebookOf(code(`[]`, shown(`"text/html": "<script>", "image/png": "\"><b>"`))), `
== Cell 1 · code · added
-- Outputs: +4 −0
+[display_data image/png]
+"><b>
+[display_data text/html]
+<script>
-- Metadata of the notebook: +1 −0
+"nbformat": 4`},
		"what no cell shows": {
			notebookOf(code(`"a"`, `"execution_count": 1`, `"id": "1"`, `"metadata": {}`)),
			notebookOf(code(`"\u0061"`, `"execution_count": 2`, `"id": "2"`, `"metadata": {"hide": true}`, `"odd": 1`)), `
… 1 cell with the same source and outputs
-- Metadata of 1 cell: +2 −0
== Cell 1
+"metadata": {"hide": true}
+"odd": 1
Also changed, as the raw rows show: the execution count of 1 cell; the id of 1 cell; the escapes, colours or final newline of 1 cell.`,
		},
		"layout": {notebookOf(a), strings.ReplaceAll(notebookOf(a), "\n", ""), `
… 1 cell with the same source and outputs
Only the layout of its JSON changed.`},
		"a conflict":    {notebookOf(a), notebookOf("<<<<<<< ours"), "refused: the new side is no notebook: line 4 is not JSON: invalid character '<' looking for beginning of value"},
		"a second key":  {notebookOf(a), notebookOf(code(`"a"`, `"source": "b"`)), `refused: the new side is no notebook: line 4 repeats the key "source"`},
		"an old format": {`{"nbformat": 3}`, notebookOf(a), "refused: the old side is no notebook: it does not say nbformat 4"},
	} {
		t.Run(name, func(t *testing.T) {
			blocks, err := compareNotebooks(both(c.before, c.after))
			wantPrinted(t, blocks, err, c.want)
		})
	}
}

func TestCutsALongOutputAndSaysSo(t *testing.T) {
	output := shown(`"text/plain": "` + strings.Repeat(`step\n`, 1000) + `"`)
	blocks, err := compareNotebooks(both(notebookOf(code(`"p"`)), notebookOf(code(`"p"`, output))))
	const want = "Not shown here: 701 more rows. See the raw rows."
	if err != nil || blocks[len(blocks)-1].Text != want {
		t.Errorf("got %+v and %v, want %q", blocks[len(blocks)-1], err, want)
	}
}

func FuzzNotebook(f *testing.F) {
	f.Add(
		notebookOf(code(`["a\n", "b"]`, shown(`"image/svg+xml": ["<svg/>"], "application/json": {"a": 1}`))),
		notebookOf(
			code(
				`""`,
				`"outputs": [{"output_type": "error", "traceback": ["\u001b[0ma"]}]`,
				`"attachments": {"a": {}}`,
			),
		),
	)
	f.Fuzz(func(t *testing.T, before, after string) {
		blocks, err := compareNotebooks(both(before, after))
		showsChange := func(b Block) bool { return b.Type != typeGap && b.Change != unchanged }
		if err == nil && !slices.ContainsFunc(blocks, showsChange) {
			t.Errorf("no change shows:\n%s", printed(blocks))
		}
	})
}
