package pages

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/server/internal/prerender"
	"github.com/quire-review/quire/views"
)

// commentsAddress names a review's page of comments. It carries the address of the page that shows the review, so that
// its links lead back into the same tab.
type commentsAddress struct {
	review string
	from   address // always with a view
	// after is the cursor of a list, and thread the one that is shown instead.
	after, thread string
}

func commentsAddressOf(review string, from address, view string) commentsAddress {
	if from.room == "" {
		from = address{review: review}
	}
	from.view, from.cursor = view, ""
	return commentsAddress{review: review, from: from}
}

// action returns the URL of a step below the page, with more fields as names and values in turn.
func (a commentsAddress) action(step string, extra ...string) string {
	from := a.from
	from.review = ""
	extra = append(extra, "after", a.after, "thread", a.thread)
	return from.action(model.ReviewPath(a.review)+"/comments"+step, extra...)
}

func (a commentsAddress) with(extra ...string) string { return a.action("", extra...) }

func (a commentsAddress) list(after string) commentsAddress {
	a.after, a.thread = after, ""
	return a
}

func (a commentsAddress) only(thread string) commentsAddress {
	a.after, a.thread = "", thread
	return a
}

// threadOf draws a thread without forms. It keeps the first comment, and as much else as fits in about bytes of HTML.
func (a commentsAddress) threadOf(t *model.Thread, bytes int) views.Thread {
	thread := views.Thread{ID: t.ID, Page: a.only(t.ID).with(), Outdated: t.Outdated, Resolved: t.Resolved}
	at := t.Where()
	if t.Place != nil && at.File != nil {
		thread.Link = prerender.Permalink(a.from.String(), at.Path, *at.File, t.Place.Offset)
	}
	if t.Outdated { // these are the quoted lines
		at.Side, at.Line, at.EndLine = t.Origin.Side, t.Origin.Line, t.Origin.EndLine
	}
	thread.Path, thread.Lines = at.Path, linesOf(at)
	if t.Commit != "" && at.Line > 0 && (t.Place == nil || t.Outdated) {
		thread.Lines += " of commit " + model.ShortCommit(t.Commit)
	}
	thread.Elsewhere = at.Path != "" && t.Place == nil && !t.Outdated
	quoteBytes := bytes / 8
	for i, line := range t.Quote {
		quoteBytes -= frameBytes + len(line.Text)
		if quoteBytes < 0 {
			thread.OmittedLines = len(t.Quote) - i
			break
		}
		text := strings.TrimSuffix(line.Text, "\r")
		thread.Quote = append(thread.Quote, views.QuotedLine{Kind: line.Kind, Text: text})
	}
	for i := range t.Comments {
		comment := commentOf(&t.Comments[i])
		bytes -= weightOf(&comment)
		if bytes < 0 && i > 0 {
			thread.OmittedReplies = len(t.Comments) - i
			break
		}
		thread.Comments = append(thread.Comments, comment)
	}
	return thread
}

// frameBytes is about the markup around the text of a comment, an attachment or a quoted line.
const frameBytes = 300

func weightOf(c *views.Comment) int { return len(c.HTML) + frameBytes*(1+len(c.Attachments)) }

func linesOf(at model.Location) string {
	if at.Line == 0 {
		return ""
	}
	words := "Line"
	if at.Side == model.SideBefore {
		words = "Old line"
	}
	if at.EndLine > at.Line {
		return fmt.Sprintf("%ss %d–%d", words, at.Line, at.EndLine)
	}
	return fmt.Sprintf("%s %d", words, at.Line)
}

func commentOf(c *model.Comment) views.Comment {
	comment := views.Comment{
		ID: c.ID, Author: cmp.Or(c.Author.Name, "Guest"), Kind: c.Author.Kind, State: string(c.State), HTML: c.HTML,
		At: c.CreatedAt, Edited: c.EditedAt != nil, Deleted: c.Deleted,
	}
	for _, file := range c.Attachments {
		comment.Attachments = append(comment.Attachments, views.Attachment{
			ID: file.ID, Name: file.Name, Size: humanize.IBytes(uint64(file.Size)), URL: file.URL, Image: file.Image,
		})
	}
	return comment
}
