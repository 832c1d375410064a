package anchor_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
)

func TestFindInLaterTurns(t *testing.T) {
	const (
		code  = "total := price * count\nreturn round(total)\n"
		check = "if err != nil {\nreturn err\n}\n"
	)
	top, bottom := numbered(1, 20), numbered(21, 40)
	base, edited := top+bottom, top+code+bottom
	twins := top + check + numbered(50, 55) + check + bottom
	onCode := model.Location{Path: "a", Line: 21, EndLine: 22}
	onTwin := model.Location{Path: "a", Line: 31}
	onDeleted := model.Location{Path: "a", Side: model.SideBefore, Line: 21, EndLine: 22}
	shortened := top + numbered(23, 40)
	other := files{"other": "changed\n"}

	for name, c := range map[string]struct {
		first                   files
		at                      model.Location
		later                   []files
		contribution, workspace string
	}{
		"shifted":         {files{"a": edited}, onCode, []files{{"a": "x\ny\n" + edited}}, "a after 23-24 outside", "a after 23-24"},
		"edits all round": {files{"a": edited}, onCode, []files{{"a": top + "x\n" + code + "y\n" + bottom}}, "a after 22-23", "a after 22-23"},
		"re-indented": {
			files{"a": edited}, onCode, []files{{"a": top + "\t" + strings.Replace(code, "\n", "\n\t", 1) + bottom}},
			"a after 21-22", "a after 21-22",
		},
		"to CRLF": {files{"a": edited}, onCode, []files{{"a": strings.ReplaceAll("x\n"+edited, "\n", "\r\n")}}, "a after 22-23", "a after 22-23"},
		"renamed": {files{"a": edited}, onCode, []files{{"a": "", "b": edited}}, "b after 21-22 outside", "b after 21-22"},
		"renamed a turn ago": {
			files{"a": edited}, onCode, []files{{"a": "", "b": edited}, {"b": top + "x\n" + code + bottom}},
			"b after 22-23", "b after 22-23",
		},
		"new file renamed a turn ago": {
			files{"new": edited}, model.Location{Path: "new", Line: 21}, []files{{"new": "", "b": edited}, other}, "", "b after 21-21",
		},
		"rewritten": {
			files{"a": edited}, onCode, []files{{"a": top + "x\ny\nz\n" + bottom}}, "outdated a after 21-23", "outdated a after 21-23",
		},
		"rewritten a turn ago": {files{"a": edited}, onCode, []files{{"a": top + "x\n" + bottom}, other}, "outdated", "outdated a after 21-21"},
		"rewritten, and the text turns up elsewhere": {
			files{"a": edited}, onCode, []files{{"a": top + "x\n" + bottom + code, "other": code}},
			"outdated a after 21-21", "outdated a after 21-21",
		},
		"removed":                {files{"a": edited}, onCode, []files{{"a": base + "x\n"}}, "outdated a before 21-22", "outdated a after 21-21 outside"},
		"reverted a turn ago":    {files{"a": edited}, onCode, []files{{"a": base}, other}, "outdated", "outdated"},
		"file deleted":           {files{"a": edited}, onCode, []files{{"a": ""}}, "outdated a before 21-22", "outdated a"},
		"untouched":              {files{"a": edited}, onCode, []files{other}, "", "a after 21-22"},
		"copied to another file": {files{"a": edited}, onCode, []files{{"other": edited}}, "", "a after 21-22"},
		"moved in its file":      {files{"a": edited}, onCode, []files{{"a": base + code}}, "a after 41-42", "a after 41-42"},
		"moved to another file": {
			files{"a": edited}, onCode, []files{{"a": numbered(1, 17) + bottom, "other": numbered(18, 20) + code}},
			"other after 4-5", "other after 4-5",
		},
		"twin shifted": {files{"a": twins}, onTwin, []files{{"a": numbered(60, 68) + twins}}, "a after 40-40 outside", "a after 40-40"},
		"twin removed": {files{"a": twins}, onTwin, []files{{"a": top + check + "x\n"}}, "outdated a before 31-31", "outdated"},
		"all lines alike": {
			files{"a": strings.Repeat("same\n", 60)}, model.Location{Path: "a", Line: 30}, []files{{"a": strings.Repeat("same\n", 60) + "x\n"}},
			"a after 30-30 outside", "a after 30-30",
		},
		"undisturbed among thousands alike": {
			files{"a": strings.Repeat("same\n", 6000)}, model.Location{Path: "a", Line: 30}, []files{{"a": strings.Repeat("same\n", 6000) + "x\n"}},
			"a after 30-30 outside", "a after 30-30",
		},
		"deleted lines stay deleted": {files{"a": shortened}, onDeleted, []files{{"a": "x\n" + shortened}}, "", "a before 21-22"},
		"deleted lines restored":     {files{"a": shortened}, onDeleted, []files{{"a": "x\n" + base}}, "a after 22-23", "a before 21-22 outside"},
		"unchanged line on the before side": {
			files{"a": edited}, model.Location{Path: "a", Side: model.SideBefore, Line: 30}, []files{{"a": "x\n" + edited}},
			"a after 33-33 outside", "a after 33-33 outside",
		},
		"whole file renamed": {files{"a": edited}, model.Location{Path: "a"}, []files{{"a": "", "b": edited}}, "b", "b"},
		"whole file deleted": {files{"a": edited}, model.Location{Path: "a"}, []files{{"a": ""}}, "outdated a", "outdated a"},
		"whole review":       {files{"a": edited}, model.Location{}, []files{other}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, files{"a": base, "other": "first\n"})
			review := r.turn(c.first)
			a := take(t, review, c.at)
			for _, changes := range c.later {
				review = r.turn(changes)
			}
			for view, want := range map[string]string{archive.Contribution: c.contribution, archive.Workspace: c.workspace} {
				if got := told(find(t, review, view, a)[0]); got != want {
					t.Errorf("%s: got %q, want %q", view, got, want)
				}
			}
		})
	}
}

