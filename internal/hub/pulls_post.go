package hub

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/quire-review/quire/internal/comments/posting"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// postingLease is how long the right to post outlasts a process that has died, or a request that got no answer. The
// forge may still be working on either. GitHub gives a request ten seconds.
const postingLease = 15 * time.Second

// A submission is one attempt to post a review. Nothing is posted twice because only one attempt runs at a time, and
// each first reads what the forge has, in which it knows earlier texts by their marks.
type submission struct {
	*Hub
	pull *Pull
	store.VerdictAddition
	// mark is that of the verdict and summary.
	mark string
	user string
	// repeats says that the user's last review on the forge has that mark.
	repeats bool
	// inDoubt says that the forge may yet carry out a request that has failed.
	inDoubt      bool
	linesRefused bool
}

// submitToForge posts a verdict and the owner's drafts to a pull request, and then stores the verdict.
func (h *Hub) submitToForge(
	ctx context.Context, pull *Pull, a store.VerdictAddition,
) (none model.Submitted, err error) {
	if err := pull.checkReachable(); err != nil {
		return none, err
	}
	a.State = model.CommentPosted
	if awaited := h.awaited.Load(); awaited != nil && awaited.series == pull.Revision.Series {
		a.State = model.CommentSent // the command prints them too
	}
	s := &submission{Hub: h, pull: pull, VerdictAddition: a}
	s.mark = model.MarkOf(pull.URL, pull.Head, string(a.Verdict), a.Body)
	release, err := s.awaitTurn(ctx)
	if err != nil {
		return none, err
	}
	defer release()
	// A second click abandons the first request, which must not leave its review half posted.
	return s.run(context.WithoutCancel(ctx))
}

// awaitTurn waits for the sole right to post, and renews it until release.
func (s *submission) awaitTurn(ctx context.Context) (release func(), err error) {
	series := s.pull.Revision.Series
	for {
		began, err := s.store.BeginPosting(ctx, series, postingLease)
		if began && err == nil {
			break
		}
		if err := errors.Join(err, sleep(ctx, 200*time.Millisecond)); err != nil {
			return nil, err
		}
	}
	ctx = context.WithoutCancel(ctx)
	renewing, stop := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for sleep(renewing, postingLease/5) == nil {
			s.report("renew the right to post", s.store.RenewPosting(ctx, series, postingLease))
		}
	}()
	return func() {
		stop()
		<-stopped
		var left time.Duration
		if s.inDoubt {
			left = postingLease
		}
		s.report("give up the right to post", s.store.RenewPosting(ctx, series, left))
	}, nil
}

func (s *submission) run(ctx context.Context) (result model.Submitted, err error) {
	result = model.Submitted{Verdict: s.Verdict, Sent: model.Sent{State: s.State}}
	result.Posted = &model.Posted{URL: s.pull.URL, Placements: []model.Placement{}}
	earlier, err := s.store.Repeated(ctx, s.Comment)
	if earlier != nil {
		result.Comment = earlier.ID
	}
	if earlier != nil || err != nil {
		return result, err
	}
	plan, err := s.prepare(ctx)
	if err != nil {
		return result, err
	}
	if s.repeats && len(plan) == 0 {
		result.Comment, err = s.store.VerdictOf(ctx, s.pull.Revision.ID, s.mark)
		if result.Comment != "" || err != nil {
			return result, err
		}
	}
	if err := s.postAll(ctx, plan); err != nil {
		return result, err
	}
	_, err = s.readThreads(ctx, s.pull)
	s.report("read the threads after posting", err)
	s.report("keep a pull request", s.store.KeepPull(ctx, s.pull.Revision.ID, s.pull.PullStatus))
	drafts := plan.DraftIDs()
	result.Count = len(drafts)
	result.Posted.Placements, result.Posted.LinesRefused = plan.Placements(), s.linesRefused
	result.Comment, err = s.store.SubmitPosted(ctx, s.VerdictAddition, s.mark, drafts)
	return result, err
}

// prepare learns what the forge has, refuses what it would, and plans the drafts that are left.
func (s *submission) prepare(ctx context.Context) (plan posting.Plan, err error) {
	if err := s.checkPosting(ctx, s.pull); err != nil {
		return nil, err
	}
	if s.user, err = s.pull.open.User(ctx); err != nil {
		return nil, err
	}
	if _, err := s.reconcile(ctx); err != nil {
		return nil, err
	}
	if plan, err = s.PlanPosting(ctx, s.pull); err != nil {
		return nil, err
	}
	drafts := len(plan.DraftIDs())
	if s.repeats && drafts == 0 {
		return plan, nil
	}
	// Fewer drafts are left after a review that was posted in part.
	if isRest := s.repeats && s.Drafts != nil && drafts < *s.Drafts; !isRest {
		if err := (model.Sending{Drafts: s.Drafts}).CheckDrafts(drafts); err != nil {
			return nil, err
		}
	}
	if err := s.pull.readFacts(ctx); err != nil {
		return nil, err
	}
	if err := s.check(drafts); err != nil {
		s.report("keep a pull request", s.store.KeepPull(ctx, s.pull.Revision.ID, s.pull.PullStatus))
		return nil, err
	}
	return plan, s.pull.open.ClearPending(ctx, s.user)
}

