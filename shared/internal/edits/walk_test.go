package edits_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
)

var errMissing = errors.New("missing")

// flakyText fails every few reads, as a source does whose bytes are not supplied yet.
type flakyText struct {
	diff.Text
	reads int
}

func (f *flakyText) Chunk(position int64) ([]byte, error) {
	if f.reads++; f.reads%7 == 0 {
		return nil, errMissing
	}
	return f.Text.Chunk(position)
}

func walk(t *testing.T, text []byte, v edits.Visitor) {
	t.Helper()
	patch, _ := patchtest.Open(t, text)
	patch.Text = &flakyText{Text: patch.Text}
	var walker edits.Walker
	for steps := 0; steps < 10_000; steps++ {
		done, err := walker.Step(patch, v)
		if err != nil && !errors.Is(err, errMissing) {
			t.Fatal(err)
		}
		if done {
			return
		}
	}
	t.Fatal("the walk does not end")
}

func TestWalkGivesEveryLineOnceThoughReadsFail(t *testing.T) {
	type place struct {
		path   string
		offset int64
	}
	for seed := range uint64(20) {
		text, files := patchtest.RandomWithRows(seed)
		want, got := map[place]patchtest.Row{}, map[place]patchtest.Row{}
		for _, file := range files {
			for offset, row := range file.Rows {
				if row.Kind == diff.KindAdded || row.Kind == diff.KindDeleted {
					want[place{file.Path, int64(offset)}] = row
				}
			}
		}
		walk(
			t,
			text,
			edits.Visitor{File: func(*diff.File) {}, Context: func(int64, *diff.Row) {}, Edit: func(e *edits.Edit) {
				for _, line := range e.Deleted {
					at := place{e.File.Path, line.Offset}
					got[at] = patchtest.Row{
						Kind:   diff.KindDeleted,
						Before: line.Number,
						Text:   got[at].Text + string(line.Text),
					}
				}
				for _, line := range e.Added {
					at := place{e.File.Path, line.Offset}
					got[at] = patchtest.Row{
						Kind:  diff.KindAdded,
						After: line.Number,
						Text:  got[at].Text + string(line.Text),
					}
				}
			}},
		)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("seed %d: the %d lines differ from the %d of the patch", seed, len(got), len(want))
		}
	}
}

func TestEditsAndTheirPieces(t *testing.T) {
	const note = "\\ No newline at end of file\n"
	text := "--- a/a\n+++ b/a\n@@ -1,4 +1,4 @@\n-a\n+b\n-c\n d\n+e\n-f\n" + note + "+g\n" +
		"--- /dev/null\n+++ b/b\n@@ -0,0 +1,5001 @@\n" + strings.Repeat("+x\n", 5000) + "+" + strings.Repeat("y", 3<<20) + "\n"
	var got [][4]int64
	var files, contexts, firsts int
	walk(t, []byte(text), edits.Visitor{
		File:    func(*diff.File) { files++ },
		Context: func(int64, *diff.Row) { contexts++ },
		Edit: func(e *edits.Edit) {
			size := 0
			for _, line := range append(e.Deleted[:len(e.Deleted):len(e.Deleted)], e.Added...) {
				size += len(line.Text)
			}
			if size > edits.MaxBytes+64<<10 || len(e.Deleted)+len(e.Added) > edits.MaxLines {
				t.Errorf("a piece has %d bytes in %d lines", size, len(e.Deleted)+len(e.Added))
			}
			if e.First {
				firsts++
			}
			if e.Last {
				got = append(got, [4]int64{e.Offset, e.Rows, e.Deletions, e.Additions})
			}
		},
	})
	want := [][4]int64{{1, 2, 1, 1}, {3, 1, 1, 0}, {5, 1, 0, 1}, {6, 3, 1, 1}, {1, 5001, 0, 5001}}
	if !reflect.DeepEqual(got, want) || firsts != len(want) || files != 2 || contexts != 3 {
		t.Errorf("edits %v, %d started, %d files, %d other rows", got, firsts, files, contexts)
	}
}
