package pages

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/web"
	"github.com/quire-review/quire/views"
)

func (p *commentsPage) submitComment() error {
	form, err := p.readComposer()
	if err == nil {
		err = p.add(form)
	}
	if err == nil {
		return nil
	}
	if replyTo := form.fields.Get("reply_to"); replyTo != "" {
		p.at = p.at.only(replyTo)
		return p.refuse(err, form, func() *views.Composer {
			if p.All == "" {
				return nil
			}
			return p.Threads[0].Reply
		})
	}
	p.at, p.Subject = p.at.list(""), subjectOf(form.fields)
	return p.refuse(err, form, func() *views.Composer { return p.New })
}

func (p *commentsPage) add(form *composition) (err error) {
	comment := model.NewComment{
		ReplyTo: form.fields.Get("reply_to"), Body: form.fields.Get("body"), Attachments: form.files,
	}
	if comment.ReplyTo == "" {
		if comment.Location, err = p.locationOf(form.fields); err != nil {
			return err
		}
	}
	added, _, err := p.Hub.AddComment(p.c.Ctx, p.c.Caller, p.review, comment, form.key())
	switch {
	case errors.Is(err, model.ErrIdempotencyConflict): // sent twice, with its files under other ids
		return p.leadTo(p.at.with(), nil)
	case comment.ReplyTo == "":
		p.at = p.at.only(added.Thread)
	}
	if err != nil {
		return err
	}
	return p.leadTo(p.at.with()+"#comment-"+added.ID, nil)
}

// locationOf reads the fields of a new thread. The position of the linked file holds only while its path does.
func (p *commentsPage) locationOf(fields url.Values) (at model.Location, err error) {
	at = model.Location{View: p.at.from.view, Path: fields.Get("path")}
	if at.Line, err = web.Number(fields, "line", web.MaxOffset); err != nil {
		return at, err
	}
	if at.EndLine, err = web.Number(fields, "end_line", web.MaxOffset); err != nil {
		return at, err
	}
	if at.Line > 0 {
		at.Side = fields.Get("side")
	}
	if fields.Get("file") != "" && fields.Get("linked_path") == at.Path {
		at.File = new(int)
		*at.File, err = web.Index(fields, "file")
	}
	return at, err
}

func (p *commentsPage) submitEdit() error {
	id := p.c.Param("comment")
	form, err := p.readComposer()
	if err == nil {
		change := model.CommentChange{Body: new(form.fields.Get("body")), Attachments: &form.files}
		_, err = p.Hub.EditComment(p.c.Ctx, p.c.Caller, id, change)
	}
	if err == nil {
		return p.leadTo(p.at.with()+"#comment-"+url.PathEscape(id), nil)
	}
	p.at, p.editing = p.at.only(id), id
	return p.refuse(err, form, func() *views.Composer {
		for _, thread := range p.Threads {
			for _, comment := range thread.Comments {
				if comment.Editor != nil {
					return comment.Editor
				}
			}
		}
		return nil
	})
}

func (p *commentsPage) submitRemoval() error {
	ctx, caller := p.c.Ctx, p.c.Caller
	err := p.Hub.DeleteComment(ctx, caller, p.c.Param("comment"))
	if model.HasCode(err, model.CodeNotFound) { // a double click sends the form twice
		err = nil
	}
	if p.at.thread != "" {
		if _, gone := p.Hub.Thread(ctx, caller, p.review, p.at.from.view, p.at.thread); gone != nil {
			p.at = p.at.list("")
		}
	}
	return p.leadTo(p.at.with(), err)
}

func submitResolved(resolved bool) func(*commentsPage) error {
	return func(p *commentsPage) error {
		id := p.c.Param("comment")
		return p.leadTo(p.at.with()+"#thread-"+url.PathEscape(id), p.Hub.Resolve(p.c.Ctx, p.c.Caller, id, resolved))
	}
}

func (p *commentsPage) submitSend() error {
	sending := model.Sending{When: p.c.FormValue("when")}
	if drafts, err := strconv.Atoi(p.c.FormValue("drafts")); err == nil {
		sending.Drafts = &drafts
	}
	sent, err := p.Hub.SendFeedback(p.c.Ctx, p.c.Caller, p.review, sending)
	if model.HasCode(err, model.CodeDraftsChanged) && p.hasNoDrafts() { // a double click sends the form twice
		return p.leadTo(p.at.with("sent", sentAlready), nil)
	}
	return p.leadTo(p.afterSending(sent), err)
}

func (p *commentsPage) hasNoDrafts() bool {
	outbox, err := p.Hub.Outbox(p.c.Ctx, p.c.Caller, p.review)
	return err == nil && outbox.Drafts == 0
}

func (p *commentsPage) submitForward() error {
	id := p.c.Param("comment")
	sending := model.Sending{When: p.c.FormValue("when"), Version: p.versionRead()}
	sent, err := p.Hub.Forward(p.c.Ctx, p.c.Caller, id, sending)
	sent.Count = 1 // also if the first click of two has done it
	return p.leadTo(p.afterSending(sent)+"#comment-"+url.PathEscape(id), err)
}

func (p *commentsPage) submitDecline() error {
	id := p.c.Param("comment")
	err := p.Hub.Decline(p.c.Ctx, p.c.Caller, id, p.versionRead())
	return p.leadTo(p.at.with()+"#comment-"+url.PathEscape(id), err)
}

// versionRead returns the version of a comment that its form was drawn for. Without one, any version will do.
func (p *commentsPage) versionRead() int64 {
	version, _ := strconv.ParseInt(p.c.FormValue("version"), 10, 64)
	return version
}

func (p *commentsPage) afterSending(sent model.Sent) string {
	return p.at.with("sent", strconv.Itoa(sent.Count), "state", string(sent.State))
}

// leadTo ends a form, or shows the page with why its step failed.
func (p *commentsPage) leadTo(target string, err error) error {
	if err != nil {
		return p.refuse(err, &composition{}, func() *views.Composer { return nil })
	}
	return p.c.Redirect(http.StatusSeeOther, target)
}

// refuse shows the page with a cause and what was typed: in the form that find returns, or above the page without one.
func (p *commentsPage) refuse(err error, form *composition, find func() *views.Composer) error {
	status, refusal := web.Explain(p.Hub.Log, err)
	typed := form.fields.Get("body")
	web.AdviseRetry(p.c, status, refusal)
	var composer *views.Composer
	if err := p.fill(); err == nil {
		composer = find()
	} else if typed == "" {
		return err
	}
	if composer == nil {
		p.Refusal, p.Typed = sentence(refusal.Message), typed
	} else {
		composer.Refusal, composer.Open = sentence(refusal.Message), true
		composer.Body, composer.Attached = typed, p.uploaded(form)
	}
	return render(p.c, status, views.CommentsPage(&p.Comments, p.Assets))
}

// uploaded returns the files of a refused form that are stored, so that they need not be picked again.
func (p *commentsPage) uploaded(form *composition) (all []views.Attachment) {
	for _, id := range form.files {
		if file, err := p.Hub.Attachment(p.c.Ctx, p.c.Caller, id); err == nil {
			all = append(all, views.Attachment{ID: id, Name: file.Name})
		}
	}
	return all
}
