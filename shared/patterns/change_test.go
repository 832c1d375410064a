package patterns_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

// toRead stands at the start of each new line that must be left to read.
const toRead = "»"

// A tree has the old and the new text of each file. An empty one means that the file is absent.
type tree map[string][2]string

func (tr tree) Content(path string, _ bool, _ int64) ([]byte, bool, error) {
	return []byte(strings.ReplaceAll(tr[path][1], toRead, "")), true, nil
}

func (tr tree) Size(string, bool) (int64, bool, error) { return 0, false, nil }

// repeat adds some files in which # stands for the file's number.
func (tr tree) repeat(count int, path, before, after string) tree {
	for i := range count {
		numbered := func(text string) string { return strings.ReplaceAll(text, "#", fmt.Sprint(i)) }
		tr[numbered(path)] = [2]string{numbered(before), numbered(after)}
	}
	return tr
}

func (tr tree) with(path, before, after string) tree {
	tr[path] = [2]string{before, after}
	return tr
}

// patch has git compare the two sides.
func (tr tree) patch(t *testing.T) []byte {
	repo := gittest.New(t)
	for side := range 2 {
		for path, texts := range tr {
			if texts[side] != "" {
				repo.Write(path, strings.ReplaceAll(texts[side], toRead, ""))
			} else if side == 1 {
				repo.Must(os.Remove(repo.Path(path)))
			}
		}
		if side == 0 {
			repo.Git("add", "-A")
		}
	}
	repo.Git("add", "-N", ".")
	out := repo.Path(".git/change.patch")
	repo.Git("diff", "--no-renames", "--output="+out)
	return must(os.ReadFile(out))
}

// analyse returns the review with its contents, and as a plain patch.
func (tr tree) analyse(t *testing.T) (whole, plain *driver.Review) {
	patch := tr.patch(t)
	var packed bytes.Buffer
	must(
		pack.Write(
			t.Context(),
			native,
			&packed,
			pack.Spec{Views: []pack.ViewSpec{{Patch: bytes.NewReader(patch), Contents: tr}}},
		),
	)
	return native.Open(must(pack.Analyse(t.Context(), native, patchtest.Source(packed.Bytes()), nil))), open(t, patch)
}

// marked lists the lines that must be left to read, as path:line.
func (tr tree) marked() (lines []string) {
	for _, path := range slices.Sorted(maps.Keys(tr)) {
		for i, line := range strings.Split(tr[path][1], "\n") {
			if strings.HasPrefix(line, toRead) {
				lines = append(lines, fmt.Sprint(path, ":", i+1))
			}
		}
	}
	return lines
}

func spansOf(t *testing.T, review *driver.Review) []driver.ToRead {
	return all(func(from int) (driver.List[driver.ToRead], error) { return review.ToRead(t.Context(), "", from, 0) })
}

// leftOf lists the new lines that are left to read, as path:line.
func leftOf(t *testing.T, review *driver.Review, withExamples bool) (lines []string) {
	for _, span := range spansOf(t, review) {
		for line := span.Line; line <= span.EndLine && span.Side == "after" && (withExamples || span.Code != "example"); line++ {
			lines = append(lines, fmt.Sprint(span.Path, ":", line))
		}
	}
	return lines
}

func missing(wanted, got []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(line string) bool { return slices.Contains(got, line) })
}

// wantLeft checks that exactly the marked lines are left to read, apart from the examples of rules.
func (tr tree) wantLeft(t *testing.T, review *driver.Review) {
	t.Helper()
	tr.wantShown(t, review)
	if needless := missing(leftOf(t, review, false), tr.marked()); len(needless) > 0 {
		t.Errorf("%q should fold", needless)
	}
	checkAccounts(t, review)
}

// wantShown checks that no marked line folds.
func (tr tree) wantShown(t *testing.T, review *driver.Review) {
	t.Helper()
	if folded := missing(tr.marked(), leftOf(t, review, false)); len(folded) > 0 {
		t.Errorf("%q must not fold", folded)
	}
}

func labelsOf(t *testing.T, review *driver.Review) (labels []string) {
	for _, p := range must(review.Patterns(t.Context(), "", 0, 0)).Items {
		labels = append(labels, p.Label)
	}
	slices.Sort(labels)
	return labels
}
