package wasm

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/gzip"
)

func TestCompilesWithoutACacheThatCannotBeWritten(t *testing.T) {
	// A file in place of the cache folder cannot be written by anyone, root included.
	blocked := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(blocked, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	const emptyModule = "\x00asm\x01\x00\x00\x00"
	var module bytes.Buffer
	writer := gzip.NewWriter(&module)
	if _, err := writer.Write([]byte(emptyModule)); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}

	config := Config{Module: module.Bytes(), CacheDir: filepath.Join(blocked, "cache"), MemoryBytes: pageBytes}
	compiled, err := compile(config)
	if err != nil {
		t.Fatal(err)
	}
	if err := compiled.close(); err != nil {
		t.Error(err)
	}
}
