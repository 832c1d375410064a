package patterns_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

var native = driver.New(driver.Native())

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// analysed returns the archive of a patch with its analysis, and the size that it had without.
func analysed(t *testing.T, patch []byte) (archive []byte, bare int) {
	t.Helper()
	packed := patchtest.Pack(t, patch)
	tail := must(pack.AnalysisTail(t.Context(), native, patchtest.Source(packed), nil))
	return slices.Concat(packed, tail), len(packed)
}

func open(t *testing.T, patch []byte) *driver.Review {
	t.Helper()
	archive, _ := analysed(t, patch)
	return native.Open(patchtest.Source(archive))
}

func all[T any](page func(from int) (driver.List[T], error)) (items []T) {
	for {
		list := must(page(len(items)))
		if items = append(items, list.Items...); len(items) >= list.Total {
			return items
		}
	}
}

// change is the patch of a file whose one hunk has these rows.
func change(path string, rows ...string) string {
	var before, after int
	for _, row := range rows {
		if row[0] != '+' {
			before++
		}
		if row[0] != '-' {
			after++
		}
	}
	return fmt.Sprintf(
		"diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1,%d +1,%d @@\n%s\n",
		path,
		before,
		after,
		strings.Join(rows, "\n"),
	)
}

func block(marker string) []string {
	rows := []string{" package p"}
	for i := range 12 {
		rows = append(rows, fmt.Sprintf("%s\ttotal%d := compute%[2]d(first, second, %[2]d)", marker, i))
	}
	return rows
}

// mixed has a pattern with one odd edit, a move, a lockfile, a hinted file and a change of mode, in files 0 to 10.
func mixed() []byte {
	usual := []string{"-\tlog.Printf(x)", "+\tslog.Info(x)"}
	return []byte(patchtest.Codemod(6, 3) +
		change("old/deep/a.go", block("-")...) + change("new/b.go", block("+")...) +
		change("yarn.lock", "-left-pad 1", "+right-pad 2", "+and more") + change(".github/workflows/ci.yml", usual...) +
		strings.Replace(change("run.go", usual...), "--- a/", "old mode 100755\nnew mode 100644\n--- a/", 1))
}
