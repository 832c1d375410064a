package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/quire-review/quire/internal/git"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// ErrNotFound is returned for a name that is neither a file nor a revision.
var ErrNotFound = errors.New("no such file")

func (in *Input) openGit(ctx context.Context, request Request) error {
	private, err := in.privateFolder()
	if err != nil {
		return err
	}
	options := git.Options{Private: private, MaxUntracked: request.MaxUntracked}
	repo, err := git.Open(ctx, cmp.Or(request.Dir, "."), options)
	if err != nil {
		return explainGit(request.Name, err)
	}
	change, err := compare(ctx, repo, request)
	if err != nil {
		return explainGit(request.Name, err)
	}
	in.review.Manifest.Repository = repo.Name()
	in.series = func() model.Series { return seriesOf(ctx, repo, change, request.Name) }
	if change.Tip != "" {
		in.commits = &commitRange{request: request, repo: repo, change: change}
	}
	if err := in.takeChange(ctx, request, change); err != nil {
		return err
	}
	in.review.Views[0].Base = change.BaseFile
	in.review.Views[0].History = in.startHistory(ctx, change)
	return nil
}

func seriesOf(ctx context.Context, repo *git.Repo, change *git.Change, name string) (series model.Series) {
	line := repo.LineOfWork(ctx, change, name)
	if line == "" {
		return series
	}
	series.Key = model.Hash(line)
	for _, sharer := range repo.LinesWithCommitsOf(ctx, change) {
		series.Sharers = append(series.Sharers, model.Hash(sharer))
	}
	return series
}

// privateFolder returns a folder that lasts until Close.
func (in *Input) privateFolder() (string, error) {
	private, err := os.MkdirTemp("", "quire-git-*")
	if err != nil {
		return "", fmt.Errorf("create a temporary folder: %w", err)
	}
	in.onClose(func() { _ = os.RemoveAll(private) })
	return private, nil
}

// takeChange makes a change the input's review.
func (in *Input) takeChange(ctx context.Context, request Request, change *git.Change) error {
	if err := in.limit(ctx, request, change); err != nil {
		return err
	}
	patch := change.Patch(ctx)
	in.onClose(patch.Close)
	manifest := &in.review.Manifest
	manifest.Title, manifest.Summary, manifest.Notes = change.Title, change.Message, change.Notes
	manifest.Authors = change.Authors[:min(len(change.Authors), archive.MaxAuthors)]
	info := archive.View{
		Name: archive.Contribution, State: archive.StateReady, Branch: change.Branch, BaseRevision: change.Base,
	}
	in.review.Views = []pack.ViewSpec{{
		Info: info, Patch: patch, Omitted: git.Omitted(change.Skipped), Contents: patch, Attributes: patch.Attributes,
		Mode: patch.Mode, Repository: patch,
	}}
	return nil
}

// startHistory has git read the history beside the patch, and returns what waits for it.
func (in *Input) startHistory(ctx context.Context, change *git.Change) func() pack.History {
	if change.Base == "" {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	history := sync.OnceValue(func() pack.History {
		return pack.History{Ancestors: change.Ancestors(ctx), Head: change.Commit, OwnBase: change.OwnBase}
	})
	go history()
	in.onClose(func() {
		cancel()
		history()
	})
	return history
}

func compare(ctx context.Context, repo *git.Repo, request Request) (*git.Change, error) {
	uncommitted := repo.WorkingTreeSince
	if request.Staged {
		uncommitted = repo.StagedSince
	} else if request.Name != "" {
		return repo.Revisions(ctx, request.Name)
	}
	change, err := uncommitted(ctx, request.Base)
	if err != nil {
		return nil, err
	}
	if name := repo.UserName(ctx); name != "" && !slices.Contains(change.Authors, name) {
		change.Authors = append([]string{name}, change.Authors...)
	}
	return change, nil
}

// explainGit covers both readings of a name, since the user may have meant either a file or a revision.
func explainGit(name string, err error) error {
	noRepository := errors.Is(err, git.ErrNotRepository) || errors.Is(err, git.ErrNoGit)
	unknown := errors.Is(err, git.ErrUnknownRevision)
	_, otherSystem := errors.AsType[*git.OtherSystemError](err)
	switch {
	case name == "" && otherSystem:
		return err
	case name == "" && noRepository && os.Getenv("GIT_DIR") != "":
		const advice = "Quire goes by the folder and not by GIT_DIR, so pipe the patch in: git diff | quire -"
		return fmt.Errorf("%w; %s", err, advice)
	case name == "" && noRepository:
		return fmt.Errorf("%w; name a patch or an archive, or try quire --demo", err)
	case name == "":
		return err
	case noRepository, unknown && errors.Is(err, git.ErrShallow):
		return fmt.Errorf("%s: %w, and %w", name, ErrNotFound, err)
	case unknown && (!strings.Contains(name, "..") || strings.Contains(name, "../")):
		return fmt.Errorf("%s: %w or revision", name, ErrNotFound)
	case unknown:
		return fmt.Errorf("%s: %w, and %w", name, ErrNotFound, err)
	}
	return err
}