func TestFindInTheOtherViewOfItsReview(t *testing.T) {
	r := newRig(t, files{"a": numbered(1, 40), "b": "one\n"})
	r.turn(files{"a": "early\n" + numbered(1, 40), "b": "two\n"})
	review := r.turn(files{"a": "early\n" + numbered(1, 39) + "late\n"})
	for _, c := range []struct {
		at         model.Location
		view, want string
	}{
		{model.Location{Path: "a", Line: 41}, archive.Workspace, "a after 41-41"},
		{model.Location{Path: "a", Line: 41, Side: model.SideBefore}, archive.Workspace, "a before 40-40"},
		{model.Location{Path: "a", Line: 1, View: archive.Workspace}, archive.Contribution, "a after 1-1 outside"},
		{model.Location{Path: "b", Line: 1, View: archive.Workspace}, archive.Contribution, ""},
	} {
		if got := told(find(t, review, c.view, take(t, review, c.at))[0]); got != c.want {
			t.Errorf("%+v in %s: got %q, want %q", c.at, c.view, got, c.want)
		}
	}
}

func TestFindInPlainPatches(t *testing.T) {
	const head = "--- a/a\n+++ b/a\n"
	a := take(
		t,
		openPatch(t, head+"@@ -10,2 +10,3 @@\n above\n+return err\n below\n"),
		model.Location{Path: "a", Line: 11},
	)
	for hunk, want := range map[string]string{
		"@@ -10,2 +15,3 @@\n above\n+return err\n below\n":           "a after 16-16",
		"@@ -10,2 +10,3 @@\n above\n+return nil\n below\n":           "outdated a after 11-11",
		"@@ -10,3 +10,2 @@\n above\n-return err\n below\n":           "outdated a before 11-11",
		"@@ -90,2 +90,3 @@\n far\n+return err\n away\n":              "",
		"@@ -9,1 +9,2 @@\n+x\n above\n@@ -12 +13,2 @@\n below\n+y\n": "",
	} {
		if got := told(find(t, openPatch(t, head+hunk), "", a)[0]); got != want {
			t.Errorf("%q: got %q, want %q", hunk, got, want)
		}
	}
}

