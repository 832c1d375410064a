// Package atomicfile writes a file completely or not at all.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives path the bytes that fill writes. If anything fails, path stays as it was and no other file remains.
// An existing file keeps its permissions, and a symbolic link is written through. A device or pipe cannot be
// replaced, so it is written directly.
func Write(path string, fill func(io.Writer) error) error { return write(path, 0o777, fill) }

// WritePrivate is Write for a file that only its owner may read, whatever the one that it replaces allowed.
func WritePrivate(path string, fill func(io.Writer) error) error { return write(path, 0o600, fill) }

func write(path string, allowed fs.FileMode, fill func(io.Writer) error) error {
	existing, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replace(path, nil, allowed, fill)
	case err != nil:
		return describe(path, err)
	case existing.IsDir():
		return describe(path, errors.New("it is a folder"))
	case !existing.Mode().IsRegular():
		return writeDirectly(path, fill)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return describe(path, err)
	}
	return replace(target, existing, allowed, fill)
}

func replace(path string, existing fs.FileInfo, allowed fs.FileMode, fill func(io.Writer) error) error {
	folder := filepath.Dir(path)
	temporary := filepath.Join(folder, ".quire-"+rand.Text())
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666&allowed)
	if err != nil {
		return describe(path, err)
	}
	defer func() { // after the rename, both do nothing
		_ = file.Close()
		_ = os.Remove(file.Name())
	}()
	if existing != nil {
		_ = file.Chmod(existing.Mode().Perm() & allowed) // some file systems have no permissions
	}
	if err := fill(namedWriter{file, path}); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return describe(path, err)
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return describe(path, err)
	}
	syncFolder(folder)
	return nil
}

// syncFolder makes a rename durable where the system allows it; Windows does not.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

func writeDirectly(path string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return describe(path, err)
	}
	return errors.Join(fill(namedWriter{file, path}), file.Close())
}

// namedWriter reports failures under the name that the user chose, not the temporary one.
type namedWriter struct {
	file *os.File
	path string
}

func (w namedWriter) Write(data []byte) (int, error) {
	n, err := w.file.Write(data)
	if err != nil {
		err = describe(w.path, err)
	}
	return n, err
}

func describe(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
