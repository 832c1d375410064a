// Package inputs writes the patches that the benchmark measures, and caches them on disk.
package inputs

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// revision names the cache folder. Raise it when a generator's output changes.
const revision = "1"

// A Spec says how to write one patch.
type Spec struct {
	Name  string
	write func(w io.Writer) (Patch, error)
}

// A Patch is a written patch, with what its generator knows about it.
type Patch struct {
	Name  string `json:"-"`
	File  string `json:"-"`
	Bytes int64
	Files int
	// LastPath, LastRow and LastText locate the deepest page: a path, a row and a text offset.
	LastPath string
	LastRow  int
	LastText int
}

// Cached returns the patch from under dir, and writes it there first if it is missing.
func (s Spec) Cached(dir string) (Patch, error) {
	// The text comes from Go's own sources, so it changes with the Go release.
	file := filepath.Join(dir, runtime.Version()+"-"+revision, s.Name+".patch")
	patch, err := load(file)
	if err != nil {
		patch, err = s.save(file)
	}
	patch.Name, patch.File = s.Name, file
	return patch, err
}

func load(file string) (patch Patch, err error) {
	facts, err := os.ReadFile(file + ".json")
	if err != nil {
		return patch, err
	}
	if err := json.Unmarshal(facts, &patch); err != nil {
		return patch, err
	}
	info, err := os.Stat(file)
	if err == nil && info.Size() != patch.Bytes {
		err = errors.New("cached patch is incomplete")
	}
	return patch, err
}

func (s Spec) save(file string) (Patch, error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return Patch{}, err
	}
	out, err := os.Create(file)
	if err != nil {
		return Patch{}, err
	}
	defer out.Close()
	buffered := bufio.NewWriterSize(out, 1<<20)
	patch, err := s.write(buffered)
	// Sync keeps the kernel's write-back out of the measurements that follow.
	if err := errors.Join(err, buffered.Flush(), out.Sync()); err != nil {
		return Patch{}, err
	}
	if patch.Bytes, err = out.Seek(0, io.SeekCurrent); err != nil {
		return Patch{}, err
	}
	facts, err := json.Marshal(patch)
	if err != nil {
		return Patch{}, err
	}
	return patch, os.WriteFile(file+".json", facts, 0o644)
}
