package patchtest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/pack"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// Pack returns the archive of a patch.
func Pack(t testing.TB, patch []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	if err := pack.Patch(t.Context(), driver.New(driver.Native()), &packed, bytes.NewReader(patch), "test"); err != nil {
		t.Fatalf("pack: %v", err)
	}
	return packed.Bytes()
}

// Source returns an archive as a driver reads it.
func Source(packed []byte) driver.Source {
	return driver.Source{Key: fmt.Sprintf("%x", sha256.Sum256(packed)), Size: int64(len(packed)), Bytes: bytes.NewReader(packed)}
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
