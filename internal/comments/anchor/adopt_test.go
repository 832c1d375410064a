package anchor_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/model"
)

func TestAForgesLineNumberCountsOnlyIfItsTextAgrees(t *testing.T) {
	review := newRig(t, files{"a.go": "package a\n"}).turn(files{
		"a.go": "package a\nfunc first() {\n\topen()\n}\nfunc second() {\n\tclose()\n}\n",
	})
	for name, c := range map[string]struct {
		line    int64
		lines   string
		tracked bool
		want    string
	}{
		"in place":                      {4, "func first() {|open()|}", false, "4"},
		"moved, with its like in place": {4, "func second() {|close()|}", false, "7"},
		"tracked below a change":        {4, "func first() {|other()|}", true, "4"},
		"rewritten":                     {3, "func first() {|openAll()", false, "outdated"},
		"past the end":                  {90, "func third() {|wait()", true, "outdated"},
		"with no text":                  {6, "", false, "6"},
	} {
		thread := model.ForgeThread{Tracked: c.tracked}
		thread.Location = model.Location{Path: "a.go", Side: model.SideAfter, Line: c.line, EndLine: c.line}
		for text := range strings.FieldsFuncSeq(c.lines, func(r rune) bool { return r == '|' }) {
			thread.Lines = append(thread.Lines, model.QuotedLine{Kind: "added", Text: text})
		}
		adopted, err := anchor.Adopt(t.Context(), review, thread)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got := "outdated"
		if found := find(t, review, "", adopted)[0]; !found.Outdated {
			got = fmt.Sprint(found.Place.Line)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
