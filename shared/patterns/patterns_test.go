package patterns_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

func TestWhatIsLeftToRead(t *testing.T) {
	ctx, review := t.Context(), open(t, mixed())
	overview := must(review.Overview(ctx, ""))
	if want := (driver.LineTotals{Generated: 3, Patterns: 12, Moved: 24, Unique: 4}); overview.Lines != want {
		t.Errorf("lines are %+v, want %+v", overview.Lines, want)
	}
	folded, open := driver.Remaining{Folded: 2, Patterns: []int{0}}, driver.Remaining{Read: true, Left: 2}
	want := []driver.Remaining{
		{Read: true, Left: 2, Patterns: []int{0}}, // the example
		folded, folded, open, folded, folded,
		{Folded: 12}, {Folded: 12},
		{Read: true, Folded: 3}, // a hinted lockfile
		open,                    // hinted
		{Read: true, Folded: 2}, // no example shows its mode
	}
	if got := must(review.Remaining(ctx, "", 0, 0)).Items; !reflect.DeepEqual(got, want) {
		t.Errorf("remaining:\n got %+v\nwant %+v", got, want)
	}
	if left := must(
		review.UniqueLeft(ctx, "", 0, 0),
	).Items; len(left) != 2 || left[0].Path != "pkg/f3.go" || left[0].Line != 2 ||
		left[0].Near == nil {
		t.Errorf("left to read: %+v, want the odd edit beside its pattern, and the hinted one", left)
	}
	marks := must(review.Marks(ctx, driver.Position{Path: "new/b.go", Offset: 5}, 7))
	if len(marks.Moves) != 1 || marks.Moves[0].Side != "to" || marks.Moves[0].From.Path != "old/deep/a.go" ||
		!reflect.DeepEqual(marks.Folds, []driver.Fold{{Offset: 2, Rows: 12, Lines: 12, Reason: "moved"}}) {
		t.Errorf("marks within a move: %+v", marks)
	}
	var folders []string
	for _, folder := range must(review.Folders(ctx, "", 0, 0, 0)).Items {
		folders = append(folders, fmt.Sprint(folder.Path, " ", folder.Files))
	}
	if want := []string{"new 1", "old/deep 1", "pkg 6", ".github/workflows 1"}; !reflect.DeepEqual(folders, want) {
		t.Errorf("folders are %q, want %q", folders, want)
	}
}

func TestEveryLineAndEditCountsOnce(t *testing.T) {
	patches := patchtest.Fixtures(t)
	patches["mixed"], patches["codemod"] = mixed(), []byte(patchtest.Codemod(2500, 7, 2001))
	for seed := range uint64(12) {
		patches[fmt.Sprint("seed ", seed)] = patchtest.Random(seed)
	}
	for name, patch := range patches {
		t.Run(name, func(t *testing.T) { checkAccounts(t, open(t, patch)) })
	}
}

func checkAccounts(t *testing.T, review *driver.Review) {
	ctx := t.Context()
	overview, totals := must(review.Overview(ctx, "")), must(review.Describe(ctx)).Views[0].Totals
	lines := overview.Lines
	if want := totals.Additions + totals.Deletions; lines.Generated+lines.Patterns+lines.Moved+lines.Unique != want ||
		overview.Left-overview.Unchanged+overview.Folded != want {
		t.Errorf("%+v does not add up to %d lines", overview, want)
	}
	if top := must(review.Folders(ctx, "", 0, 0, 0)).Folder; top.Lines != lines || top.Files != totals.Files {
		t.Errorf("the top folder is %+v, want %+v in %d files", top, lines, totals.Files)
	}

	open := map[[2]int64]bool{}
	for _, span := range spansOf(t, review) {
		for row := span.Offset; row <= span.Offset+span.EndLine-span.Line; row++ {
			open[[2]int64{int64(span.File), row}] = true
		}
	}
	if int64(len(open)) != overview.Left {
		t.Errorf("%d lines are listed to read, but %d are said to be left", len(open), overview.Left)
	}

	edits := all(func(from int) (driver.List[driver.Edit], error) { return review.Unique(ctx, "", from, 0) })
	wantNear := map[int][]driver.Edit{}
	for _, e := range edits {
		if e.Near != nil {
			wantNear[*e.Near] = append(wantNear[*e.Near], e)
		}
	}
	for _, p := range all(func(from int) (driver.List[driver.Pattern], error) { return review.Patterns(ctx, "", from, 0) }) {
		places := all(
			func(from int) (driver.List[driver.Edit], error) { return review.Places(ctx, "", p.Index, from, 0) },
		)
		if edits = append(edits, places...); len(places) != p.Count || !p.Example.Example {
			t.Errorf("%+v has %d places", p, len(places))
		}
		near := all(func(from int) (driver.List[driver.Edit], error) { return review.Near(ctx, "", p.Index, from, 0) })
		if len(near) != p.Near || !reflect.DeepEqual(near, wantNear[p.Index]) {
			t.Errorf("near %+v are %+v, want %+v", p, near, wantNear[p.Index])
		}
	}
	listed := map[[2]int64]driver.Edit{}
	for _, e := range edits {
		listed[[2]int64{int64(e.File), e.Offset}] = e
	}
	if len(listed) != len(edits) || len(edits) != overview.Edits {
		t.Errorf("%d edits are listed %d times, want %d once", len(listed), len(edits), overview.Edits)
	}

	for file, remaining := range all(func(from int) (driver.List[driver.Remaining], error) { return review.Remaining(ctx, "", from, 0) }) {
		rows, folds := must(review.File(ctx, driver.Position{File: file})).Rows, map[driver.Fold]bool{}
		const screen = 70
		for offset := int64(0); offset < rows; offset += screen {
			marks := must(review.Marks(ctx, driver.Position{File: file, Offset: offset}, offset+screen))
			for _, e := range marks.Edits {
				if key := [2]int64{int64(file), e.Offset}; e.Offset >= offset {
					if !reflect.DeepEqual(e, listed[key]) {
						t.Errorf("marked as %+v, but listed as %+v", e, listed[key])
					}
					delete(listed, key)
				}
			}
			for _, fold := range marks.Folds {
				folds[fold] = true
				for row := fold.Offset; row < fold.Offset+fold.Rows; row++ {
					if open[[2]int64{int64(file), row}] {
						t.Errorf("row %d of file %d folds, but is listed to read", row, file)
					}
				}
			}
		}
		var folded int64
		for fold := range folds {
			folded += fold.Lines
		}
		if folded != remaining.Folded || remaining.Left > 0 && !remaining.Read {
			t.Errorf("file %d folds %d lines, but says %+v", file, folded, remaining)
		}
	}
	if len(listed) > 0 {
		t.Errorf("%d edits are never marked", len(listed))
	}
}
