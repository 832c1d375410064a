package archive_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/wire"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/shared/rowhtml"
)

// FuzzReader reads archives whose checksums all pass, as a forged one's would. Each read must end in rows or a named error.
func FuzzReader(f *testing.F) {
	checksum := wire.Checksum
	wire.Checksum = func([]byte) int64 { return 0 }
	f.Cleanup(func() { wire.Checksum = checksum })
	for _, patch := range patchtest.Fixtures(f) {
		f.Add(patchtest.Pack(f, patch))
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		readAll(packed, func(err error) bool {
			if err != nil && !errors.Is(err, diff.ErrCorrupt) && !errors.Is(err, diff.ErrNotFound) &&
				!errors.Is(err, archive.ErrUnsupported) {
				t.Fatal(err)
			}
			return err == nil
		})
	})
}

func readAll(packed []byte, ok func(error) bool) {
	a, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	if !ok(err) {
		return
	}
	ok(a.CheckLayout())
	ok(a.CheckContents(""))
	ok(a.WritePatch(io.Discard, ""))
	patch, err := a.Patch("")
	if !ok(err) {
		return
	}
	_, _, err = patch.Locate(7, 2, true)
	ok(err)
	for i := range min(patch.Summary.Files, 10) {
		file, err := patch.File(i)
		if !ok(err) {
			return
		}
		_, err = patch.Find(file.Path)
		ok(err)
		rowhtml.AppendHeading(nil, &file, "")
		for _, options := range []page.Options{{Limit: 20}, {Offset: file.Rows - 1, TextOffset: 50_000}} {
			rows, err := page.Read(patch, &file, options)
			ok(err)
			ok(page.FindPartners(patch, &file, rows.Lines))
			ok(page.FindMarks(patch, &file, rows.Lines))
			_, err = page.ReadPairs(patch, &file, options)
			ok(err)
			pairs, _, err := page.ReadAligned(patch, &file, options)
			ok(err)
			rowhtml.AppendPairs(nil, &file, pairs, "")
			rowhtml.AppendRows(rows.AppendJSON(nil), &file, rows.Lines, "")
		}
	}
}
