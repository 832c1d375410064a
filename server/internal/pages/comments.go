package pages

import (
	"cmp"
	"crypto/rand"
	"math"
	"net/http"
	"net/url"
	"strconv"

	"github.com/quire-review/quire/internal/comments/markdown"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/opened"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

const (
	threadsPerPage = 50
	// listedThreadBytes is how much of a thread a list shows. Its own page has all of it.
	listedThreadBytes = 32 << 10
	// sentAlready stands in a redirect for the number of comments, if none were left to send.
	sentAlready = "already"
)

// commentsPage builds the page of a review's comments for one request.
type commentsPage struct {
	*Site
	views.Comments
	c      *web.Context
	review model.StoredReview
	at     commentsAddress
	// editing and deleting name the comment that shows that form.
	editing, deleting string
}

// onCommentsPage serves the page, or one of its forms.
func (s *Site) onCommentsPage(handle func(*commentsPage) error) web.Handler {
	return opened.WithReview(s.Hub, func(c *web.Context, review model.StoredReview) error {
		query := c.QueryParams()
		at := commentsAddressOf(review.ID, returnAddress(query), cmp.Or(query.Get("view"), review.Views[0].Name))
		at.after, at.thread = model.FitName(query.Get("after")), model.FitName(query.Get("thread"))
		page := &commentsPage{Site: s, c: c, review: review, at: at}
		page.editing, page.deleting = query.Get("edit"), query.Get("delete")
		return handle(page)
	})
}

func (p *commentsPage) show() error {
	query := p.c.QueryParams()
	p.Subject = subjectOf(query)
	if err := p.fill(); err != nil {
		return err
	}
	p.Notice = cmp.Or(p.outcomeOf(query), p.Notice)
	p.JustSent = query.Has("sent") && p.Drafts == 0
	if p.New != nil {
		p.New.Open = p.Total == 0 || p.Subject.Path != ""
	}
	return render(p.c, http.StatusOK, views.CommentsPage(&p.Comments, p.Assets))
}

func subjectOf(fields url.Values) views.Subject {
	return views.Subject{
		Path: fields.Get("path"), Side: fields.Get("side"), Line: fields.Get("line"), EndLine: fields.Get("end_line"),
		File: fields.Get("file"), LinkedPath: cmp.Or(fields.Get("linked_path"), fields.Get("path")),
	}
}

// outcomeOf words what a send did, from the fields of its redirect.
func (p *commentsPage) outcomeOf(query url.Values) string {
	count, err := strconv.ParseUint(query.Get("sent"), 10, 31)
	switch {
	case query.Get("sent") == sentAlready:
		return "No drafts are left: they have been sent, or deleted, already."
	case err != nil:
		return ""
	case p.Recipient == string(model.RecipientEnded):
		return "The command has your answer, and has ended. You can close this page."
	case p.Recipient == string(model.RecipientNobody) && count > 0:
		return "No agent is connected to this review. Collect what you sent with: quire feedback --review " + p.review.ID
	}
	return views.SendingWords(int(count), query.Get("state"))
}

func (p *commentsPage) fill() error {
	p.Title = cmp.Or(markdown.Headline(p.review.Summary), p.review.Title)
	p.Back, p.View = p.at.from.String(), p.at.from.view
	if len(p.review.Views) > 1 {
		for _, view := range p.review.Views {
			at := p.at
			at.from.view = view.Name
			p.Tabs = append(p.Tabs, views.Tab{View: view.Name, Link: at.with()})
		}
	}
	if err := p.offerWriting(); err != nil {
		return err
	}
	threads, bytes, err := p.threads()
	for i := range threads {
		thread := p.at.threadOf(&threads[i], bytes)
		if p.Send != "" {
			p.addForms(&thread, &threads[i])
		}
		p.Threads = append(p.Threads, thread)
	}
	return err
}

func (p *commentsPage) offerWriting() error {
	ctx, caller := p.c.Ctx, p.c.Caller
	if !caller.Role.Includes(model.RoleComment) {
		p.ReadOnly = "Your link lets you read comments, but not write them."
		return nil
	}
	role, err := p.Hub.RoleIn(ctx, caller, p.review)
	if err != nil {
		return err
	}
	if role == model.RoleRead {
		p.ReadOnly = "This room is archived, so its comments cannot change."
		return nil
	}
	p.Send, p.Guest = p.at.action("/send"), !caller.IsOwner()
	p.Prompt = "/api/v1" + model.ReviewPath(p.review.ID) + "/prompt?view=" + url.QueryEscape(p.View)
	if p.review.Status == model.StatusReady {
		p.New = &views.Composer{Action: p.at.with(), Key: rand.Text()}
	}
	outbox, err := p.Hub.Outbox(ctx, caller, p.review)
	p.Drafts, p.LaterDrafts, p.Recipient = outbox.Drafts, outbox.Later, string(outbox.Recipient)
	return err
}

// threads returns those that the address names, and how many bytes of each to show.
func (p *commentsPage) threads() ([]model.Thread, int, error) {
	ctx, caller := p.c.Ctx, p.c.Caller
	if p.at.thread != "" {
		thread, err := p.Hub.Thread(ctx, caller, p.review, p.View, p.at.thread)
		if err == nil {
			p.All, p.Total = p.at.list("").with(), 1
			return []model.Thread{thread}, math.MaxInt, nil
		} else if !model.HasCode(err, model.CodeNotFound) {
			return nil, 0, err
		}
		p.Notice = cmp.Or(p.Notice, "That thread is gone, or is not part of this review.")
	}
	filter := hub.ThreadFilter{View: p.View, Cursor: p.at.after, Limit: threadsPerPage}
	page, err := p.Hub.Threads(ctx, caller, p.review, filter)
	p.Total = page.Total
	if p.at.after != "" {
		p.First = p.at.list("").with()
	}
	if page.NextCursor != nil {
		p.Next = p.at.list(*page.NextCursor).with()
	}
	return page.Threads, listedThreadBytes, err
}

func (p *commentsPage) addForms(thread *views.Thread, t *model.Thread) {
	thread.Reply = &views.Composer{Action: p.at.with(), Key: rand.Text()}
	thread.Toggle = p.at.action("/" + t.ID + "/resolve")
	if t.Resolved {
		thread.Toggle = p.at.action("/" + t.ID + "/reopen")
	}
	for i := range thread.Comments {
		comment, source := &thread.Comments[i], &t.Comments[i]
		if source.Deleted {
			continue
		}
		here := "#comment-" + source.ID
		comment.Cancel = p.at.with() + here
		if !p.Guest && source.State.Unforwarded() {
			comment.Forward, comment.Version = p.at.action("/"+source.ID+"/forward"), source.Version
			comment.Decline = p.at.action("/" + source.ID + "/decline")
		}
		switch {
		case source.Mine && source.ID == p.editing:
			comment.Editor = &views.Composer{Body: source.Body, Attached: comment.Attachments, Open: true}
			comment.Editor.Action = p.at.action("/" + source.ID + "/edit")
		case source.Mine:
			comment.EditLink = p.at.with("edit", source.ID) + here
		}
		switch {
		case p.Guest && !source.Mine:
		case source.ID == p.deleting:
			comment.Delete = p.at.action("/" + source.ID + "/delete")
		default:
			comment.DeleteLink = p.at.with("delete", source.ID) + here
		}
	}
}
