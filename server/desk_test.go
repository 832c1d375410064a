package server_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// A desk is one caller's way to the comments of a review.
type desk struct {
	*servertest.Site
	client *client.Client
	review string
}

var (
	secondLine = model.Location{Path: "a.txt", Side: model.SideAfter, Line: 2}
	forAda     = model.FeedbackQuery{Room: homeRoom, Agent: "ada"}
)

// newDesk returns the owner at a turn of the agent ada.
func newDesk(t *testing.T) desk {
	s := servertest.Start(t, servertest.Options{})
	return deskAt(s, turn(s, homeRoom, "ada", ""))
}

func deskAt(s *servertest.Site, review string) desk {
	c, err := client.New(s.Origin, s.Key, nil)
	s.Must(err)
	return desk{s, c, review}
}

func (d desk) at(review string) desk { return deskAt(d.Site, review) }

func (d desk) as(role model.Role, agent string) desk {
	return deskAt(
		d.As(
			d.Token(
				model.TokenRequest{Room: homeRoom, Role: role, Agent: agent, Name: "the " + string(role) + " token"},
			),
		),
		d.review,
	)
}

func (d desk) add(c model.NewComment) string {
	d.T.Helper()
	added, err := d.client.AddComment(d.T.Context(), d.review, c, "")
	d.Must(err)
	return added.ID
}

func (d desk) write(body string, files ...string) string {
	d.T.Helper()
	return d.add(model.NewComment{Location: secondLine, Body: body, Attachments: files})
}

func (d desk) reply(to, body string) string {
	d.T.Helper()
	return d.add(model.NewComment{ReplyTo: to, Body: body})
}

func (d desk) edit(id, body string) {
	d.T.Helper()
	_, err := d.client.EditComment(d.T.Context(), id, model.CommentChange{Body: &body})
	d.Must(err)
}

func (d desk) send(when string) model.Sent {
	d.T.Helper()
	sent, err := d.client.SendFeedback(d.T.Context(), d.review, when)
	d.Must(err)
	return sent
}

func (d desk) upload(name, mimeType, content string) model.Attachment {
	d.T.Helper()
	file, err := d.client.Attach(
		d.T.Context(),
		d.review,
		name,
		mimeType,
		io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))),
	)
	d.Must(err)
	return file
}

func (d desk) answer(c model.AgentComment) model.CreatedComment {
	d.T.Helper()
	c.Room, c.Agent = homeRoom, "ada"
	added, err := d.client.AgentComment(d.T.Context(), c)
	d.Must(err)
	return added
}

func (d desk) threads() []model.Thread {
	d.T.Helper()
	page, err := d.client.Threads(d.T.Context(), d.review, client.ThreadFilter{})
	d.Must(err)
	if page.Total != len(page.Threads) {
		d.T.Errorf("the total is %d for %d threads", page.Total, len(page.Threads))
	}
	return page.Threads
}

// lists requires the threads, with " | " between them and each comment as body:state.
func (d desk) lists(want string) {
	d.T.Helper()
	var threads []string
	for _, thread := range d.threads() {
		var words []string
		for _, c := range thread.Comments {
			words = append(words, fmt.Sprint(c.Body, ":", c.State))
			if c.Deleted {
				words[len(words)-1] = c.Body + "(deleted)"
			}
		}
		if thread.Resolved {
			words = append(words, "(resolved)")
		}
		threads = append(threads, strings.Join(words, " "))
	}
	if got := strings.Join(threads, " | "); got != want {
		d.T.Errorf("listed %q, want %q", got, want)
	}
}

// gets requires the comments that wait, each after its earlier ones as "earlier>body".
func (d desk) gets(q model.FeedbackQuery, want string) []model.Remark {
	d.T.Helper()
	feedback, err := d.client.Feedback(d.T.Context(), q)
	d.Must(err)
	var bodies []string
	for _, remark := range feedback.Comments {
		text := ""
		for _, earlier := range remark.Earlier {
			text += earlier.Body + ">"
		}
		bodies = append(bodies, text+remark.Body)
	}
	if got := strings.Join(bodies, " "); got != want {
		d.T.Fatalf("the agent got %q, want %q", got, want)
	}
	return feedback.Comments
}

func (d desk) confirm(remarks []model.Remark) {
	d.T.Helper()
	confirmation := model.Confirmation{Review: d.review}
	for _, remark := range remarks {
		confirmation.Receipts = append(confirmation.Receipts, remark.Receipt)
	}
	d.Must(d.client.ConfirmFeedback(d.T.Context(), confirmation))
}

func (d desk) url(rest string) string { return "/api/v1/reviews/" + d.review + rest }
