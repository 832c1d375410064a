package hub

import (
	"context"
	"errors"
	"sync"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// Forge reads and posts to one pull request. The client in internal/forge is one, and says more of each method.
type Forge interface {
	PullRequest(ctx context.Context) (model.PullRequest, error)
	Checks(ctx context.Context, commit string) ([]model.Check, error)
	Discussion(ctx context.Context) (model.Discussion, error)

	Abilities() model.ForgeAbilities
	CheckToken() error
	User(ctx context.Context) (string, error)
	ClearPending(ctx context.Context, user string) error
	Post(ctx context.Context, review model.PostedReview) error
	Reply(ctx context.Context, reply model.PostedComment) error
}

// An openPull is the pull request that this process has a client for.
type openPull struct {
	Forge
	series string
	// reading keeps an earlier reading of the threads from being stored after a later one.
	reading sync.Mutex
	// firstRead is closed once the checks and threads have been asked for.
	firstRead     chan struct{}
	markFirstRead func()
}

// OpenPull makes a kept view a revision of a pull request, and lets this process reach that through a forge. The
// caller then calls ReadPull.
func (h *Hub) OpenPull(ctx context.Context, review model.StoredReview, pull model.PullRequest, forge Forge) error {
	open := &openPull{Forge: forge, series: review.Series, firstRead: make(chan struct{})}
	open.markFirstRead = sync.OnceFunc(func() { close(open.firstRead) })
	h.pull.Store(open)
	return h.store.KeepPull(ctx, review.ID, model.PullStatus{PullRequest: pull})
}

// A Pull is the pull request that a review belongs to.
type Pull struct {
	model.PullStatus
	// Revision is the review, or the revision that it is derived from.
	Revision model.StoredReview
	// open is nil unless this process can reach it.
	open *openPull
}

// IsReachable reports whether this process has a client for the pull request.
func (p *Pull) IsReachable() bool { return p.open != nil }

func (p *Pull) checkReachable() error {
	if p.open == nil {
		return model.Errorf(
			model.CodeNoForge,
			"this is a pull request, and only quire pr reaches its forge; your drafts are kept, so run: quire pr %s",
			p.URL,
		)
	}
	return nil
}

// PullOf returns nil for a review that belongs to no pull request.
func (h *Hub) PullOf(ctx context.Context, review model.StoredReview) (*Pull, error) {
	if review.Room != "" {
		return nil, nil
	}
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return nil, err
	}
	status, err := h.store.Pull(ctx, turn.ID)
	if status == nil {
		return nil, err
	}
	pull := &Pull{PullStatus: *status, Revision: turn}
	if open := h.pull.Load(); open != nil && open.series == turn.Series {
		pull.open = open
	}
	return pull, nil
}

// AwaitPull is PullOf, once this process has first asked the forge for the checks and threads.
func (h *Hub) AwaitPull(ctx context.Context, review model.StoredReview) (*Pull, error) {
	if open := h.pull.Load(); open != nil {
		select {
		case <-open.firstRead:
		case <-ctx.Done():
		}
	}
	return h.PullOf(ctx, review)
}

// ReadPull brings the description, checks and threads of a review's pull request up to date. What the forge refuses
// is among the problems that it returns and stores.
func (h *Hub) ReadPull(ctx context.Context, review model.StoredReview) (problems []string, err error) {
	pull, err := h.PullOf(ctx, review)
	if err != nil {
		return nil, err
	}
	if pull == nil {
		return nil, model.NotFound("pull request")
	}
	if err := pull.checkReachable(); err != nil {
		return nil, err
	}
	defer pull.open.markFirstRead()
	pull.Problems = nil
	if !pull.ReadAt.IsZero() { // the command has only just read it
		pull.note("The pull request", pull.readFacts(ctx))
	}
	checks, err := pull.open.Checks(ctx, pull.Head)
	pull.Checks = checks
	pull.note("The checks", err)
	_, err = h.readThreads(ctx, pull)
	pull.note("The threads", err)
	pull.ReadAt = h.store.Now()
	return pull.Problems, h.store.KeepPull(ctx, pull.Revision.ID, pull.PullStatus)
}

func (p *Pull) note(what string, err error) {
	if refusal, ok := errors.AsType[*model.Error](err); ok {
		err = refusal // only its own text is safe to show
	}
	if err != nil {
		p.Problems = append(p.Problems, what+" could not be read: "+err.Error()+".")
	}
}

// readFacts keeps the commits and the base branch of the revision.
func (p *Pull) readFacts(ctx context.Context) error {
	now, err := p.open.PullRequest(ctx)
	if err != nil {
		return err
	}
	p.Moved = now.Head != p.Head || now.BaseBranch != p.BaseBranch
	now.Base, now.Head, now.BaseBranch = p.Base, p.Head, p.BaseBranch
	p.PullRequest = now
	return nil
}

// readThreads takes the forge's threads into the series, and ends the drafts that it finds posted there.
func (h *Hub) readThreads(ctx context.Context, pull *Pull) (model.Discussion, error) {
	pull.open.reading.Lock()
	defer pull.open.reading.Unlock()
	discussion, err := pull.open.Discussion(ctx)
	if err != nil {
		return discussion, err
	}
	pull.Reviews = discussion.StandingReviews()
	latest, err := h.store.Latest(ctx, pull.Revision.Scope())
	if err != nil {
		return discussion, err
	}
	threads, err := h.anchorThreads(ctx, latest, discussion.Threads)
	if err != nil {
		return discussion, err
	}
	name := func(login string) string { return carry.Marked(login, pull.Forge) }
	return discussion, h.store.MergeForge(ctx, latest, threads, name)
}

// anchorThreads finds the lines of the threads that the series does not have yet.
func (h *Hub) anchorThreads(
	ctx context.Context, revision model.StoredReview, listed []model.ForgeThread,
) ([]store.ForgeThread, error) {
	links, err := h.store.ForgeLinks(ctx, revision.Scope())
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, link := range links {
		known[link.ForgeID] = true
	}
	source, closer, err := h.Source(ctx, revision)
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	reader := h.Driver.Open(source)
	threads := make([]store.ForgeThread, len(listed))
	for i, thread := range listed {
		threads[i].ForgeThread = thread
		if known[thread.Comments[0].ID] {
			continue
		}
		adopted, err := anchor.Adopt(ctx, reader, thread)
		if err != nil {
			return nil, err
		}
		adopted.Place.View = revision.Views[0].Name
		threads[i].Origin, threads[i].Anchor = adopted.Place.Location, adopted
	}
	return threads, nil
}

// refusePull keeps the drafts on a pull request from being sent anywhere but to its forge.
func (h *Hub) refusePull(ctx context.Context, turn model.StoredReview) error {
	pull, err := h.PullOf(ctx, turn)
	if pull == nil {
		return err
	}
	if err := pull.checkReachable(); err != nil {
		return err
	}
	return model.BadRequest("comments on a pull request are posted with a verdict, so submit the review")
}
