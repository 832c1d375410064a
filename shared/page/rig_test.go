package page_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
)

// openEdit returns a patch whose one hunk replaces some lines with others.
func openEdit(t *testing.T, before, after []string) (*diff.Patch, *diff.File) {
	t.Helper()
	text := fmt.Appendf(nil, "--- a/f\n+++ b/f\n@@ -1,%d +1,%d @@\n", len(before), len(after))
	for _, line := range before {
		text = fmt.Appendf(text, "-%s\n", line)
	}
	for _, line := range after {
		text = fmt.Appendf(text, "+%s\n", line)
	}
	patch, files := patchtest.Open(t, text)
	return patch, &files[0]
}

// alignedFrom reads side by side from an offset to the end, in pages of limit rows.
func alignedFrom(t *testing.T, patch *diff.Patch, file *diff.File, offset int64, limit int) (all []page.Pair) {
	t.Helper()
	for offset < file.SplitRows {
		pairs, end, err := page.ReadAligned(patch, file, page.Options{Offset: offset, Limit: limit})
		if err != nil || end <= offset || end > offset+int64(limit) {
			t.Fatalf("the page from %d ends at %d: %v", offset, end, err)
		}
		all = append(all, pairs...)
		offset = end
	}
	return all
}

// drawn shows a line with its changed words in «», and with a leading ~ if only its white space changed.
func drawn(line *page.Line) string {
	if line == nil {
		return ""
	}
	text := string(line.Text)
	if line.Marks == nil {
		return text
	}
	for _, word := range slices.Backward(line.Marks.Words) {
		text = text[:word.Start] + "«" + text[word.Start:word.End] + "»" + text[word.End:]
	}
	if line.Marks.OnlySpace {
		return "~" + text
	}
	return text
}

var undrawn = strings.NewReplacer("«", "", "»", "", "~", "")
