package inputs

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

const maxSourceBytes = 4 << 20

// eachSource visits the Go toolchain's source files, over and over under new folder names,
// until visit returns false. Every text is non-empty and ends with a newline.
func eachSource(visit func(path string, text []byte) bool) error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return fmt.Errorf("go env GOROOT: %w", err)
	}
	root := filepath.Join(strings.TrimSpace(string(goroot)), "src")
	sources := os.DirFS(root)
	names, err := sourceNames(sources)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		return fmt.Errorf("no Go sources in %s", root)
	}
	for i := 0; ; i++ {
		name := names[i%len(names)]
		text, err := fs.ReadFile(sources, name)
		if err != nil {
			return err
		}
		if len(text) >= maxSourceBytes || !bytes.HasSuffix(text, []byte("\n")) || bytes.IndexByte(text, 0) >= 0 {
			continue
		}
		if round := i / len(names); round > 0 {
			name = fmt.Sprintf("z%d/%s", round, name)
		}
		if !visit(name, text) {
			return nil
		}
	}
}

func sourceNames(sources fs.FS) (names []string, err error) {
	err = fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if ext := path.Ext(name); err == nil && !entry.IsDir() && (ext == ".go" || ext == ".s") {
			names = append(names, name)
		}
		return err
	})
	return names, err
}
