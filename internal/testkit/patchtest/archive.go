package patchtest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// Pack returns the archive of a patch.
func Pack(t testing.TB, patch []byte) []byte {
	t.Helper()
	return PackSpec(t, Spec(patch))
}

// Spec describes the archive that Pack makes.
func Spec(patch []byte) pack.Spec {
	return pack.Spec{Manifest: archive.Manifest{Title: "test"}, Views: []pack.ViewSpec{{Patch: bytes.NewReader(patch)}}}
}

// PackViews returns an archive of several views, or of one with particular facts.
func PackViews(t testing.TB, views ...pack.ViewSpec) []byte {
	t.Helper()
	return PackSpec(t, pack.Spec{Views: views})
}

// PackSpec returns the archive that a spec describes.
func PackSpec(t testing.TB, spec pack.Spec) []byte {
	t.Helper()
	var packed bytes.Buffer
	if _, err := pack.Write(t.Context(), driver.New(driver.Native()), &packed, spec); err != nil {
		t.Fatalf("pack: %v", err)
	}
	return packed.Bytes()
}

// Source returns an archive as a driver reads it.
func Source(packed []byte) driver.Source {
	key := fmt.Sprintf("%x", sha256.Sum256(packed))
	return driver.Source{Key: key, Size: int64(len(packed)), Bytes: bytes.NewReader(packed)}
}

// A ReadCounter counts the bytes that are read through it, by one goroutine at a time.
type ReadCounter struct {
	reader io.ReaderAt
	Bytes  int
}

// CountReads makes a source count what is read of it.
func CountReads(source *driver.Source) *ReadCounter {
	counter := &ReadCounter{reader: source.Bytes}
	source.Bytes = counter
	return counter
}

// ReadAt implements io.ReaderAt.
func (c *ReadCounter) ReadAt(data []byte, offset int64) (int, error) {
	c.Bytes += len(data)
	return c.reader.ReadAt(data, offset)
}

// Open packs a patch and returns it with its files.
func Open(t testing.TB, text []byte) (*diff.Patch, []diff.File) {
	t.Helper()
	packed := Pack(t, text)
	a, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	patch, err := a.Patch("")
	if err != nil {
		t.Fatal(err)
	}
	files := make([]diff.File, patch.Summary.Files)
	for i := range files {
		if files[i], err = patch.File(i); err != nil {
			t.Fatal(err)
		}
	}
	return patch, files
}

// WithEmptyFilter returns an archive with an analysis, and with a search filter which claims that no frame holds a word.
func WithEmptyFilter(t testing.TB, packed []byte) []byte {
	t.Helper()
	const buckets, width = 1 << 15, 128
	tail, err := pack.AnalysisTail(t.Context(), driver.New(driver.Native()), Source(packed), nil)
	if err != nil {
		t.Fatal(err)
	}
	packed = slices.Concat(packed, tail)
	a, err := archive.Open(bytes.NewReader(packed), int64(len(packed)))
	if err == nil {
		tail, err = a.FilterTail(map[int][][]byte{0: slices.Repeat([][]byte{make([]byte, width)}, buckets)})
	}
	if err != nil {
		t.Fatal(err)
	}
	return append(packed, tail...)
}
