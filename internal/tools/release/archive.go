package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// An entry is a file in an archive. Its mode is explicit, since Windows keeps none on disk.
type entry struct {
	name string
	mode fs.FileMode
	data []byte
}

// writeArchive puts the entries in one folder that is named like the archive.
func writeArchive(folder string, t target, version string, entries []entry) (name string, sum [sha256.Size]byte, err error) {
	top := fmt.Sprintf("quire_%s_%s_%s", version, t.os, t.arch)
	name, write := top+".tar.gz", writeTar
	if t.os == "windows" {
		name, write = top+".zip", writeZip
	}
	var packed bytes.Buffer
	if err := write(&packed, top, entries); err != nil {
		return name, sum, err
	}
	return name, sha256.Sum256(packed.Bytes()), os.WriteFile(filepath.Join(folder, name), packed.Bytes(), 0o644)
}

func writeTar(w io.Writer, top string, entries []entry) error {
	compressor := gzip.NewWriter(w)
	archive := tar.NewWriter(compressor)
	now := time.Now().Truncate(time.Second) // tar would round up, into the future
	for _, e := range entries {
		if err := archive.WriteHeader(&tar.Header{Name: top + "/" + e.name, Mode: int64(e.mode), Size: int64(len(e.data)), ModTime: now}); err != nil {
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
