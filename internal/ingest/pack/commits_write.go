package pack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
)

// Limits on the changes of a range's commits: for one, and for all together.
const (
	maxCommitPatchBytes   = 64 << 20
	maxCommitsPatchBytes  = 256 << 20
	maxCommitPackedBytes  = 8 << 20
	maxCommitsPackedBytes = 32 << 20
)

// A CommitOpener returns the change of a commit as a review of one view, and what to call once that is packed.
type CommitOpener func(ctx context.Context, commit model.RangeCommit) (review Spec, done func(), err error)

// WriteCommits packs each commit into an extension. One that cannot be read, or is past a limit, gets an archive that
// says so.
func WriteCommits(
	ctx context.Context, d *driver.Driver, list model.Commits, open CommitOpener,
) (extensions []archive.Extension, err error) {
	if list.IsWhole() {
		return nil, nil
	}
	p := commitPacker{driver: d, open: open, patchLeft: maxCommitsPatchBytes, packedLeft: maxCommitsPackedBytes}
	for _, commit := range mergesLast(list.Commits) {
		packed, err := p.packWithin(ctx, commit)
		if err != nil && ctx.Err() == nil {
			packed, err = p.packRefusal(ctx, commit, err)
		}
		if err != nil {
			return nil, err
		}
		extensions = append(extensions, archive.Extension{Name: CommitPrefix + commit.ID, Data: packed})
	}
	return extensions, nil
}

// mergesLast keeps a merge, which may bring in all of another branch, from using up the limits.
func mergesLast(commits []model.RangeCommit) []model.RangeCommit {
	var own, merges []model.RangeCommit
	for _, commit := range commits {
		if len(commit.Parents) > 1 {
			merges = append(merges, commit)
		} else {
			own = append(own, commit)
		}
	}
	return slices.Concat(own, merges)
}

type commitPacker struct {
	driver *driver.Driver
	open   CommitOpener
	// patchLeft also pays for what was read in vain, so that it bounds the work.
	patchLeft, packedLeft int64
}

// packWithin gives up a commit's contents before it gives up the commit.
func (p *commitPacker) packWithin(ctx context.Context, commit model.RangeCommit) ([]byte, error) {
	packed, err := p.pack(ctx, commit, true)
	if errors.Is(err, errNoRoom) {
		packed, err = p.pack(ctx, commit, false)
	}
	p.packedLeft -= int64(len(packed))
	return packed, err
}

func (p *commitPacker) pack(ctx context.Context, commit model.RangeCommit, withContents bool) ([]byte, error) {
	if p.patchLeft <= 0 {
		return nil, diff.ErrTooLarge
	}
	review, done, err := p.open(ctx, commit)
	if err != nil {
		return nil, err
	}
	defer done()
	if !withContents {
		review.Views[0].Contents = nil
		const note = "This commit's whole files were too large to keep, so its unchanged lines cannot be shown."
		review.Manifest.Notes = append(review.Manifest.Notes, note)
	}
	out := &boundedBuffer{room: min(p.packedLeft, maxCommitPackedBytes)}
	read := &limit{most: min(p.patchLeft, maxCommitPatchBytes)}
	_, err = write(ctx, p.driver, out, review, read)
	p.patchLeft -= read.written
	if err != nil {
		return nil, err
	}
	return out.buffer.Bytes(), nil
}

// packRefusal returns an archive without a patch, whose view has the reason.
func (p *commitPacker) packRefusal(ctx context.Context, commit model.RangeCommit, cause error) ([]byte, error) {
	reason := cause.Error()
	if isTooLarge(cause) {
		reason = "this commit is past the limits on what a range keeps of its commits; to read it, run: quire " +
			model.ShortCommit(commit.ID)
	}
	view := ViewSpec{Info: archive.View{State: archive.StateUnavailable, Reason: reason}}
	var packed bytes.Buffer
	_, err := Write(ctx, p.driver, &packed, Spec{Views: []ViewSpec{view}})
	return packed.Bytes(), err
}

func isTooLarge(err error) bool {
	refusal, ok := errors.AsType[*driver.Error](driver.Classify(err))
	return ok && refusal.Code == string(model.CodeTooLarge)
}

var errNoRoom = fmt.Errorf("%w: no room is left", diff.ErrTooLarge)

// A boundedBuffer refuses more bytes than it has room for.
type boundedBuffer struct {
	buffer bytes.Buffer
	room   int64
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if int64(b.buffer.Len()+len(data)) > b.room {
		return 0, errNoRoom
	}
	return b.buffer.Write(data)
}
