package pages

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"strconv"

	"github.com/quire-review/quire/internal/comments/markdown"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

// submitting ends the path of the page on which a review is finished.
const submitting = "/submit"

// submitPage builds that page for one request.
type submitPage struct {
	*Site
	views.Submit
	c    *web.Context
	turn model.StoredReview
}

// onSubmitPage serves the page, or its form.
func (s *Site) onSubmitPage(handle func(*submitPage) error) web.Handler {
	return opened.WithReview(s.Hub, func(c *web.Context, review model.StoredReview) error {
		turn, err := s.Hub.Turn(c.Ctx, review)
		if err != nil {
			return err
		}
		at := returnAddress(c.QueryParams())
		if at.review == "" && at.room == "" {
			at = turnAddress(&turn.Review)
		}
		page := &submitPage{Site: s, c: c, turn: turn}
		page.Title = cmp.Or(markdown.Headline(turn.Summary), turn.Title)
		page.Back, page.Action = at.String(), at.action(model.ReviewPath(turn.ID)+submitting)
		return handle(page)
	})
}

func (p *submitPage) show() error {
	p.Done = model.Verdict(p.c.QueryParam("done")).Words()
	p.LinesRefused = p.c.QueryParam("lines") == "refused"
	if err := p.fill(); err != nil {
		return err
	}
	return render(p.c, http.StatusOK, views.SubmitPage(&p.Submit, p.Assets))
}

// fill says to whom a submission goes and, unless one was just made, what it would send.
func (p *submitPage) fill() error {
	ctx, caller := p.c.Ctx, p.c.Caller
	outbox, err := p.Hub.Outbox(ctx, caller, p.turn)
	if err != nil {
		return err
	}
	p.Key, p.Review = cmp.Or(p.Key, rand.Text()), p.turn.ID
	p.Recipient, p.DraftCount = string(outbox.Recipient), outbox.Drafts
	pull, err := p.Hub.PullOf(ctx, p.turn)
	if pull != nil {
		p.Title, p.Pull = pull.Title, pullOf(pull, p.turn)
	}
	if err != nil || p.Done != "" {
		return err
	}
	latest, err := p.Hub.Latest(ctx, p.turn.Scope())
	if err != nil {
		return err
	}
	if latest.Fingerprint != p.turn.Fingerprint {
		p.Latest = turnAddress(&latest.Review).String()
	}
	placements, err := p.planPosting(pull)
	if err != nil {
		return err
	}
	threads, err := p.Hub.AllThreads(ctx, caller, latest, "")
	for _, thread := range threads {
		p.addDrafts(thread, placements[thread.ID])
	}
	return err
}

// planPosting returns by thread where drafts would be posted, if there is a pull request.
func (p *submitPage) planPosting(pull *hub.Pull) (map[string]model.Placement, error) {
	if pull == nil {
		return nil, nil
	}
	plan, err := p.Hub.PlanPosting(p.c.Ctx, pull)
	if model.HasCode(err, model.CodeNoForge, model.CodeHeadMoved) {
		p.Refusal, p.Blocked = sentence(err.Error()), true
		return nil, nil
	}
	placements := map[string]model.Placement{}
	for _, placement := range plan.Placements() {
		placements[placement.Thread] = placement
	}
	return placements, err
}

func (p *submitPage) addDrafts(thread model.Thread, placement model.Placement) {
	at := thread.Where()
	for _, comment := range thread.Comments {
		if comment.State == model.CommentDraft {
			p.Drafts = append(p.Drafts, views.Draft{
				Path: at.Path, Line: at.Line, Reply: comment.ID != thread.ID, Excerpt: markdown.Excerpt(comment.Body),
				To: string(placement.To), Notes: placement.Notes,
			})
			placement.Notes = nil // they are about the whole thread
		}
	}
}

func (p *submitPage) submit() error {
	form, err := p.c.FormParams()
	if err != nil {
		return errUnreadableForm
	}
	submission := model.Submission{Verdict: model.Verdict(form.Get("verdict")), Body: form.Get("body")}
	if drafts, err := strconv.Atoi(form.Get("drafts")); err == nil {
		submission.Drafts = &drafts
	}
	// A browser's Back button brings the same form again, and its key must not refuse another verdict.
	key := model.Hash(form.Get("key") + form.Get("verdict") + form.Get("body"))
	submitted, err := p.Hub.Submit(p.c.Ctx, p.c.Caller, p.turn, submission, key)
	if err == nil {
		done := p.Action + "&done=" + string(submission.Verdict)
		if submitted.Posted != nil && submitted.Posted.LinesRefused {
			done += "&lines=refused"
		}
		return p.c.Redirect(http.StatusSeeOther, done)
	}
	status, refusal := web.Explain(p.Hub.Log, err)
	web.AdviseRetry(p.c, status, refusal)
	p.Refusal = sentence(refusal.Message)
	p.Key, p.Verdict, p.Body = form.Get("key"), form.Get("verdict"), form.Get("body")
	if err := p.fill(); err != nil { // the page still gives back what was typed
		p.Hub.Log.Warn("list the drafts of a refused submission", "error", err)
	}
	return render(p.c, status, views.SubmitPage(&p.Submit, p.Assets))
}
