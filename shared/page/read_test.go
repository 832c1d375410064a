package page_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
)

func read(t *testing.T, patch *diff.Patch, file *diff.File, options page.Options) page.Page {
	t.Helper()
	got, err := page.Read(patch, file, options)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// wholeRows reads one page and joins the parts of its rows.
func wholeRows(t *testing.T, patch *diff.Patch, file *diff.File, offset int64) (rows []patchtest.Row) {
	t.Helper()
	for _, line := range read(t, patch, file, page.Options{Offset: offset}).Lines {
		text := slices.Clone(line.Text)
		for part := line; part.TextEnd < part.TextLength; text = append(text, part.Text...) {
			part = read(t, patch, file, page.Options{Offset: line.Offset, TextOffset: part.TextEnd, Limit: 1}).Lines[0]
		}
		row := patchtest.Row{Kind: line.Kind, Text: string(text)}
		if line.Kind.HasBefore() {
			row.Before = line.Before
		}
		if line.Kind.HasAfter() {
			row.After = line.After
		}
		rows = append(rows, row)
	}
	return rows
}

func TestRowsFromAnyOffsetAreThoseWritten(t *testing.T) {
	for seed := range uint64(40) {
		text, want := patchtest.RandomWithRows(seed)
		patch, files := patchtest.Open(t, text)
		if len(files) != len(want) || len(patch.Summary.Warnings) > 0 {
			t.Fatalf(
				"seed %d: got %d files and warnings %q, want %d files",
				seed,
				len(files),
				patch.Summary.Warnings,
				len(want),
			)
		}
		random := rand.New(rand.NewPCG(seed, 3))
		for i := range files {
			var all []patchtest.Row
			for int64(len(all)) < files[i].Rows {
				all = append(all, wholeRows(t, patch, &files[i], int64(len(all)))...)
			}
			if !slices.Equal(all, want[i].Rows) {
				t.Fatalf("seed %d, file %d: rows differ from those written", seed, i)
			}
			for range 5 {
				offset := random.Int64N(files[i].Rows)
				if got := wholeRows(t, patch, &files[i], offset); !slices.Equal(got, all[offset:][:len(got)]) {
					t.Fatalf("seed %d, file %d: rows from %d differ from those read from the start", seed, i, offset)
				}
			}
		}
	}
}

func added(t *testing.T, lines ...string) (*diff.Patch, *diff.File) {
	t.Helper()
	patch, files := patchtest.Open(t, []byte("--- /dev/null\n+++ b/f\n@@\n+"+strings.Join(lines, "\n+")+"\n"))
	return patch, &files[0]
}

func TestPageEndsAtItsRowLimit(t *testing.T) {
	patch, file := added(t, make([]string, 999)...)
	if got := read(t, patch, file, page.Options{}); len(got.Lines) != 500 || !got.More || got.Next != 500 {
		t.Errorf("first page: got %d rows, next %d", len(got.Lines), got.Next)
	}
	if got := read(t, patch, file, page.Options{Offset: 500}); len(got.Lines) != 500 || got.More {
		t.Errorf("last page: got %d rows, more %v", len(got.Lines), got.More)
	}
	past := read(t, patch, file, page.Options{Offset: 1000})
	if got, want := string(past.AppendJSON(nil)), `{"lines":[],"nextOffset":null,"included":true}`; got != want {
		t.Errorf("past the end: got %s, want %s", got, want)
	}
}

func TestRowThatUsesUpTheBudgetIsCut(t *testing.T) {
	patch, file := added(t, slices.Repeat([]string{strings.Repeat("x", 3000)}, 60)...)
	got := read(t, patch, file, page.Options{Offset: 1})
	if last := got.Lines[len(got.Lines)-1]; len(got.Lines) != 44 || last.TextEnd != 131072-43*3000 || got.Next != 45 {
		t.Errorf("got %d rows, the last cut at %d, next %d", len(got.Lines), last.TextEnd, got.Next)
	}
}

func TestSurrogatePairsStayWhole(t *testing.T) {
	for _, pairs := range []int64{3000, 100000} {
		patch, file := added(t, "a"+strings.Repeat("😀", int(pairs)))
		for offset, want := range map[int64][2]int64{0: {0, 4095}, 2: {1, 4097}, 2 * pairs: {2*pairs - 1, 2*pairs + 1}, 1 << 40: {2*pairs + 1, 2*pairs + 1}} {
			line := read(t, patch, file, page.Options{Offset: 1, TextOffset: offset}).Lines[0]
			if got := [2]int64{line.TextOffset, line.TextEnd}; got != want || line.TextLength != 2*pairs+1 {
				t.Errorf("%d pairs from %d: got units %v of %d, want %v", pairs, offset, got, line.TextLength, want)
			}
		}
	}
}
