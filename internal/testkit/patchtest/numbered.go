package patchtest

import (
	"fmt"
	"strings"
	"testing"
)

// Shape describes an added file: its lines, and the padding in each.
type Shape struct{ Lines, Padding int }

// Numbered returns a patch whose added lines start with #0, #1 and so on across all files, and the number of them.
func Numbered(files ...Shape) (patch []byte, lines int) {
	for i, file := range files {
		patch = fmt.Appendf(patch, "diff --git a/src/f%d.txt b/src/f%[1]d.txt\nnew file mode 100644\n", i)
		if file.Lines == 0 {
			continue
		}
		patch = fmt.Appendf(patch, "--- /dev/null\n+++ b/src/f%d.txt\n@@ -0,0 +1,%d @@\n", i, file.Lines)
		padding := strings.Repeat(" wide", file.Padding/5)
		for range file.Lines {
			patch = fmt.Appendf(patch, "+#%d%s\n", lines, padding)
			lines++
		}
	}
	return patch, lines
}

// Mixed has files that end on, before and after the edges of blocks and pages, and lines that use up a page's text.
func Mixed() (patch []byte, lines int) {
	files := []Shape{
		{Lines: 3}, {Lines: 0}, {Lines: 99}, {Lines: 100}, {Lines: 499}, {Lines: 500},
		{Lines: 40, Padding: 4000}, {Lines: 0}, {Lines: 700}, {Lines: 30, Padding: 300},
	}
	for range 60 {
		files = append(files, Shape{Lines: 1})
	}
	return Numbered(files...)
}

// WantEachOnce requires the numbers from 0 to below total, in order.
func WantEachOnce(t testing.TB, what string, got []int, total int) {
	t.Helper()
	for i, n := range got {
		if n != i {
			t.Fatalf("%s: number %d stands where %d should", what, n, i)
		}
	}
	if len(got) != total {
		t.Fatalf("%s: got %d, want %d", what, len(got), total)
	}
}
