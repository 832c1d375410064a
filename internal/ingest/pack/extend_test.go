package pack_test

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

const extendedPatch = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-old\n+new\n"

func inMemory(data []byte) driver.Source {
	return driver.Source{Key: string(data), Size: int64(len(data)), Bytes: bytes.NewReader(data)}
}

func extend(t *testing.T, original []byte, extensions ...archive.Extension) []byte {
	t.Helper()
	source, err := pack.Extend(inMemory(original), extensions...)
	if err != nil {
		t.Fatal(err)
	}
	whole, err := io.ReadAll(io.NewSectionReader(source.Bytes, 0, source.Size))
	if err != nil || !bytes.HasPrefix(whole, original) {
		t.Fatalf("the original bytes were not kept (error %v)", err)
	}
	if err := iotest.TestReader(io.NewSectionReader(source.Bytes, 0, source.Size), whole); err != nil {
		t.Fatal(err)
	}
	return whole
}

func TestExtendTwice(t *testing.T) {
	once := extend(
		t,
		patchtest.Pack(t, []byte(extendedPatch)),
		archive.Extension{Name: "kept", Data: []byte("1")},
		archive.Extension{Name: "MANI", Data: []byte("2")},
	)
	twice := extend(t, once, archive.Extension{Name: "MANI", Data: []byte("3")}, archive.Extension{Name: "empty"})
	if err := pack.Verify(t.Context(), driver.New(driver.Native()), inMemory(twice)); err != nil {
		t.Fatal(err)
	}
	decoder, err := zstd.NewReader(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer decoder.Close()
	if patch, err := decoder.DecodeAll(twice, nil); err != nil || string(patch) != extendedPatch {
		t.Errorf("zstd gives %q and the error %v", patch, err)
	}
	opened, err := archive.Open(bytes.NewReader(twice), int64(len(twice)))
	if err != nil {
		t.Fatal(err)
	}
	extensions, err := pack.Extensions(opened)
	var got []string
	for _, e := range extensions {
		got = append(got, e.Name+"="+string(e.Data))
	}
	if want := []string{"kept=1", "MANI=3", "empty="}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and the error %v, want %q", got, err, want)
	}
	if _, err := opened.Extension("other"); !errors.Is(err, diff.ErrNotFound) {
		t.Errorf("a missing extension gives %v", err)
	}
}

func TestVerifyCoversExtensions(t *testing.T) {
	original := patchtest.Pack(t, []byte(extendedPatch))
	comments := func(text string) []byte {
		return extend(t, original, archive.Extension{Name: "comments", Data: []byte(text)})
	}
	flipped := comments(`{"version":1}`)
	flipped[len(original)+12] ^= 1
	for cause, data := range map[string][]byte{
		"checksum": flipped, "comments are damaged": comments(`{"version":1,"threads":7}`), "newer Quire": comments(`{"version":2}`),
	} {
		if err := pack.Verify(
			t.Context(),
			driver.New(driver.Native()),
			inMemory(data),
		); err == nil ||
			!strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}
