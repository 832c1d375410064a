package main

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// fetchRuntime returns the folder of the runtime's module.
func fetchRuntime(scratch string) (string, error) {
	// Outside any module, so that go.mod and go.sum stay as they are.
	listing, err := run(scratch, "go", "mod", "download", "-json", runtimeModule+"@"+runtimeVersion)
	if err != nil {
		return "", err
	}
	var module struct{ Dir, Sum string }
	if err := json.Unmarshal(listing, &module); err != nil {
		return "", fmt.Errorf("read go mod download: %w", err)
	}
	if module.Sum != runtimeSum {
		return "", fmt.Errorf("%s has the checksum %s, want %s", runtimeModule, module.Sum, runtimeSum)
	}
	return module.Dir, nil
}

// tarball returns the release's verified bytes, from the cache if it has them.
func (r release) tarball(cache string) ([]byte, error) {
	path := filepath.Join(cache, r.name+"-"+r.version+".tgz")
	if data, err := os.ReadFile(path); err == nil && r.matches(data) {
		return data, nil
	}
	if _, err := run(cache, "npm", "pack", "--silent", "--ignore-scripts", r.name+"@"+r.version); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !r.matches(data) {
		return nil, fmt.Errorf("%s %s does not have the pinned checksum", r.name, r.version)
	}
	return data, nil
}

func (r release) matches(tarball []byte) bool {
	return fmt.Sprintf("%x", sha256.Sum256(tarball)) == r.sum
}

// unpack writes the release's C sources and its licence into a folder.
func (r release) unpack(cache, folder string) error {
	data, err := r.tarball(cache)
	if err != nil {
		return err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(header.Name, "package/")
		wanted := name == "LICENSE" || strings.HasSuffix(name, ".c") || strings.HasSuffix(name, ".h")
		if !wanted || !filepath.IsLocal(name) {
			continue
		}
		text, err := io.ReadAll(files)
		if err != nil {
			return err
		}
		// Large grammars turn the optimiser off to compile sooner, which slows their lexers.
		text = bytes.Replace(text, []byte("#pragma clang optimize off"), nil, 1)
		if err := writeFile(filepath.Join(folder, name), text); err != nil {
			return err
		}
	}
}
