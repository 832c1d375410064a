package anchor_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
)

const twoHunks = "--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n one\r\n-2\n+two\n@@ -9 +9,2 @@\n nine\n+ten\n"

func TestTakeRefuses(t *testing.T) {
	review := openPatch(t, twoHunks)
	for want, at := range map[string]model.Location{
		`"nowhere"`:         {Path: "nowhere"},
		`view "sideways"`:   {View: "sideways"},
		"file 7":            {File: new(7)},
		"position from 0":   {File: new(-1)},
		`is "a", not "b"`:   {File: new(0), Path: "b"},
		`not "left"`:        {Path: "a", Line: 1, Side: "left"},
		"needs a path":      {Line: 1},
		"needs a line":      {Path: "a", EndLine: 1},
		"from 1":            {Path: "a", Line: -1},
		"reversed":          {Path: "a", Line: 2, EndLine: 1},
		"at most 500 lines": {Path: "a", Line: 1, EndLine: 501},
		"line 5 of":         {Path: "a", Line: 1, EndLine: 5},
		"before side":       {Path: "a", Line: 10, Side: model.SideBefore},
	} {
		if _, _, err := anchor.Take(
			t.Context(),
			review,
			at,
		); !model.HasCode(err, model.CodeBadRequest) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want a refusal with %q", at, err, want)
		}
	}
}

func TestTakeQuotesAcrossHunks(t *testing.T) {
	a := take(t, openPatch(t, twoHunks), model.Location{Path: "a", Line: 1, EndLine: 9})
	want := []model.QuotedLine{
		{Line: 1, Kind: "context", Text: "one"},
		{Line: 2, Kind: "added", Text: "two"},
		{Line: 9, Kind: "context", Text: "nine"},
	}
	if !slices.Equal(a.Quote, want) || a.Place.Offset != 1 || a.Place.EndOffset != 5 {
		t.Errorf("got %+v at %+v, want %+v at rows 1 to 5", a.Quote, a.Place, want)
	}
	shifted := openPatch(t, strings.NewReplacer("+1,2", "+4,2", "+9,2", "+12,2").Replace(twoHunks))
	if got := told(find(t, shifted, "", a)[0]); got != "a after 4-12" {
		t.Errorf("found it at %q, want lines 4 to 12", got)
	}
}

func TestTakeQuotesStoredContentsOnBothSides(t *testing.T) {
	r := newRig(t, files{"a": numbered(1, 10) + "x\n" + numbered(11, 60)})
	review := r.turn(files{"a": numbered(1, 30) + "y\nz\n" + numbered(31, 60)})
	for side, want := range map[string]string{
		model.SideBefore: numbered(1, 10) + "x\n" + numbered(11, 60), model.SideAfter: numbered(1, 30) + "y\nz\n" + numbered(31, 60),
	} {
		var got strings.Builder
		for _, line := range take(t, review, model.Location{Path: "a", Side: side, Line: 1, EndLine: int64(strings.Count(want, "\n"))}).Quote {
			got.WriteString(line.Text + "\n")
		}
		if got.String() != want {
			t.Errorf("%s: got\n%swant\n%s", side, &got, want)
		}
	}
}

func TestLongLinesAreCutAloudAndComparedInFull(t *testing.T) {
	patch := func(end string) string {
		return "--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x" + strings.Repeat("é", 1000) + end + "\n"
	}
	a := take(t, openPatch(t, patch("a")), model.Location{Path: "a", Line: 1})
	if want := "x" + strings.Repeat("é", 499) + "… [1003 more bytes]"; a.Quote[0].Text != want {
		t.Errorf("got %q, want %q", a.Quote[0].Text, want)
	}
	if got := told(find(t, openPatch(t, patch("b")), "", a)[0]); got != "outdated a after 1-1" {
		t.Errorf("after a change past the cut: got %q", got)
	}
}

func TestQuotedLines(t *testing.T) {
	full := strings.Repeat("x", 1000)
	for name, c := range map[string]struct{ line, want string }{
		"at the limit":             {full + "\r", full},
		"past the limit":           {full + "yz", full + "… [2 more bytes]"},
		"longer than what is read": {strings.Repeat(full, 100), full + "… [99000 more bytes]"},
		"invalid bytes":            {strings.Repeat("\xff", 400), strings.Repeat("\uFFFD", 333) + "… [201 more bytes]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			review := openPatch(t, "--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+"+c.line+"\n")
			if got := take(t, review, model.Location{Path: "a", Line: 1}).Quote[0].Text; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAHugeFileIsNotScanned(t *testing.T) {
	const lines, commented = 500_000, 400_000
	pack := func(extra int) []byte {
		var patch bytes.Buffer
		fmt.Fprintf(&patch, "--- /dev/null\n+++ b/a\n@@ -0,0 +1,%d @@\n%s", lines+extra, strings.Repeat("+\n", extra))
		for i := range lines {
			fmt.Fprintf(&patch, "+%d,%x\n", i+1, uint64(i)*0x9E3779B97F4A7C15)
		}
		return patchtest.Pack(t, patch.Bytes())
	}
	source := patchtest.Source(pack(0))
	counter := patchtest.CountReads(&source)
	a := take(t, driver.New(driver.Native()).Open(source), model.Location{Path: "a", Line: commented})
	if !strings.HasPrefix(a.Quote[0].Text, "400000,") || a.Place.Offset != commented ||
		counter.Bytes > int(source.Size)/4 {
		t.Errorf(
			"quoted %+v at row %d, after reading %d of %d bytes",
			a.Quote,
			a.Place.Offset,
			counter.Bytes,
			source.Size,
		)
	}
	if got := told(find(t, open(pack(700)), "", a)[0]); got != "a after 400700-400700" {
		t.Errorf("in a later turn: got %q", got)
	}
}
