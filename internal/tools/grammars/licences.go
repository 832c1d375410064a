package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Where Debian keeps the terms of the C library.
const libcLicence = "/usr/share/doc/wasi-libc/copyright"

// licences returns the terms of all that the modules hold, laid out as the release's notices are.
func (b *builder) licences() ([]byte, error) {
	type licence struct{ title, path string }
	runtime := runtimeModule + " " + runtimeVersion
	list := []licence{
		{runtime + ": LICENSE", filepath.Join(b.runtime, "LICENSE")},
		{runtime + ": src/unicode/LICENSE", filepath.Join(b.runtime, "src", "unicode", "LICENSE")},
		{"wasi-libc: copyright", libcLicence},
	}
	listed := map[release]bool{}
	for _, g := range grammars {
		if listed[g.release] {
			continue
		}
		listed[g.release] = true
		path, err := b.cached(g.name+"-LICENSE", []any{g}, func(out string) error {
			root := filepath.Join(b.scratch, g.name)
			if err := g.release.unpack(b.cache, root); err != nil {
				return err
			}
			return os.Rename(filepath.Join(root, "LICENSE"), out)
		})
		if err != nil {
			return nil, err
		}
		list = append(list, licence{g.release.name + " " + g.release.version + ": LICENSE", path})
	}

	var text bytes.Buffer
	rule := strings.Repeat("=", 80)
	for _, l := range list {
		terms, err := os.ReadFile(l.path)
		if err != nil {
			return nil, err
		}
		terms = bytes.ReplaceAll(terms, []byte("\r\n"), []byte("\n"))
		fmt.Fprintf(&text, "\n%s\n%s\n%s\n\n%s\n", rule, l.title, rule, bytes.TrimRight(terms, "\n"))
	}
	return text.Bytes(), nil
}
