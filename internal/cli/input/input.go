// Package input turns what a user names on the command line into an archive.
package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// Request names an input.
type Request struct {
	// Name is a file, "-" for standard input, or revisions. Empty means standard input if it has data,
	// and otherwise the working tree.
	Name string
	// Second, if set, is the file, folder or revision that is compared with Name.
	Second string
	Staged bool
	// Base is a revision. The working tree or the index is compared with the merge base of that and HEAD.
	Base string
	// Paths are git's pathspecs, which limit the change.
	Paths []string
	// Dir is the working folder; "" means that of the process.
	Dir string

	MaxUntracked int64 // in bytes; 0 means the default
	Stdin        *os.File
	Warn         func(format string, args ...any) // may be nil when Name is set
}

// Input is an archive, or a change that is ready to be packed once. The caller closes it.
type Input struct {
	// Size is the length in bytes of the patch or archive, or 0 if that is not known in advance.
	Size int64

	archive  *io.SectionReader // nil unless the input is an archive
	review   pack.Spec
	commits  *commitRange        // nil unless the input is a range
	series   func() model.Series // nil unless the input is from a repository
	cleanups []func()
	// isLimited says that the request's paths were applied.
	isLimited bool
}

// Open finds out by its content what the input is. A working tree is captured at once, so files that the
// caller creates later are not part of it.
func Open(ctx context.Context, request Request) (*Input, error) {
	in := &Input{}
	err := in.open(ctx, request)
	if err == nil && len(request.Paths) > 0 && !in.isLimited {
		err = errCannotLimit
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// FromReview returns a review that the program holds as an input.
func FromReview(review pack.Spec) *Input { return &Input{review: review} }

// Series asks git which line of work the change is a revision of, if any. It must be called before Close.
func (in *Input) Series() model.Series {
	if in.series == nil {
		return model.Series{}
	}
	return in.series()
}

// SetTitle names a change that is not an archive.
func (in *Input) SetTitle(title string) { in.review.Manifest.Title = title }

// IsArchive reports whether the input was an archive already.
func (in *Input) IsArchive() bool { return in.archive != nil }

// Close stops the input's processes and removes its temporary files.
func (in *Input) Close() {
	for _, cleanup := range slices.Backward(in.cleanups) {
		cleanup()
	}
	in.cleanups = nil
}

func (in *Input) onClose(cleanup func()) { in.cleanups = append(in.cleanups, cleanup) }

func (in *Input) open(ctx context.Context, request Request) error {
	switch {
	case request.Staged, request.Base != "":
		return in.openGit(ctx, request)
	case request.Second != "":
		return in.openPair(ctx, request)
	case request.Name == "":
		return in.openDefault(ctx, request)
	case request.Name == "-":
		return in.openFile(ctx, request.Stdin, stdinTitle)
	}
	path := process.PathFrom(request.Dir, request.Name)
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		if info.Mode().IsRegular() && info.Size() == 0 && request.Warn != nil {
			request.Warn("%s is empty", request.Name)
		}
		return in.openPath(ctx, path, info)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ELOOP):
		return readError(request.Name, err)
	}
	// A branch often shares its name with a folder, and only the branch can be meant.
	isFolder := err == nil
	err = in.openGit(ctx, request)
	if isFolder && errors.Is(err, ErrNotFound) {
		const advice = "to see a repository's changes, run quire inside it with no input, and for one folder of it add --path"
		return fmt.Errorf("%s is a folder; %s", request.Name, advice)
	}
	return err
}

func (in *Input) openPath(ctx context.Context, path string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() { // opening a FIFO waits for its writer
		stream := in.interruptible(ctx, func() (io.ReadCloser, error) { return os.Open(path) })
		return in.openStream(ctx, stream, filepath.Base(path))
	}
	file, err := os.Open(path)
	if err != nil {
		return readError(path, err)
	}
	in.onClose(func() { _ = file.Close() })
	return in.openFile(ctx, file, filepath.Base(path))
}

// openFile reads file from its present position, and leaves closing it to the caller.
func (in *Input) openFile(ctx context.Context, file *os.File, title string) error {
	info, err := file.Stat()
	if err != nil {
		return readError(title, err)
	}
	if !info.Mode().IsRegular() {
		return in.openStream(ctx, in.interruptibleFile(ctx, file), title)
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return readError(title, err)
	}
	in.Size = info.Size() - start
	head := make([]byte, archive.HeadSize)
	n, err := file.ReadAt(head, start)
	if err != nil && !errors.Is(err, io.EOF) {
		return readError(title, err)
	}
	if !archive.Is(head[:n]) {
		return in.takeIn(ctx, file, title)
	}
	in.archive = io.NewSectionReader(file, start, in.Size)
	return nil
}

// takeIn opens what is not a Quire archive.
func (in *Input) takeIn(ctx context.Context, stream io.Reader, title string) error {
	options := ingest.Options{Driver: driver.New(driver.Native()), Size: in.Size, Title: title}
	review, done, err := ingest.Open(ctx, stream, options)
	if err != nil {
		return err
	}
	in.onClose(done)
	in.review = review
	if len(review.Views) > 1 {
		in.Size = 0 // the file's size is not that of its patches
	}
	return nil
}

func readError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}
