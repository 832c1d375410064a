package input

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// CommitDetail says how much of a range's commits goes into its archive.
type CommitDetail int

const (
	// NoCommits leaves them out.
	NoCommits CommitDetail = iota
	// ListedCommits has their authors and messages.
	ListedCommits
	// WholeCommits also has the change of each.
	WholeCommits
)

// commitRange is the commits that a change includes.
type commitRange struct {
	request Request
	repo    *git.Repo
	change  *git.Change
}

// extensions starts listing the commits, and returns what waits for that and packs them.
func (r *commitRange) extensions(
	ctx context.Context, d *driver.Driver, options Options,
) func() ([]archive.Extension, error) {
	listed := make(chan model.Commits, 1)
	go func() { listed <- r.list(ctx) }()
	return func() ([]archive.Extension, error) {
		list := <-listed
		if list.Total == 0 && list.Note == "" {
			return nil, ctx.Err()
		}
		extension, err := pack.ListCommits(list)
		if err != nil || options.Commits == ListedCommits {
			return []archive.Extension{extension}, err
		}
		changes, err := r.pack(ctx, d, list, options)
		return append(changes, extension), err
	}
}

// list tells of a failure in its note, since the change can be read without its commits.
func (r *commitRange) list(ctx context.Context) model.Commits {
	commits, total, err := r.repo.Commits(ctx, r.change.Base, r.change.Tip, model.MaxCommits)
	if err != nil {
		return model.UnlistedCommits(err.Error())
	}
	list := model.Commits{Commits: make([]model.RangeCommit, len(commits)), Total: total}
	for i, commit := range commits {
		list.Commits[i] = listed(commit)
	}
	if total > 0 {
		list.Note = r.caveat(ctx)
	}
	return list
}

func listed(commit git.Commit) model.RangeCommit {
	const lastYear = 9999 // that JSON can hold
	if commit.Date.Year() > lastYear {
		commit.Date = time.Unix(0, 0).UTC()
	}
	commit.Author = model.Fit(commit.Author, model.MaxNameBytes)
	commit.Message = model.Fit(commit.Message, model.MaxMessageBytes)
	return model.RangeCommit(commit)
}

// caveat says why someone who reads every commit has not read the whole change.
func (r *commitRange) caveat(ctx context.Context) string {
	if r.change.GoesPastTip(ctx) {
		return "“All changes” also has uncommitted work, which no commit shows."
	}
	if descends, _ := r.repo.IsAncestor(ctx, r.change.Base, r.change.Tip); !descends {
		return "These commits do not start from " + model.ShortCommit(r.change.Base) +
			", so “All changes” also undoes what only that side has."
	}
	return ""
}

// pack has a private folder of its own, since it may run after the input is closed.
func (r *commitRange) pack(
	ctx context.Context, d *driver.Driver, list model.Commits, options Options,
) ([]archive.Extension, error) {
	own := &Input{}
	defer own.Close()
	private, err := own.privateFolder()
	if err != nil {
		return nil, err
	}
	repo, err := git.Open(ctx, r.repo.Root(), git.Options{Private: private})
	if err != nil {
		return nil, err
	}
	open := func(ctx context.Context, commit model.RangeCommit) (pack.Spec, func(), error) {
		return r.open(ctx, repo, commit, options)
	}
	return pack.WriteCommits(ctx, d, list, open)
}

// open reads a commit as the range was read: with the same paths, and contents.
func (r *commitRange) open(
	ctx context.Context, repo *git.Repo, commit model.RangeCommit, options Options,
) (review pack.Spec, done func(), err error) {
	change, err := repo.ChangeOf(ctx, commit.ID, commit.Parents)
	if err != nil {
		return review, nil, err
	}
	subject, _ := commit.Words()
	change.Title = model.FitName(model.ShortCommit(commit.ID) + " " + subject)
	in := &Input{}
	if err := in.takeChange(ctx, r.request, change); err != nil {
		return review, nil, err
	}
	review = in.review
	// A commit is never compared with another, so it needs no modes, nor the paths that were left out.
	review.Extensions, review.Views[0].Mode = nil, nil
	review.Views[0].Repository = nil // one search for each commit would take longer than all the rest
	if options.NoContents {
		review.Views[0].Contents = nil
	}
	return review, in.Close, nil
}

// A CommitPacker packs the changes of the commits that an archive lists.
type CommitPacker = func(context.Context, model.Commits) ([]archive.Extension, error)

// CommitPacker returns one that also works after Close, or nil unless the input is a range.
func (in *Input) CommitPacker(d *driver.Driver, options Options) CommitPacker {
	if in.commits == nil {
		return nil
	}
	return func(ctx context.Context, list model.Commits) ([]archive.Extension, error) {
		return in.commits.pack(ctx, d, list, options)
	}
}

// bareExtensions returns the extensions of an archive without the contents of its commits, or without its commits.
func bareExtensions(
	ctx context.Context, d *driver.Driver, extensions []archive.Extension, detail CommitDetail,
) (bare []archive.Extension, err error) {
	for _, e := range extensions {
		if detail == NoCommits && pack.IsOfCommits(e.Name) || explain.QuotesContents(e.Name) {
			continue
		}
		if pack.IsCommit(e.Name) {
			if e.Data, err = withoutContents(ctx, d, e.Data); err != nil {
				return nil, fmt.Errorf("%s: %w", model.FitName(e.Name), err)
			}
		}
		bare = append(bare, e)
	}
	return bare, nil
}

func withoutContents(ctx context.Context, d *driver.Driver, packed []byte) ([]byte, error) {
	if _, err := pack.CheckCommit(ctx, d, packed, anySize); err != nil {
		return nil, err
	}
	size := int64(len(packed))
	inner := &Input{Size: size, archive: io.NewSectionReader(bytes.NewReader(packed), 0, size)}
	defer inner.Close()
	review, err := inner.unpack()
	if err != nil {
		return nil, err
	}
	var bare bytes.Buffer
	_, err = pack.Write(ctx, d, &bare, review)
	return bare.Bytes(), err
}