func (s *submission) check(drafts int) error {
	pull, judges := s.pull, s.Verdict != model.VerdictCommented
	switch {
	case pull.Moved:
		return model.Errorf(
			model.CodeHeadMoved,
			"the pull request has changed since you opened it, so nothing was posted; "+
				"your drafts will follow to the new revision when you run: quire pr %s",
			pull.URL,
		)
	case judges && s.user == pull.Author:
		return model.Errorf(model.CodeForgeRefused,
			"%s lets nobody approve, or request changes on, their own pull request; choose Comment", pull.Forge)
	case judges && (pull.State == model.PullMerged || pull.State == model.PullClosed):
		return model.Errorf(model.CodeForgeRefused, "the pull request is %s, so it takes no verdict; choose Comment",
			pull.State)
	case s.Verdict != model.VerdictApproved && s.Body == "" && drafts == 0:
		return model.BadRequest("a review that does not approve needs a summary or a comment")
	}
	return nil
}

// reconcile reads the forge's threads, which ends the drafts that are posted already. It returns every mark there.
func (s *submission) reconcile(ctx context.Context) (marks []string, err error) {
	discussion, err := s.readThreads(ctx, s.pull)
	for _, review := range discussion.Reviews {
		// A reply makes a review too, which says nothing.
		if review.Author == s.user && (len(review.Marks) > 0 || review.Verdict != model.VerdictCommented) {
			s.repeats = slices.Contains(review.Marks, s.mark) && review.Verdict == s.Verdict
		}
	}
	if s.repeats {
		marks = append(marks, s.mark)
	}
	for _, thread := range discussion.Threads {
		for _, comment := range thread.Comments {
			marks = append(marks, slices.DeleteFunc(comment.Marks, func(mark string) bool { return mark == s.mark })...)
		}
	}
	return marks, err
}

// postAll posts the review before the replies, since the forge is likelier to refuse that.
func (s *submission) postAll(ctx context.Context, plan posting.Plan) error {
	err := s.postReview(ctx, plan)
	if s.linesRefused = model.HasCode(err, model.CodeLinesRefused); s.linesRefused {
		plan.MoveLinesToBody(err.Error())
		err = s.postReview(ctx, plan)
	}
	if err != nil {
		return withOutcome(err, "Your drafts are kept")
	}
	for _, reply := range plan.Replies() {
		if err := s.settle(ctx, s.pull.open.Reply(ctx, reply), reply.Marks); err != nil {
			return withOutcome(err, "The review is posted, but some replies are still drafts")
		}
	}
	return nil
}

func (s *submission) postReview(ctx context.Context, plan posting.Plan) error {
	summary := s.Body
	if s.repeats {
		summary = ""
	}
	review := plan.Review(summary)
	isEmpty := review.Body == "" && len(review.Comments) == 0
	if isEmpty && (s.repeats || s.Verdict == model.VerdictCommented) {
		return nil
	}
	review.Commit, review.Verdict, review.Marks = s.pull.Head, s.Verdict, append(review.Marks, s.mark)
	marks := slices.Clone(review.Marks)
	for _, comment := range review.Comments {
		marks = append(marks, comment.Marks...)
	}
	if err := s.store.ExpectReview(ctx, s.pull.Revision.ID, s.mark, s.user); err != nil {
		return err
	}
	return s.settle(ctx, s.pull.open.Post(ctx, review), marks)
}

// settle takes the outcome of posting the texts with some marks. If the answer was lost, it looks whether they came.
func (s *submission) settle(ctx context.Context, outcome error, marks []string) error {
	if outcome == nil {
		return s.store.MarkPosted(ctx, s.pull.Revision.Scope(), marks)
	}
	if !model.HasCode(outcome, model.CodeForgeFailed) {
		return outcome
	}
	found, err := s.reconcile(ctx)
	isMissing := func(mark string) bool { return !slices.Contains(found, mark) }
	s.inDoubt = err != nil || slices.ContainsFunc(marks, isMissing)
	if s.inDoubt {
		return outcome
	}
	return nil
}

func withOutcome(err error, outcome string) error {
	if refusal, ok := errors.AsType[*model.Error](err); ok && !errors.Is(err, model.ErrUnavailable) {
		return model.Errorf(refusal.Code, "%s. %s, and submitting again posts nothing twice", refusal.Message, outcome)
	}
	return err
}
