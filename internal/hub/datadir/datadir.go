// Package datadir is the local data folder: the database, the blobs, the owner's key and the address of
// the server that runs on them. Any number of processes may use it at once.
package datadir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/quire-review/quire/shared/decode"
)

// Dir is the path of a data folder.
type Dir string

// Find returns the folder named, or else that in QUIRE_DATA, or else the system's place for it.
func Find(named string) (Dir, error) {
	var err error
	if named == "" {
		named = os.Getenv("QUIRE_DATA")
	}
	if named == "" {
		if named, err = systemFolder(); err != nil {
			return "", fmt.Errorf("find the data folder: %w; set QUIRE_DATA", err)
		}
		named = filepath.Join(named, "quire")
	}
	named, err = filepath.Abs(named)
	return Dir(named), err
}

func systemFolder() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // the local, not the roaming, application data
	case "darwin":
		return os.UserConfigDir()
	}
	if folder := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// Folder returns a private folder within the data folder, which it creates if need be.
func (d Dir) Folder(name string) (string, error) {
	path := filepath.Join(string(d), name)
	if err := os.MkdirAll(path, 0o700); err != nil {
		return "", fmt.Errorf("use the data folder: %w", err)
	}
	return path, nil
}

// Key returns the owner's key, which the first call makes. Removing its file revokes it.
func (d Dir) Key() (string, error) {
	path := filepath.Join(string(d), "key")
	key, err := ReadKey(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = d.createKey(path); err == nil {
			key, err = ReadKey(path)
		}
	}
	if err == nil && key == "" {
		err = fmt.Errorf("%s is empty; remove it to get a new key", path)
	}
	return key, err
}

// ReadKey returns the text of a key's file, however an editor or a shell has saved it.
func ReadKey(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := decode.Text(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	key, err := io.ReadAll(text)
	return strings.TrimSpace(string(key)), err
}

// createKey links a finished file into place, so that processes which start at once agree on one key.
func (d Dir) createKey(path string) error {
	folder, err := d.Folder("scratch")
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, "key-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(rand.Text() + "\n")
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Link(file.Name(), path); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.Rename(file.Name(), path) // the file system has no links
}
