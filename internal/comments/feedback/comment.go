// Package feedback puts review comments into the forms that a model reads, and cuts them into pages that fit
// its output limits.
package feedback

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/quire-review/quire/internal/model"
)

// Entry is a remark, or one part of a long one. The parts of Body, Quote and Earlier join up to the whole.
type Entry struct {
	ID         string `json:"id"`
	Review     string `json:"review_id"`
	URL        string `json:"url"`
	Repository string `json:"repository,omitempty"`
	Path       string `json:"path,omitempty"`
	Side       string `json:"side,omitempty"`
	Line       int64  `json:"line,omitempty"`
	EndLine    int64  `json:"end_line,omitempty"`
	// Commit is set if the lines are those of that commit, since the latest code does not show them.
	Commit string `json:"commit,omitempty"`
	// Outdated says that the quoted lines no longer stand in the code, so that their numbers are those of Review.
	Outdated bool         `json:"outdated,omitempty"`
	Quote    string       `json:"quote,omitempty"`
	Author   model.Author `json:"author"`
	Body     string       `json:"body"`
	// Earlier is the thread before this comment.
	Earlier     string       `json:"earlier,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	// Verdict is set for the comment that ended a review. Outdated then says that the code has changed since.
	Verdict model.Verdict `json:"verdict,omitempty"`
	// Continued marks a part that is not the first, and Cut one that is not the last.
	Continued bool `json:"continued,omitempty"`
	Cut       bool `json:"cut,omitempty"`
}

// Attachment names a file that an agent can ask for.
type Attachment struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	MIMEType string `json:"mime_type"`
	Size     int64  `json:"size"`
}

func entryOf(r model.Remark) Entry {
	c := Entry{
		ID: r.ID, Review: r.Review, URL: r.URL, Repository: r.Repository, Author: r.Author, Body: r.Body,
		Path: r.Path, Side: r.Side, Line: r.Line, EndLine: r.EndLine, Outdated: r.Outdated, Verdict: r.Verdict,
		Commit: r.Commit,
	}
	var quote, earlier []string
	for _, line := range r.Quote {
		quote = append(quote, line.Text)
	}
	for _, before := range r.Earlier {
		earlier = append(earlier, fmt.Sprintf("%s wrote:\n%s", byline(before.Author), prefixed("> ", before.Body)))
	}
	c.Quote = strings.Join(quote, "\n")
	c.Earlier = strings.Join(earlier, "\n")
	for _, a := range r.Attachments {
		c.Attachments = append(c.Attachments, Attachment{ID: a.ID, Name: a.Name, MIMEType: a.MIMEType, Size: a.Size})
	}
	return c
}

// length counts the bytes that part divides.
func (c Entry) length() int { return len(c.Body) + len(c.Quote) + len(c.Earlier) }

// part keeps the characters that begin in [from, end) of the body, the quote and the earlier comments, in that order.
func (c Entry) part(from, end int) Entry {
	c.Continued, c.Cut = from > 0, end < c.length()
	if c.Continued {
		c.Attachments = nil
	}
	for _, text := range []*string{&c.Body, &c.Quote, &c.Earlier} {
		whole := *text
		*text = whole[nextCharacter(whole, from):nextCharacter(whole, end)]
		from, end = from-len(whole), end-len(whole)
	}
	return c
}

func nextCharacter(text string, at int) int {
	at = min(max(at, 0), len(text))
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return at
}