func added(text string) string {
	return fmt.Sprintf(
		"--- /dev/null\n+++ b/a\n@@ -0,0 +1,%d @@\n+%s\n",
		strings.Count(text, "\n"),
		strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+"),
	)
}

const otherFile = "--- /dev/null\n+++ b/other\n@@ -0,0 +1 @@\n+one\n"

func TestUnchangedFilesKeepEveryComment(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		lines []int64
	}{
		"a table that repeats":  {strings.Repeat(numbered(1, 7)+"}\n\n", 5000), []int64{1, 8, 9, 5000, 5001, 19_999, 20_000, 44_993, 45_000}},
		"more than is searched": {strings.Repeat(strings.Repeat("long ", 6400)+"\n", 600) + numbered(1, 20), []int64{2, 610, 620}},
	} {
		origin := openPatch(t, added(c.text))
		var anchors []anchor.Anchor
		for _, line := range c.lines {
			anchors = append(anchors, take(t, origin, model.Location{Path: "a", Line: line}))
		}
		for i, result := range find(t, openPatch(t, otherFile+added(c.text)), "", anchors...) {
			if got, want := told(result), fmt.Sprintf("a after %d-%[1]d", c.lines[i]); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestAnEqualThatSlidIntoPlaceIsNotTakenForTheLines(t *testing.T) {
	table := strings.Repeat(numbered(1, 3), 30)
	a := take(t, openPatch(t, added("head\n"+table)), model.Location{Path: "a", Line: 45})
	if got := told(find(t, openPatch(t, added("x\ny\nz\nhead\n"+table)), "", a)[0]); got != "outdated" {
		t.Errorf("got %q, want it outdated", got)
	}
}

// A meter counts the bytes of an engine's replies.
type meter struct {
	driver.Runner
	bytes int
}

func (m *meter) Run(ctx context.Context, work func(driver.Call) error) error {
	return m.Runner.Run(ctx, func(call driver.Call) error {
		return work(func(request, payload []byte) ([]byte, error) {
			reply, err := call(request, payload)
			m.bytes += len(reply)
			return reply, err
		})
	})
}

func TestFindReadsWhatItNeedsAndSharesIt(t *testing.T) {
	const lines = 15_000
	cost := func(before, after string, count int64, shift int64) int {
		origin, m := openPatch(t, added(before)), &meter{Runner: driver.Native()}
		var anchors []anchor.Anchor
		for i := range count {
			anchors = append(anchors, take(t, origin, model.Location{Path: "a", Line: 6000 + 100*i}))
		}
		later := driver.New(m).Open(patchtest.Source(patchtest.Pack(t, []byte(otherFile+added(after)))))
		results, err := anchor.Find(t.Context(), later, "", anchors)
		if err != nil {
			t.Fatal(err)
		}
		for i, result := range results {
			if want := anchors[i].Place.Line + shift; result.Outdated || result.Place == nil ||
				result.Place.Line != want {
				t.Fatalf("got %q, want line %d", told(result), want)
			}
		}
		return m.bytes
	}
	text, table := numbered(1, lines), strings.Repeat(numbered(1, 3), lines/3)
	file := cost(text, "x\n"+text, 1, 1)
	for name, c := range map[string]struct{ got, most int }{
		"unmoved":              {cost(text, text+"x\n", 20, 0), file / 20},
		"moved":                {cost(text, "x\n"+text, 20, 1), file * 11 / 10},
		"unmoved among equals": {cost(table, table, 20, 0), file * 3},
	} {
		if c.got > c.most {
			t.Errorf("%s: read %d bytes, want at most %d; the file is %d", name, c.got, c.most, file)
		}
	}
}
