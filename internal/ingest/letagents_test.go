package ingest_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/letagents"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func packed(t *testing.T, review pack.Spec) []byte {
	t.Helper()
	var out bytes.Buffer
	_, err := pack.Write(t.Context(), driver.New(driver.Native()), &out, review)
	must(t, err)
	return out.Bytes()
}

func exported(t *testing.T, packed []byte) []byte {
	t.Helper()
	opened, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	must(t, err)
	var out bytes.Buffer
	_, err = letagents.Export(&out, opened, "", time.Now())
	must(t, err)
	return out.Bytes()
}

func takeIn(t *testing.T, text []byte) (pack.Spec, *driver.Review) {
	t.Helper()
	review, done, err := ingest.Open(
		t.Context(),
		bytes.NewReader(text),
		ingest.Options{Driver: driver.New(driver.Native()), Scratch: t.TempDir()},
	)
	must(t, err)
	defer done()
	return review, driver.New(driver.Native()).Open(patchtest.Source(packed(t, review)))
}

const patch = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-1\n+2\n"

func TestViewsSurviveARoundTrip(t *testing.T) {
	const at = "2026-01-02T03:04:05.000Z"
	turn := archive.View{
		Name: archive.Contribution, State: archive.StateReady, Branch: "topic", BaseRevision: strings.Repeat("a", 40),
		CapturedAt: at, Truncated: true, HiddenFiles: 7,
	}
	whole := archive.View{Name: archive.Workspace, State: archive.StateNotGit, CapturedAt: at}
	review, reader := takeIn(t, exported(t, packed(t, pack.Spec{Views: []pack.ViewSpec{
		{
			Info:    turn,
			Patch:   strings.NewReader(patch),
			Omitted: []diff.File{{Path: "big", Status: diff.Untracked, Additions: 9}},
		},
		{Info: whole},
	}})))
	if review.Views[0].Info != turn || review.Views[1].Info != whole || review.Views[1].SameAsFirst {
		t.Errorf("got %+v", review.Views)
	}
	for path, want := range map[string]string{"a": `"included":true`, "big": `"included":false`} {
		if page, err := reader.Page(t.Context(), driver.Position{Path: path}); !strings.Contains(string(page), want) {
			t.Errorf("%s: %s, %v", path, page, err)
		}
	}
}

func TestEqualViewsShareAPatchThatHidesNothing(t *testing.T) {
	review, _ := takeIn(t, exported(t, patchtest.Pack(t, []byte(patch+patch))))
	if !review.Views[1].SameAsFirst || review.Views[0].Info.HiddenFiles != 0 {
		t.Errorf("got %+v", review.Views)
	}
}

func TestACutHeaderIsDropped(t *testing.T) {
	const next = "diff --git a/dir/b b/dir/b\n--- a/dir/b\n"
	for _, cut := range []int{3, 16, 24, len(next) - 4} {
		_, reader := takeIn(t, exported(t, packed(t, pack.Spec{Views: []pack.ViewSpec{
			{Info: archive.View{Truncated: true}, Patch: strings.NewReader(patch + next[:cut])},
		}})))
		list, err := reader.Files(t.Context(), "", 0, 10)
		must(t, err)
		for _, file := range list.Files[1:] {
			if file.Omitted == "" {
				t.Errorf("cut at %d: the patch holds %+v", cut, file)
			}
		}
	}
}

func TestArchivesAgreeWithLetagents(t *testing.T) {
	reference := os.Getenv("QUIRE_REFERENCE")
	if reference == "" {
		t.Skip("QUIRE_REFERENCE is not set")
	}
	oracle := func(t *testing.T, args ...string) []byte {
		out, err := exec.CommandContext(
			t.Context(),
			"node",
			append([]string{filepath.Join(reference, "letagents", "oracle.mjs")}, args...)...).Output()
		must(t, err)
		return out
	}
	for name, text := range patchtest.Fixtures(t) {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			input, theirs, ours := filepath.Join(dir, "patch"), filepath.Join(dir, "theirs"), filepath.Join(dir, "ours")
			must(t, os.WriteFile(ours, exported(t, patchtest.Pack(t, text)), 0o600))
			ourPages := oracle(t, "pages", ours)
			if name == "type_change" || name == "odd_paths" {
				return // letagents loses half of a type change, and refuses a tab in a name
			}
			must(t, os.WriteFile(input, text, 0o600))
			oracle(t, "archive", input, theirs)
			encoded, err := os.ReadFile(theirs)
			must(t, err)
			if !bytes.Equal(ourPages, oracle(t, "pages", theirs)) {
				t.Error("letagents pages our archive differently from its own")
			}
			_, reader := takeIn(t, encoded)
			comparePages(t, reader, ourPages)
		})
	}
}

func comparePages(t *testing.T, reader *driver.Review, pages []byte) {
	if len(pages) == 0 {
		t.Error("no pages to compare")
	}
	for line := range bytes.Lines(pages) {
		var want struct {
			Path    string
			Options driver.Position
			Page    any
		}
		must(t, json.Unmarshal(line, &want))
		want.Options.Path = want.Path
		page, err := reader.Page(t.Context(), want.Options)
		must(t, err)
		var got any
		if must(t, json.Unmarshal(page, &got)); !reflect.DeepEqual(got, want.Page) {
			t.Fatalf("%+v: got %.300s, want %.300s", want.Options, page, line)
		}
	}
}

// noEngine is a runner that lends nothing.
type noEngine struct{}

var errNoEngine = errors.New("there is no engine")

func (noEngine) Run(context.Context, func(driver.Call) error) error     { return errNoEngine }
func (noEngine) RunLong(context.Context, func(driver.Call) error) error { return errNoEngine }

// On a server, that engine is the sandbox.
func TestALetagentsArchiveIsIndexedOnlyByTheGivenEngine(t *testing.T) {
	text := exported(t, patchtest.Pack(t, []byte(patch)))
	options := ingest.Options{Driver: driver.New(noEngine{}), Scratch: t.TempDir()}
	if _, _, err := ingest.Open(t.Context(), bytes.NewReader(text), options); !errors.Is(err, errNoEngine) {
		t.Errorf("got %v, want the engine's error", err)
	}
}
