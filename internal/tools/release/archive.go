package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// An entry is a file in an archive. Its mode is explicit, since Windows keeps none on disk.
type entry struct {
	name string
	mode fs.FileMode
	data []byte
}

func contentsFor(t target, version string) ([]entry, error) {
	notices, err := noticesFor(t)
	if err != nil {
		return nil, err
	}
	program, err := build(t, version)
	if err != nil {
		return nil, err
	}
	manual, err := readManual(os.DirFS("."))
	return append([]entry{program, {name: "THIRD_PARTY_NOTICES.txt", mode: 0o644, data: notices}}, manual...), err
}

func build(t target, version string) (entry, error) {
	program := entry{name: "quire", mode: 0o755}
	if t.isWindows() {
		program.name += ".exe"
	}
	scratch, err := os.MkdirTemp("", "quire-release-")
	if err != nil {
		return entry{}, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, program.name)
	linkFlags := "-ldflags=-s -w -X main.version=" + version
	if _, err := t.shell().Run("go", "build", "-trimpath", linkFlags, "-o", path, mainPackage); err != nil {
		return entry{}, err
	}
	program.data, err = os.ReadFile(path)
	return program, err
}

func readManual(checkout fs.FS) (entries []entry, err error) {
	add := func(path string, file fs.DirEntry, err error) error {
		if err != nil || file.IsDir() || strings.HasPrefix(file.Name(), ".") {
			return err
		}
		data, err := fs.ReadFile(checkout, path)
		entries = append(entries, entry{name: path, mode: 0o644, data: data})
		return err
	}
	err = errors.Join(fs.WalkDir(checkout, "docs", add), fs.WalkDir(checkout, "README.md", add))
	return entries, err
}

// pack returns an archive whose entries are in one folder that is named like it.
func pack(t target, version string, entries []entry) (name string, packed []byte, err error) {
	top := "quire_" + version + "_" + strings.ReplaceAll(string(t), "/", "_")
	var archive bytes.Buffer
	if t.isWindows() {
		err = writeZip(&archive, top, entries)
		return top + ".zip", archive.Bytes(), err
	}
	err = writeTar(&archive, top, entries)
	return top + ".tar.gz", archive.Bytes(), err
}

func writeTar(w io.Writer, top string, entries []entry) error {
	compressor := gzip.NewWriter(w)
	archive := tar.NewWriter(compressor)
	now := time.Now().Truncate(time.Second) // tar would round up, into the future
	for _, e := range entries {
		header := &tar.Header{Name: top + "/" + e.name, Mode: int64(e.mode), Size: int64(len(e.data)), ModTime: now}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(e.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressor.Close())
}

func writeZip(w io.Writer, top string, entries []entry) error {
	archive := zip.NewWriter(w)
	for _, e := range entries {
		header := &zip.FileHeader{Name: top + "/" + e.name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(e.mode)
		file, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := file.Write(e.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
