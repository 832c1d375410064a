package pack_test

import (
	"bytes"
	"errors"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/testkit/patchtest"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

func wantRefusal(t *testing.T, err error, code, words string) {
	t.Helper()
	var refusal *driver.Error
	if !errors.As(err, &refusal) || refusal.Code != code || !strings.Contains(refusal.Message, words) {
		t.Errorf("got %v, want %s with %q", err, code, words)
	}
}

func TestEveryDamagedByteIsFoundAndNeverShown(t *testing.T) {
	packed, _ := write(t, twoViews("one\ntwo\nthree\n"))
	place := driver.Position{Path: "a.txt"}
	want, err := native.Open(patchtest.Source(packed)).Page(t.Context(), place)
	if err != nil {
		t.Fatal(err)
	}
	for i := range packed {
		damaged := slices.Clone(packed)
		damaged[i] ^= 1 << (i % 8)
		source := patchtest.Source(damaged)
		if pack.Verify(t.Context(), native, source) == nil {
			t.Errorf("byte %d of %d: verify found nothing", i, len(packed))
		}
		if got, err := native.Open(source).Page(t.Context(), place); err == nil && !bytes.Equal(got, want) {
			t.Errorf("byte %d: got wrong rows %s", i, got)
		}
	}
}

func TestCutAndNewerArchivesAreNamed(t *testing.T) {
	packed := patchtest.Pack(t, []byte(turnPatch))
	for size := 16; size < len(packed); size++ {
		_, err := native.Open(patchtest.Source(packed[:size])).Describe(t.Context())
		wantRefusal(t, err, "corrupt", "cut short")
	}
	packed[len(packed)-2] = 2
	_, err := native.Open(patchtest.Source(packed)).Describe(t.Context())
	wantRefusal(t, err, "unsupported_format", "version 2")
}

// forged returns an archive of text with valid checksums and the index of another patch.
func forged(t *testing.T, text, indexed string, extra ...diff.Part) driver.Source {
	t.Helper()
	indexer := diff.NewIndexer()
	_, writeErr := indexer.Write([]byte(indexed))
	index, indexErr := indexer.Finish()
	compressor, compressErr := archive.NewCompressor()
	var packed bytes.Buffer
	w := archive.NewWriter(&packed)
	frameErr := w.PatchFrame(compressor.Frame(nil, []byte(text)))
	w.EndPatch(append(index, extra...))
	closeErr := w.Close(&archive.Manifest{Views: []archive.View{{Name: archive.Contribution}}})
	if err := errors.Join(writeErr, indexErr, compressErr, frameErr, closeErr); err != nil {
		t.Fatal(err)
	}
	return patchtest.Source(packed.Bytes())
}

func TestAnIndexIsOnlyAClaim(t *testing.T) {
	otherPath := strings.ReplaceAll(turnPatch, "a.txt", "b.txt")
	wantRefusal(
		t,
		pack.Verify(t.Context(), native, forged(t, turnPatch, otherPath)),
		"corrupt",
		"does not match its patch",
	)
	wantRefusal(
		t,
		pack.Verify(t.Context(), native, forged(t, turnPatch+otherPath, turnPatch)),
		"corrupt",
		"its index covers",
	)
	packed, _ := write(t, twoViews("one\ntwo\nfour\n"))
	wantRefusal(
		t,
		pack.Verify(t.Context(), native, patchtest.Source(packed)),
		"corrupt",
		`"a.txt" differ from its patch at line 3`,
	)
}

func TestUnknownSectionsAreSkipped(t *testing.T) {
	source := forged(t, turnPatch, turnPatch, diff.Part{Tag: "NEXT", Data: []byte("from a later release")})
	if err := pack.Verify(t.Context(), native, source); err != nil {
		t.Error(err)
	}
}

// panicsInBackground panics in every goroutine but the test's own, as a fault in a decoder would.
type panicsInBackground struct{ io.ReaderAt }

func (p panicsInBackground) ReadAt(data []byte, offset int64) (int, error) {
	if !bytes.Contains(debug.Stack(), []byte("testing.tRunner")) {
		panic("a planted fault")
	}
	return p.ReaderAt.ReadAt(data, offset)
}

func TestAPanicInTheBackgroundFailsOnlyItsCall(t *testing.T) {
	d := driver.New(driver.Native())
	source := patchtest.Source(patchtest.Pack(t, patchtest.GoSource(10)))
	source.Bytes = panicsInBackground{source.Bytes}
	_, checkErr := pack.Check(t.Context(), d, source, 0)
	spec := pack.Spec{Views: []pack.ViewSpec{{Patch: io.NewSectionReader(source.Bytes, 0, source.Size)}}}
	_, writeErr := pack.Write(t.Context(), d, io.Discard, spec)
	for step, err := range map[string]error{"check": checkErr, "write": writeErr} {
		if err == nil || !strings.Contains(err.Error(), "panic: a planted fault") {
			t.Errorf("%s: got %v", step, err)
		}
	}
}
