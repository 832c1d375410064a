package datadir

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const pendingLifetime = 30 * 24 * time.Hour

// PendingKey is the idempotency key of a publish that no server has acknowledged. It is the name of an empty
// file, which is locked while a process uses it: the same publish begun twice at once gets two keys.
type PendingKey struct {
	Key  string
	lock *flock.Flock
}

// PendingKey returns the key that a failed publish with the same facts left, or else a new one. The caller
// releases it.
func (d Dir) PendingKey(facts ...string) (*PendingKey, error) {
	folder, err := d.Folder("pending")
	if err != nil {
		return nil, err
	}
	prefix := fmt.Sprintf("%.16x-", sha256.Sum256(fmt.Appendf(nil, "%q", facts)))
	for {
		if pending, err := claimPending(folder, prefix); pending != nil || err != nil {
			return pending, err
		}
		file, err := os.OpenFile(filepath.Join(folder, prefix+rand.Text()), os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return nil, err
		}
	}
}

func claimPending(folder, prefix string) (*PendingKey, error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		key, matches := strings.CutPrefix(entry.Name(), prefix)
		if !matches {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > pendingLifetime {
				_ = os.Remove(path)
			}
			continue
		}
		lock := flock.New(path, flock.SetFlag(os.O_RDWR))
		locked, err := lock.TryLock()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if _, err := os.Stat(path); locked && err == nil { // its last holder may just have forgotten it
			return &PendingKey{key, lock}, nil
		}
		_ = lock.Unlock()
	}
	return nil, err
}

// Release leaves the key for the next try.
func (p *PendingKey) Release() { _ = p.lock.Unlock() }

// Forget ends the key's use, so that the same publish is a new one from now on.
func (p *PendingKey) Forget() error {
	if os.Remove(p.lock.Path()) == nil {
		return nil
	}
	p.Release() // Windows removes no open file
	return os.Remove(p.lock.Path())
}
