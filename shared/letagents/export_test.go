package letagents_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/letagents"
)

func added(path, line string) string {
	return fmt.Sprintf(
		"diff --git a/%[1]s b/%[1]s\nnew file mode 100644\n--- /dev/null\n+++ b/%[1]s\n@@ -0,0 +1 @@\n+%s\n",
		path,
		line,
	)
}

func export(t *testing.T, patch string) (text, warnings string, err error) {
	t.Helper()
	packed := patchtest.Pack(t, []byte(patch))
	opened, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	all, err := letagents.Export(&out, opened, "", time.Now())
	return out.String(), strings.Join(all, "\n"), err
}

func TestExportKeepsThePatchAndSaysWhatIsLost(t *testing.T) {
	var many strings.Builder
	for i := range letagents.MaxFiles + 3 {
		many.WriteString(added(fmt.Sprint(i), "x"))
	}
	for name, c := range map[string]struct {
		patch, warning string
		files, hidden  int
	}{
		"empty":                    {},
		"characters across frames": {patch: added("a", strings.Repeat("😀é\"\\\x01\r€", 100_000)), files: 1},
		"many files":               {many.String(), "at most 10,000 files; counted as hidden: 3", letagents.MaxFiles, 3},
		"repeated path":            {added("a", "1") + added("a", "2"), "last change", 1, 1},
		"refused path":             {added("../a", "1") + added("b", "2"), "refuses some paths", 1, 1},
		"not UTF-8":                {added("a", "caf\xe9"), "U+FFFD", 1, 0},
		"not from git":             {"--- a\n+++ a\n@@ -1 +1 @@\n-1\n+2\n", "diff --git", 1, 0},
	} {
		text, warnings, err := export(t, c.patch)
		if err != nil || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: warnings %q, error %v", name, warnings, err)
		}
		review, patches, err := read(strings.NewReader(text))
		want := strings.ToValidUTF8(c.patch, "\ufffd")
		if err != nil || patches["workspace"] != want || patches["contribution"] != want {
			t.Errorf("%s: the patch changed (%v)", name, err)
		}
		if v := review.Contribution; len(v.Files) != c.files || v.HiddenFiles != c.hidden {
			t.Errorf("%s: %d files, %d hidden", name, len(v.Files), v.HiddenFiles)
		}
	}
}

func TestExportAtTheLimit(t *testing.T) {
	const escapedSize = len(`\u0001`)
	text, warnings, err := export(t, added("a", strings.Repeat("\x01", letagents.MaxBytes/2/escapedSize)))
	review, _, readErr := read(strings.NewReader(text))
	if errors.Join(err, readErr) != nil || !strings.Contains(warnings, "twice") ||
		review.Workspace.State != archive.StateUnavailable || len(review.Contribution.Files) != 1 {
		t.Errorf("half the limit: %+v, %q, %v, %v", review, warnings, err, readErr)
	}
	text, _, err = export(t, added("a", strings.Repeat("\x01", letagents.MaxBytes/escapedSize)))
	if !errors.Is(err, diff.ErrTooLarge) || text != "" {
		t.Errorf("past the limit: wrote %d bytes, %v", len(text), err)
	}
}
