package driver_test

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
)

func TestRepliesCarryEveryField(t *testing.T) {
	d := driver.New(driver.Native())
	for name, text := range patchtest.Fixtures(t) {
		info := archive.View{
			Name:         archive.Workspace,
			State:        archive.StateReady,
			Reason:       "r",
			Branch:       "b",
			BaseRevision: "abc",
			CapturedAt:   "now",
			Truncated:    true,
			PreviewOnly:  true,
			HiddenFiles:  3,
		}
		manifest := archive.Manifest{Title: "t\x1b", Summary: "s\n", Agent: "a", Repository: "r", Notes: []string{"n"}}
		manifest.Authors = []string{"w"}
		var packed bytes.Buffer
		if _, err := pack.Write(
			t.Context(),
			d,
			&packed,
			pack.Spec{Manifest: manifest, Views: []pack.ViewSpec{{Info: info, Patch: bytes.NewReader(text)}}},
		); err != nil {
			t.Fatal(err)
		}
		review := d.Open(patchtest.Source(packed.Bytes()))
		patch, files := patchtest.Open(t, text)
		for i := range files {
			files[i].Blobs = "" // not sent
		}
		want := driver.Description{
			Title: "t\x1b", Summary: "s\n", Agent: "a", Repository: "r", Notes: []string{"n"}, Extensions: []string{},
			Authors: []string{"w"}, Views: []driver.ViewSummary{{View: info, Totals: patch.Summary}},
		}
		if got, err := review.Describe(t.Context()); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v\nwant %+v", name, got, err, want)
		}
		if got, err := review.Files(t.Context(), "", 0, 1000); !reflect.DeepEqual(got.Files, files) {
			t.Errorf("%s: got %+v, %v\nwant %+v", name, got.Files, err, files)
		}
	}
}

func TestAPageReadsLittleOfALargeArchive(t *testing.T) {
	var patch strings.Builder
	for i := range 40000 {
		fmt.Fprintf(
			&patch,
			"--- a/%x\n+++ b/%[1]x\n@@ -1 +1 @@\n-%[2]x\n+%[3]x\n",
			uint64(i)*0x9e3779b97f4a7c15,
			uint64(i)*0xc2b2ae3d27d4eb4f,
			uint64(i)*0xff51afd7ed558ccd,
		)
	}
	source := patchtest.Source(patchtest.Pack(t, []byte(patch.String())))
	counter := patchtest.CountReads(&source)
	review := driver.New(driver.Native()).Open(source)
	if _, err := review.Page(t.Context(), driver.Position{Path: "9e3779b97f4a7c15"}); err != nil {
		t.Fatal(err)
	}
	if counter.Bytes > 512<<10 || source.Size < 2<<20 {
		t.Errorf("read %d of %d bytes", counter.Bytes, source.Size)
	}
}
