package inputs

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

// Sources writes count of the Go toolchain's source files into dir, and returns their paths.
func Sources(dir string, count int) (paths []string, failure error) {
	err := eachSource(func(path string, text []byte) bool {
		paths, failure = append(paths, path), writeFile(dir, path, text)
		return failure == nil && len(paths) < count
	})
	return paths, errors.Join(err, failure)
}

// Turn writes the two sides of a change like Review, of about size bytes of patch, into two folders. It returns
// the number of files that differ.
func Turn(before, after string, size int) (files int, failure error) {
	random := rand.New(rand.NewPCG(1, 1))
	var section bytes.Buffer
	err := eachSource(func(path string, text []byte) bool {
		section.Reset()
		lines := slices.Collect(bytes.Lines(text))
		if files%newFileEvery == 0 {
			writeNewFile(&section, path, lines, random)
		} else {
			edits := chooseEdits(lines, random)
			if len(edits) == 0 {
				return true
			}
			writeEdits(&section, path, lines, edits, random)
			for _, i := range edits {
				lines[i] = edited(lines[i])
			}
			failure = writeFile(before, path, text)
		}
		failure = errors.Join(failure, writeFile(after, path, bytes.Join(lines, nil)))
		files, size = files+1, size-section.Len()
		return failure == nil && size > 0
	})
	return files, errors.Join(err, failure)
}

func writeFile(dir, path string, text []byte) error {
	path = filepath.Join(dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}
