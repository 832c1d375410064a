package datadir

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/quire-review/quire/internal/atomicfile"
)

// DefaultAddress is where a server listens unless it is told otherwise.
const DefaultAddress = "127.0.0.1:7400"

// One server at a time holds ownerLock. It takes liveLock only once the record is its own, so an old address
// never passes for a live one. The system frees both when the process dies.
const (
	recordFile = "server.json"
	ownerLock  = "server.lock"
	liveLock   = "live.lock"
)

// ErrServed is returned by Record while another server is the folder's recorded one.
var ErrServed = errors.New("another server runs on this data folder")

// Server is where a server is reached.
type Server struct {
	Origin    string `json:"origin"` // on this machine
	PublicURL string `json:"public_url,omitempty"`
	// KeyFile is where it read the owner's key, if that is a file outside the folder.
	KeyFile string `json:"key_file,omitempty"`
	// KeySum tells its key from others without giving it away.
	KeySum string `json:"key_sum,omitempty"`
}

// SumOfKey returns the KeySum of a server that has this key.
func SumOfKey(key string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(key))) }

// HasOtherKey reports whether the server is known not to take a key.
func (s Server) HasOtherKey(key string) bool { return s.KeySum != "" && s.KeySum != SumOfKey(key) }

// LinkOrigin returns where links point.
func (s Server) LinkOrigin() string { return cmp.Or(s.PublicURL, s.Origin) }

// Record makes a server that is listening the one that links point to. It counts as running until release.
func (d Dir) Record(ctx context.Context, server Server) (release func(), err error) {
	owner, live := flock.New(d.path(ownerLock)), flock.New(d.path(liveLock))
	if locked, err := owner.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrServed
	}
	release = func() { _, _ = live.Unlock(), owner.Unlock() }
	err = atomicfile.Write(d.path(recordFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(server) })
	if err == nil {
		_, err = live.TryLockContext(ctx, 5*time.Millisecond) // Server holds it for a moment
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Server returns the server that ran last, or the default one, and whether it runs now. It asks nothing of
// the port, which may be another program's by now.
func (d Dir) Server() (server Server, running bool) {
	live := flock.New(d.path(liveLock), flock.SetFlag(os.O_RDONLY))
	free, lockErr := live.TryRLock()
	_ = live.Unlock()
	text, err := os.ReadFile(d.path(recordFile))
	if err != nil || json.Unmarshal(text, &server) != nil || server.Origin == "" {
		return Server{Origin: "http://" + DefaultAddress}, false
	}
	return server, !free && lockErr == nil
}

// CheckWritable fails for a folder that can be read but cannot take a review.
func (d Dir) CheckWritable() error {
	folder, err := d.Folder("scratch")
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, "probe-*")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }
