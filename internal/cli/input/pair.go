package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/git"
)

// ErrNoPair is returned for two names that cannot be compared with each other.
var ErrNoPair = errors.New("two inputs must be two files, two folders or two revisions")

// A side is one of two names that are compared.
type side struct {
	name, path string
	info       fs.FileInfo // nil if nothing is at the path
}

func (s side) isNull() bool   { return s.name == "/dev/null" || s.name == os.DevNull }
func (s side) isFolder() bool { return s.info != nil && s.info.IsDir() }
func (s side) isFile() bool   { return s.isNull() || s.info != nil && !s.info.IsDir() }

// openPair compares two files, two folders or two revisions.
func (in *Input) openPair(ctx context.Context, request Request) error {
	sides := []side{{name: request.Name}, {name: request.Second}}
	for i := range sides {
		s := &sides[i]
		s.path = process.PathFrom(request.Dir, s.name)
		var err error
		if s.info, err = os.Stat(s.path); errors.Is(err, fs.ErrPermission) {
			return readError(s.name, err)
		}
	}
	before, after := sides[0], sides[1]
	switch {
	case before.isFolder() && after.isFolder():
		return in.openFolders(ctx, request, before, after)
	case before.isFile() && after.isFile():
		return in.openFiles(ctx, request, before, after)
	}
	request.Name, request.Second = before.name+".."+after.name, ""
	err := in.openGit(ctx, request)
	switch {
	case !errors.Is(err, ErrNotFound) || errors.Is(err, git.ErrShallow):
		return err
	case after.info != nil && !before.isFolder():
		const advice = "to see only that path, put -- before it"
		return fmt.Errorf("unexpected argument %q after %q: %w; %s", after.name, before.name, ErrNoPair, advice)
	}
	return fmt.Errorf("unexpected argument %q after %q: %w", after.name, before.name, ErrNoPair)
}

func (in *Input) openFolders(ctx context.Context, request Request, before, after side) error {
	private, err := in.privateFolder()
	if err != nil {
		return err
	}
	change, err := git.Folders(ctx, private, before.path, after.path)
	if err != nil {
		return err
	}
	change.Title = filepath.Clean(before.name) + " → " + filepath.Clean(after.name)
	if git.IsFromDifftool(after.path) { // whose folders have a new name each time
		change.Title = "git difftool"
	}
	return in.takeChange(ctx, request, change)
}

func (in *Input) openFiles(ctx context.Context, request Request, before, after side) error {
	if len(request.Paths) > 0 {
		return errors.New("two files have no paths to choose among; leave out --path")
	}
	var sources []string
	for _, s := range []side{before, after} {
		source, err := in.regularFile(ctx, s)
		if err != nil {
			return err
		}
		sources = append(sources, source)
	}
	private, err := in.privateFolder()
	if err != nil {
		return err
	}
	name, title := after.name, before.name+" → "+after.name
	if after.isNull() {
		name = before.name
	}
	// git difftool passes copies that lack the file's mode and folder. With --extcmd, it names the path.
	fromDifftool := os.Getenv("GIT_DIFF_PATH_TOTAL") != ""
	if fromDifftool {
		name = cmp.Or(os.Getenv("BASE"), name)
		title = shownPath(name)
	}
	change, err := git.Files(ctx, private, shownPath(name), sources[0], sources[1], fromDifftool)
	if err != nil {
		return err
	}
	change.Title = title
	return in.takeChange(ctx, request, change)
}

// shownPath keeps a path that lies below the working folder, and only the last name of any other.
func shownPath(name string) string {
	if filepath.IsLocal(name) {
		return filepath.ToSlash(filepath.Clean(name))
	}
	return filepath.Base(name)
}

// regularFile returns where a side can be read more than once, or "" for no file.
func (in *Input) regularFile(ctx context.Context, s side) (path string, err error) {
	switch {
	case s.isNull():
		return "", nil
	case s.info.Mode().IsRegular():
		return s.path, nil
	case s.info.Mode()&fs.ModeDevice != 0:
		return "", fmt.Errorf("cannot compare %s: it is a device", s.name)
	}
	folder, err := in.privateFolder()
	if err != nil {
		return "", err
	}
	saved, err := os.Create(filepath.Join(folder, "saved"))
	if err != nil {
		return "", err
	}
	_, err = io.Copy(saved, in.interruptible(ctx, func() (io.ReadCloser, error) { return os.Open(s.path) }))
	if err := errors.Join(err, saved.Close()); err != nil {
		return "", readError(s.name, err)
	}
	return saved.Name(), nil
}
