package backup

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/blob"
)

// Write writes a backup of a hub, which others may go on using, and of its owner's key.
func Write(ctx context.Context, s Storage, key string, to io.Writer) (manifest Manifest, err error) {
	lease := s.Store.NewBackupLease(ctx)
	// What was purged meanwhile goes at once, unless a failure suggests that these are not the database's blobs.
	defer func() { endLease(ctx, s, lease, err == nil) }()
	tables := spool{}
	defer tables.discard()
	manifest = Manifest{Version: formatVersion, CreatedAt: s.Store.Now().UTC().Truncate(time.Second)}
	open := func(table string) (io.Writer, error) { return tables.add(s.Scratch, table) }
	dumped, err := s.Store.Dump(ctx, lease, open)
	if err != nil {
		return manifest, err
	}
	manifest.Schema, manifest.Blobs = dumped.Schema, len(dumped.Blobs)
	described, err := json.Marshal(manifest)
	if err != nil {
		return manifest, err
	}

	w := &entryWriter{tar: tar.NewWriter(to), time: manifest.CreatedAt}
	w.addText(manifestEntry, string(described)+"\n")
	w.addText(keyEntry, key+"\n")
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		w.add(tablePrefix+table+tableSuffix, tables[table].Size(), tables[table].Content())
	}
	for _, key := range dumped.Blobs {
		if err := w.addBlob(ctx, s, key); err != nil {
			return manifest, err
		}
	}
	w.addText(sumsEntry, w.sums.String())
	if w.err != nil {
		return manifest, w.err
	}
	return manifest, w.tar.Close()
}

// entryWriter remembers its first error and does nothing after it.
type entryWriter struct {
	tar  *tar.Writer
	time time.Time
	sums strings.Builder
	err  error
}

func (w *entryWriter) add(name string, size int64, content io.Reader) {
	if w.err == nil {
		w.err = w.tar.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: w.time})
	}
	if w.err == nil {
		sum := sha256.New()
		_, w.err = io.Copy(io.MultiWriter(w.tar, sum), content)
		w.sums.WriteString(sumLine(hex.EncodeToString(sum.Sum(nil)), name))
	}
}

func (w *entryWriter) addText(name, text string) {
	w.add(name, int64(len(text)), strings.NewReader(text))
}

func (w *entryWriter) addBlob(ctx context.Context, s Storage, key string) error {
	draft, err := blob.NewDraft(s.Scratch)
	if err != nil {
		return err
	}
	defer draft.Discard()
	err = fetch(ctx, s.Blobs, key, draft)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the blob store lacks %s, which the database refers to", key)
	case err != nil:
		return fmt.Errorf("read the blob %s: %w", key, err)
	case draft.Key() != key:
		return fmt.Errorf("the blob %s is damaged: its SHA-256 is %s", key, draft.Key())
	}
	w.add(blobPrefix+key, draft.Size(), draft.Content())
	return w.err
}

func fetch(ctx context.Context, blobs blob.Store, key string, to io.Writer) error {
	reader, err := blobs.Open(ctx, key)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, io.NewSectionReader(reader, 0, math.MaxInt64))
	return errors.Join(err, reader.Close())
}
