package page_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/page"
)

func TestPagesEqualThoseOfLetagents(t *testing.T) {
	reference := os.Getenv("QUIRE_REFERENCE")
	if reference == "" {
		t.Skip("QUIRE_REFERENCE is not set")
	}
	oracle := func(t *testing.T, args ...string) []byte {
		out, err := exec.CommandContext(
			t.Context(),
			"node",
			append([]string{filepath.Join(reference, "letagents", "oracle.mjs")}, args...)...).Output()
		if err != nil {
			t.Fatalf("oracle %s: %v", args[0], err)
		}
		return out
	}
	patches := patchtest.Fixtures(t)
	// letagents loses half of a type change, and refuses a tab in a name.
	delete(patches, "type_change")
	delete(patches, "odd_paths")
	for name, text := range patches {
		t.Run(name, func(t *testing.T) {
			input, encoded := filepath.Join(t.TempDir(), "in.patch"), filepath.Join(t.TempDir(), "review")
			if err := os.WriteFile(input, text, 0o600); err != nil {
				t.Fatal(err)
			}
			oracle(t, "archive", input, encoded)
			comparePages(t, text, oracle(t, "pages", encoded))
		})
	}
}

func comparePages(t *testing.T, text, pages []byte) {
	patch, files := patchtest.Open(t, text)
	compared := 0
	for line := range bytes.Lines(pages) {
		var want struct {
			Path    string
			Options struct {
				Offset, TextOffset int64
				SingleLine         bool
			}
			Page any
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		file, err := patch.Find(want.Path)
		if err != nil {
			t.Fatal(err)
		}
		options := page.Options{Offset: want.Options.Offset, TextOffset: want.Options.TextOffset}
		if want.Options.SingleLine {
			options.Limit = 1
		}
		ours := read(t, patch, &file, options)
		var got any
		if err := json.Unmarshal(ours.AppendJSON(nil), &got); err != nil || !reflect.DeepEqual(got, want.Page) {
			t.Fatalf(
				"%s %+v: got %.300s, want %.300s (%v)",
				want.Path,
				options,
				fmt.Sprint(got),
				fmt.Sprint(want.Page),
				err,
			)
		}
		compared++
	}
	if compared < len(files) {
		t.Errorf("compared %d pages of %d files", compared, len(files))
	}
}
