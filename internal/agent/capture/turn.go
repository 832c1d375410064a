package capture

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/shared/archive"
)

// A turn is a capture at its end.
type turn struct {
	record
	finish Finish
	beside []string
	base   *base // of the workspace; nil before its first turn
	// withheld has the files that earlier turns stopped ignoring.
	withheld []string

	repo *git.Repo // nil if there is none now
	now  git.Snapshot
	// movedForward says that HEAD is at or after where it was at the start.
	movedForward bool
	empty        bool
}

// observe takes the second snapshot and settles the base revision.
func (r *Recorder) observe(ctx context.Context, t *turn) (err error) {
	if t.Baseline != nil && !r.hasBaselineFolder(&t.record) {
		t.Unavailable = reasonLost
	}
	if _, err = os.Stat(t.Dir); err == nil {
		t.repo, err = r.open(ctx, &t.record)
	}
	switch {
	case errors.Is(err, git.ErrNotRepository), errors.Is(err, fs.ErrNotExist), err == nil && t.repo.Root() != t.Dir:
		t.repo = nil
		if !t.NotGit {
			t.Unavailable = "the checkout was removed during the turn"
		}
		return nil
	case err != nil:
		return err
	case t.NotGit:
		t.NotGit, t.Unavailable = false, "the folder became a git repository during the turn"
	}
	if t.now, err = t.repo.Snapshot(ctx); err != nil {
		return err
	}
	if t.Baseline != nil {
		if t.movedForward, err = t.repo.IsAncestor(ctx, t.Baseline.Head, t.now.Head); err != nil {
			return err
		}
	}
	return t.settleBase(ctx)
}

// settleBase keeps the base while the branch is the same and it is still an ancestor. A new base is HEAD from
// before the turn where it can be, so that the turn's own commits do not empty the workspace.
func (t *turn) settleBase(ctx context.Context) error {
	if t.base != nil && t.base.Branch == t.now.Branch {
		if holds, err := t.repo.IsAncestor(ctx, t.base.Revision, t.now.Head); holds || err != nil {
			return err
		}
	}
	t.base = &base{Branch: t.now.Branch, Revision: t.now.Head}
	if t.movedForward {
		t.base.Revision = t.Baseline.Head
	}
	return nil
}

// review returns both views, and the patches that they read, which the caller closes.
func (t *turn) review(ctx context.Context) (review pack.Spec, patches []*git.Patch, err error) {
	review.Manifest = archive.Manifest{
		Title: t.Repository, Summary: t.finish.Summary, Agent: t.Agent, Repository: t.Repository, Notes: t.notes(),
	}
	review.Views = []pack.ViewSpec{t.missingView(archive.Contribution), t.missingView(archive.Workspace)}
	if t.repo == nil {
		return review, nil, nil
	}
	changes, err := t.changes(ctx)
	if err != nil {
		return review, nil, err
	}
	for i, change := range changes {
		if change == nil {
			continue
		}
		view := &review.Views[i]
		view.Info.State, view.Info.Reason = archive.StateReady, ""
		view.Info.BaseRevision = change.Base
		view.SameAsFirst = i > 0 && changes[0] != nil && change.Same(changes[0])
		if view.SameAsFirst {
			continue
		}
		patch := change.Patch(ctx)
		patches = append(patches, patch)
		view.Patch, view.Attributes, view.Mode = patch, patch.Attributes, patch.Mode
		view.Omitted = git.Omitted(change.Skipped)
		if !t.finish.NoContents {
			view.Contents, view.Repository, view.Base = patch, patch, change.BaseFile
		}
		review.Manifest.Notes = append(review.Manifest.Notes, change.Notes...)
	}
	return review, patches, nil
}

// changes returns the contribution, which is nil without a baseline, and the workspace.
func (t *turn) changes(ctx context.Context) (changes [2]*git.Change, err error) {
	var before git.Snapshot
	if t.Baseline != nil {
		before = *t.Baseline
	}
	before.Ignored = slices.Concat(before.Ignored, t.withheld)
	t.empty = false
	if t.Unavailable == "" {
		if changes[0], err = t.repo.Between(ctx, before, t.now); err != nil {
			return changes, err
		}
		// A file that was skipped all along, and has not been touched, is no part of this turn.
		untouched := func(s git.Skipped) bool { return slices.Contains(before.Skipped, s) }
		changes[0].Skipped = slices.DeleteFunc(changes[0].Skipped, untouched)
		t.empty = !changes[0].HasPatch() && len(changes[0].Skipped) == 0
	}
	if changes[1], err = t.repo.Since(ctx, t.base.Revision, before, t.now); err == nil {
		t.withheld = changes[1].Withheld()
	}
	return changes, err
}

func (t *turn) missingView(name string) pack.ViewSpec {
	info := archive.View{
		Name: name, State: archive.StateUnavailable, Reason: t.Unavailable, Branch: t.now.Branch,
		CapturedAt: time.Now().UTC().Format(time.RFC3339),
	}
	if t.NotGit {
		info.State = archive.StateNotGit
	}
	return pack.ViewSpec{Info: info}
}
