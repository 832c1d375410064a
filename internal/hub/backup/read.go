package backup

import (
	"archive/tar"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/quire-review/quire/internal/store"
)

var (
	errNoBackup = errors.New("it is no backup of Quire; unpack a compressed one first")
	errCut      = errors.New("the backup is cut short")
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("the backup is damaged: "+format, args...)
}

// entryReader reads the entries of a backup, and notes their checksums.
type entryReader struct {
	tar  *tar.Reader
	name string // of the current entry
	sums strings.Builder
}

// strictReader makes an error of the end of its input, which a whole tar is never read past. The tar reader itself
// accepts an end between two entries.
type strictReader struct{ from io.Reader }

func (r strictReader) Read(data []byte) (int, error) {
	n, err := r.from.Read(data)
	switch {
	case n > 0:
		return n, nil
	case errors.Is(err, io.EOF):
		return 0, errCut
	}
	return 0, err
}

// openEntries reads the manifest, and refuses a version that it does not know.
func openEntries(from io.Reader) (*entryReader, Manifest, error) {
	r := &entryReader{tar: tar.NewReader(strictReader{from})}
	var manifest Manifest
	header, err := r.tar.Next()
	switch {
	case err == nil && header.Name == manifestEntry:
		r.name = header.Name
	case err == nil, errors.Is(err, errCut), errors.Is(err, io.EOF), errors.Is(err, tar.ErrHeader):
		return nil, manifest, errNoBackup
	default:
		return nil, manifest, err
	}
	text, err := r.text()
	if err != nil {
		return nil, manifest, err
	}
	// A later version may give the other fields other types, so its number counts before any error.
	err = json.Unmarshal([]byte(text), &manifest)
	switch {
	case manifest.Version > formatVersion:
		return nil, manifest, fmt.Errorf(
			"the backup has format version %d and this Quire reads up to %d; use a newer Quire",
			manifest.Version, formatVersion)
	case err != nil || manifest.Version < 1 || manifest.Schema < 1:
		return nil, manifest, damaged("%s cannot be read", manifestEntry)
	case manifest.Schema > store.LatestSchema():
		return nil, manifest, fmt.Errorf(
			"the backup has schema version %d and this Quire knows up to %d; use a newer Quire",
			manifest.Schema, store.LatestSchema())
	}
	return r, manifest, nil
}

// next returns io.EOF after the last entry.
func (r *entryReader) next() error {
	header, err := r.tar.Next()
	if errors.Is(err, tar.ErrHeader) {
		return damaged("the entry after %s cannot be read", r.name)
	}
	if err == nil {
		r.name = header.Name
	}
	return err
}

func (r *entryReader) copyTo(to io.Writer) error {
	sum := sha256.New()
	_, err := io.Copy(io.MultiWriter(to, sum), r.tar)
	r.sums.WriteString(sumLine(hex.EncodeToString(sum.Sum(nil)), r.name))
	return err
}

// text reads a small entry.
func (r *entryReader) text() (string, error) {
	text, err := io.ReadAll(io.LimitReader(r.tar, 64<<10))
	r.sums.WriteString(sumLine(fmt.Sprintf("%x", sha256.Sum256(text)), r.name))
	return string(text), err
}

// checkSums holds the entries so far to the current one, which must be the last.
func (r *entryReader) checkSums() error {
	stated, err := io.ReadAll(io.LimitReader(r.tar, int64(r.sums.Len())+1))
	if err != nil {
		return err
	}
	rest := string(stated)
	for line := range strings.Lines(r.sums.String()) {
		var agrees bool
		if rest, agrees = strings.CutPrefix(rest, line); !agrees {
			return damaged("%s does not agree with %s", strings.TrimSpace(line[2*sha256.Size:]), sumsEntry)
		}
	}
	if rest != "" {
		return damaged("it lacks an entry that %s lists", sumsEntry)
	}
	err = r.next()
	switch {
	case err == nil:
		return damaged("%s follows %s", r.name, sumsEntry)
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}
