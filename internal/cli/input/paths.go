package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/engine"
)

var errCannotLimit = errors.New("a patch or an archive cannot be limited to paths; " +
	"limit it where it is made, as in git diff -- PATH | quire -")

// limit keeps only the request's paths in a change, and records what that leaves out.
func (in *Input) limit(ctx context.Context, request Request, change *git.Change) error {
	if len(request.Paths) == 0 {
		return nil
	}
	in.isLimited = true
	if err := change.Limit(ctx, request.Dir, request.Paths); err != nil || change.LeftOut.Files == 0 {
		return err
	}
	const named = 5
	paths := strings.Join(request.Paths[:min(len(request.Paths), named)], ", ")
	if more := len(request.Paths) - named; more > 0 {
		paths += fmt.Sprintf(" and %d more", more)
	}
	files := english.Plural(change.LeftOut.Files, "changed file", "")
	note := fmt.Sprintf("Limited to %s, which leaves out %s.", paths, files)
	change.Notes = append([]string{note}, change.Notes...)
	leftOut := archive.Extension{Name: model.LeftOutExtension, Data: model.EncodeLeftOut(change.LeftOut.Paths)}
	in.review.Extensions = append(in.review.Extensions, leftOut)
	return nil
}

// IsPathspec reports whether a word can only be meant as a path in the repository: it is no patch, archive or revision.
func IsPathspec(ctx context.Context, dir, word string) bool {
	info, err := os.Stat(process.PathFrom(dir, word))
	isFile := err == nil && !info.IsDir()
	if word == "-" || isFile && !info.Mode().IsRegular() { // a stream can be read only once
		return false
	}
	if _, err := git.CheckoutAt(ctx, cmp.Or(dir, ".")); err != nil {
		return false
	}
	in := &Input{}
	defer in.Close()
	request := Request{Name: word, Dir: dir}
	if !isFile {
		return errors.Is(in.openGit(ctx, request), ErrNotFound)
	}
	if err = in.open(ctx, request); err == nil && !in.IsArchive() {
		_, err = in.Pack(ctx, driver.New(driver.Native()), io.Discard, Options{})
	}
	refusal, ok := errors.AsType[*driver.Error](err)
	return ok && refusal.Code == engine.ErrorCode(diff.ErrInvalid)
}
