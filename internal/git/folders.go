package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A diskFile is one side of a file that is compared outside any repository.
type diskFile struct {
	source string // where it is read from
	info   fs.FileInfo
}

// A diskTree has files by the path that the patch gives them.
type diskTree map[string]diskFile

// Files compares two files under one name. "" stands for no file. With sameMode, the old one's mode is not its own.
func Files(ctx context.Context, private, name, before, after string, sameMode bool) (*Change, error) {
	trees := [2]diskTree{{}, {}}
	for i, source := range []string{before, after} {
		if source == "" {
			continue
		}
		info, err := os.Stat(source)
		if err != nil {
			return nil, err
		}
		trees[i][name] = diskFile{source, info}
	}
	if old := trees[0][name]; sameMode && before != "" && after != "" {
		trees[0][name] = diskFile{old.source, withMode{old.info, trees[1][name].info.Mode()}}
	}
	return compareDiskTrees(ctx, private, trees, nil)
}

type withMode struct {
	fs.FileInfo
	mode fs.FileMode
}

func (w withMode) Mode() fs.FileMode { return w.mode }

// Folders compares all that two folders hold, whatever git would ignore.
func Folders(ctx context.Context, private, before, after string) (*Change, error) {
	var trees [2]diskTree
	var skipped []Skipped
	for i, folder := range []string{before, after} {
		tree, unread, err := readFolder(ctx, folder)
		if err != nil {
			return nil, err
		}
		trees[i], skipped = tree, append(skipped, unread...)
	}
	return compareDiskTrees(ctx, private, trees, skipped)
}

// IsFromDifftool reports whether git difftool --dir-diff made a folder.
func IsFromDifftool(folder string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Dir(filepath.Clean(folder))), "git-difftool.")
}

func readFolder(ctx context.Context, folder string) (tree diskTree, skipped []Skipped, err error) {
	tree = diskTree{}
	stat := os.Lstat
	if IsFromDifftool(folder) { // its links stand for the working tree's files, and it writes true links as text
		stat = os.Stat
	}
	root := filepath.Clean(folder) + string(filepath.Separator) // which enters a link to a folder
	err = filepath.WalkDir(root, func(source string, entry fs.DirEntry, err error) error {
		if source == root || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		path, _ := filepath.Rel(root, source) // it lies below the root
		path = filepath.ToSlash(path)
		var info fs.FileInfo
		if err == nil {
			info, err = stat(source)
		}
		switch {
		case err != nil:
			skipped = append(skipped, unreadableFile(path, err))
		case strings.EqualFold(entry.Name(), ".git"):
			skipped = append(skipped, Skipped{Path: path, Reason: "is git's own, and was not compared"})
			if entry.IsDir() {
				return fs.SkipDir
			}
		case info.Mode().IsRegular(), info.Mode()&fs.ModeSymlink != 0:
			tree[path] = diskFile{source, info}
		case !entry.IsDir():
			skipped = append(skipped, Skipped{Path: path, Reason: "is not a regular file, and was not compared"})
		}
		return nil
	})
	return tree, skipped, err
}

func unreadableFile(path string, err error) Skipped {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return Skipped{Path: path, Reason: "could not be read: " + err.Error()}
}

// compareDiskTrees stores the files that differ in a repository that is made for them.
func compareDiskTrees(ctx context.Context, private string, trees [2]diskTree, skipped []Skipped) (*Change, error) {
	r := &Repo{
		options: Options{Private: private},
		root:    private,
		bare:    true,
		format:  "sha1",
		plain:   plainRunner(private),
	}
	r.plain.settings = append(r.plain.settings, "core.protectNTFS=false", "core.protectHFS=false", "pack.compression=0")
	r.user, r.objects = r.plain, filepath.Join(private, "objects")
	if err := r.makePrivate(""); err != nil {
		return nil, fmt.Errorf("prepare private git folder: %w", err)
	}
	unread := hiddenPaths(Snapshot{Skipped: skipped}, Snapshot{})
	paths := slices.AppendSeq(slices.Collect(maps.Keys(trees[0])), maps.Keys(trees[1]))
	slices.Sort(paths)
	var differing []string
	for _, path := range slices.Compact(paths) {
		if unread.reason(path) != "" { // it would look added or deleted
			continue
		}
		same, err := sameFile(trees[0][path], trees[1][path])
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			skipped = append(skipped, unreadableFile(path, err))
		case !same:
			differing = append(differing, path)
		}
	}
	ids, err := r.importTrees(ctx, trees, differing)
	if err != nil {
		return nil, err
	}
	c := &Change{top: r, Skipped: uniquePaths(skipped)}
	return c, r.addPair(ctx, c, "", ids[0], ids[1])
}

func (f diskFile) mode() string {
	switch {
	case f.info == nil:
		return ""
	case f.info.Mode()&fs.ModeSymlink != 0:
		return linkMode
	case f.info.Mode()&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// open gives the bytes that git would store, and their number. No file has none.
func (f diskFile) open() (io.ReadCloser, int64, error) {
	switch f.mode() {
	case "":
		return io.NopCloser(strings.NewReader("")), 0, nil
	case linkMode:
		target, err := os.Readlink(f.source)
		return io.NopCloser(strings.NewReader(target)), int64(len(target)), err
	}
	file, err := os.Open(f.source)
	return file, f.info.Size(), err
}

// sameFile fails if either cannot be read.
func sameFile(a, b diskFile) (bool, error) {
	first, size, err := a.open()
	if err != nil {
		return false, err
	}
	defer func() { _ = first.Close() }()
	second, otherSize, err := b.open()
	if err != nil {
		return false, err
	}
	defer func() { _ = second.Close() }()
	if a.mode() != b.mode() || size != otherSize {
		return false, nil
	}
	const chunk = 256 << 10
	one, other := make([]byte, min(size, chunk)), make([]byte, min(size, chunk))
	for ; size > 0; size -= chunk {
		one, other = one[:min(size, chunk)], other[:min(size, chunk)]
		_, err := io.ReadFull(first, one)
		_, otherErr := io.ReadFull(second, other)
		if err := errors.Join(err, otherErr); err != nil || !bytes.Equal(one, other) {
			return false, err
		}
	}
	return true, nil
}
