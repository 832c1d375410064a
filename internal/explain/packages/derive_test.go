package packages_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/internal/testkit/gittest"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
)

func derive(t *testing.T, packed []byte) packages.Report {
	t.Helper()
	opened, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	view, err := sides.Open(opened, "")
	if err != nil {
		t.Fatal(err)
	}
	report, err := packages.Derive(t.Context(), view, "absent")
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// yarn makes a lockfile from pairs of a name and a version.
func yarn(pairs ...string) (text string) {
	for i := 0; i < len(pairs); i += 2 {
		text += fmt.Sprintf("%s@*:\n  version %q\n\n", pairs[i], pairs[i+1])
	}
	return text
}

func TestConcernsComeFirstAcrossLockfiles(t *testing.T) {
	t.Parallel()
	report := derive(t, patchtest.PackChange(t, map[string][2]string{
		"a/yarn.lock":    {yarn("a", "1.0.0", "b", "1.0.0", "gone", "1.0.0"), yarn("a", "1.1.0", "b", "1.1.0")},
		"a/package.json": {`{"dependencies": {"gone": "*"}}`, `{"dependencies": {"b": "*"}}`},
		"b/yarn.lock":    {yarn("up", "1.0.0", "down", "2.0.0"), yarn("up", "2.0.0", "down", "1.0.0")},
	}))
	var got []string
	for _, each := range report.Packages {
		got = append(got, each.Name+" "+each.DirectWord())
	}
	if want := "[down unknown up unknown b direct gone direct a indirect]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if got, want := report.Totals.Counts, (packages.Counts{Removed: 1, Changed: 4, Concerns: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEachLockfileIsReadOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	padding := func(mebibytes int) string { return strings.Repeat("#"+strings.Repeat("x", 1022)+"\n", mebibytes<<10) }
	old, now := yarn("a", "1.0.0"), yarn("a", "1.0.1")
	repo := gittest.New(t)
	files := map[string][3]string{
		"Gemfile.lock":       {"a\n", "b\n", "Quire does not read this format"},
		"conflict/yarn.lock": {old, "<<<<<<< ours\n" + now, "on the new side, it has conflict markers"},
		"broken/yarn.lock":   {" x\n", now, "on the old side, line 1"},
		"binary/yarn.lock":   {old, "\x00" + now, "binary"},
		"large/yarn.lock":    {padding(5) + old, padding(5) + now, "1 package changed."},
		"huge/yarn.lock":     {padding(8) + old, padding(8) + now, "larger than 8 MiB"},
	}
	for path, file := range files {
		repo.Write(path, file[0])
	}
	repo.Write("draft.txt", yarn("renamed", "1.0.0"))
	repo.Commit("before")
	for path, file := range files {
		repo.Write(path, file[1])
	}
	repo.Git("mv", "draft.txt", "yarn.lock")
	files["yarn.lock"] = [3]string{2: "1 package added."}
	report := derive(t, patchtest.PackCommit(t, repo))
	if got := report.Totals; got.Lockfiles != 7 || got.Unread != 5 {
		t.Errorf("got %+v, want 5 of 7 unread", got)
	}
	for _, lockfile := range report.Lockfiles {
		if want := files[lockfile.Path][2]; !strings.Contains(lockfile.Summary, want) {
			t.Errorf("%s: got %q, want %q", lockfile.Path, lockfile.Summary, want)
		}
	}
}

func TestAPlainPatchGivesOnlyItsNewLockfiles(t *testing.T) {
	t.Parallel()
	patch := patchtest.AddedLines("new/go.sum", "a v1.0.0 h1:x") +
		"diff --git a/go.sum b/go.sum\n--- a/go.sum\n+++ b/go.sum\n@@ -9 +9 @@\n-a v1.0.0 h1:x\n+a v1.1.0 h1:y\n"
	report := derive(t, patchtest.Pack(t, []byte(patch)))
	if len(report.Packages) != 1 || !strings.Contains(report.Lockfiles[1].Unread, "only the patch") {
		t.Errorf("got %+v", report)
	}
}

func TestLockfilesPastTheCapAreCounted(t *testing.T) {
	t.Parallel()
	var patch strings.Builder
	for i := range 1002 {
		patch.WriteString(patchtest.AddedLines(fmt.Sprint(i, "/go.sum"), "a v1.0.0 h1:x"))
	}
	report := derive(t, patchtest.Pack(t, []byte(patch.String())))
	if got := report.Totals; got.Added != 1000 || got.Unread != 2 ||
		!strings.Contains(fmt.Sprint(report.Limits), "2 lockfiles") {
		t.Errorf("got %+v, %v", got, report.Limits)
	}
}
