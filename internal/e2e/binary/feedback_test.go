package binary_test

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/client"
	"github.com/quire-review/quire/internal/comments/feedback"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/testkit/mcptest"
	"github.com/quire-review/quire/internal/testkit/servertest"
)

// A reviewer comments on the second line of a.txt, as the owner.
type reviewer struct {
	*servertest.Site
	review string
}

// newReviewer serves the shell's data folder.
func newReviewer(s shell) reviewer {
	return reviewer{Site: servertest.Start(s.t, servertest.Options{Dir: datadir.Dir(s.data)})}
}

func (r reviewer) client() *client.Client {
	c, err := client.New(r.Origin, r.Key, nil)
	r.Must(err)
	return c
}

func (r reviewer) send(when string, bodies ...string) {
	r.T.Helper()
	for _, body := range bodies {
		_, err := r.client().AddComment(
			r.T.Context(),
			r.review,
			model.NewComment{Location: model.Location{Path: "a.txt", Side: "after", Line: 2}, Body: body},
			"",
		)
		r.Must(err)
	}
	_, err := r.client().SendFeedback(r.T.Context(), r.review, when)
	r.Must(err)
}

func (r reviewer) threads() []model.Thread {
	r.T.Helper()
	page, err := r.client().Threads(r.T.Context(), r.review, client.ThreadFilter{})
	r.Must(err)
	return page.Threads
}

// states lists those of the threads' first comments.
func (r reviewer) states() string {
	var states []string
	for _, thread := range r.threads() {
		states = append(states, string(thread.Comments[0].State))
	}
	return strings.Join(states, " ")
}

func pushedForReview(t *testing.T) (shell, reviewer) {
	s := newShell(t)
	r := newReviewer(s)
	s.Write("a.txt", "kept\nnew\n")
	r.review = s.push("--room", filepath.Base(s.Dir), "--agent", "claude").ID
	return s, r
}

func TestFeedbackPrintsEachCommentOnceAndTakesReplies(t *testing.T) {
	t.Parallel()
	s, r := pushedForReview(t)
	r.send(model.SendNow, "Clear \x1b[2J it.")
	r.send(model.SendQueue, "Later.")
	kept := decode[feedback.Page](t, s.quire("feedback", "--keep", "--json")).Comments[0]
	printed := s.finish(s.command("feedback"))
	contains(t, printed.stdout, "a.txt:2, side after (comment "+kept.ID, "    new\n", `> Clear \x1b[2J it.`)
	contains(t, printed.stderr, "1 queued comment")
	equal(t, "a second time", s.quire("feedback", "--json"), `{"comments":[],"remaining":0}`+"\n")
	contains(t, s.quire("feedback", "--review", r.review, "--queued"), "Later.")

	reply := decode[model.Comment](t, s.quire("feedback", "reply", kept.ID, "Done.", "--attach", "a.txt", "--json"))
	equal(t, "the attachment", s.quire("feedback", "attachment", reply.Attachments[0].ID), "kept\nnew\n")
	s.quire("feedback", "resolve", r.threads()[1].ID)
	equal(t, "states", r.states(), "answered answered")

	s.push("--room", filepath.Base(s.Dir), "--agent", "codex")
	s.refuse(2, "--agent: c", "feedback")
	s.refuse(2, "--review takes no", "feedback", "--review", r.review, "--agent", "codex")
	s.refuse(1, "no such comment", "feedback", "reply", "none", "Done.", "--agent", "claude")
}

func TestFeedbackPrintsMoreThanOneBatch(t *testing.T) {
	t.Parallel()
	s, r := pushedForReview(t)
	r.send(model.SendNow, strings.Fields(strings.Repeat("Again. ", 120))...)
	equal(t, "comments", fmt.Sprint(strings.Count(s.quire("feedback"), "> Again.")), "120")
}

// started returns a running command's standard output and error.
func (s shell) started(cmd *exec.Cmd) (stdout, stderr *bufio.Reader) {
	out, err := cmd.StdoutPipe()
	s.Must(err)
	log, err := cmd.StderrPipe()
	s.Must(err)
	s.Must(cmd.Start())
	s.t.Cleanup(viewer{process: cmd}.kill)
	return bufio.NewReader(out), bufio.NewReader(log)
}

func (s shell) line(from *bufio.Reader) string {
	s.t.Helper()
	line, err := from.ReadString('\n')
	s.Must(err)
	return line
}

// rest reads the remaining output of a command that must succeed.
func (s shell) rest(cmd *exec.Cmd, stdout io.Reader) string {
	s.t.Helper()
	text, err := io.ReadAll(stdout)
	s.Must(err)
	s.Must(cmd.Wait())
	return string(text)
}

func TestFeedbackWaits(t *testing.T) {
	t.Parallel()
	s, r := pushedForReview(t)
	cmd := s.command("feedback", "--wait")
	stdout, stderr := s.started(cmd)
	contains(t, s.line(stderr), "Waiting")
	r.send(model.SendNow, "At last.")
	contains(t, s.rest(cmd, stdout), "> At last.")
}

func TestViewWaitEndsWhenTheReviewerSends(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.Write("a.txt", "kept\nnew\n")
	for _, bodies := range [][]string{{"One.", "Two."}, nil} {
		cmd := s.command("view", "--wait", "--json", "--no-open")
		stdout, _ := s.started(cmd)
		v := decode[viewer](t, s.line(stdout))
		reviewer{&servertest.Site{T: t, Origin: v.Origin, Key: v.Key}, v.Review}.send(model.SendNow, bodies...)
		var got []string
		for _, c := range decode[feedback.Page](t, s.rest(cmd, stdout)).Comments {
			got = append(got, c.Body)
		}
		equal(t, "the comments", fmt.Sprint(got), fmt.Sprint(bodies))
	}
}

func TestMCPBringsQueuedCommentsWithTheNextTurn(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	r, c := newReviewer(s), s.mcp()
	begun := beginOverMCP(c, "")
	s.Write("a.txt", "kept\nnew\n")
	r.review = begun.publish(c).ID
	r.send(model.SendQueue, "Later.")
	waiting := func() string {
		return fmt.Sprint(
			len(
				mcptest.Call[feedback.Page](
					c,
					"get_review_feedback",
					mcptest.Args{"room_id": "shop", "worker_id": "claude"},
				).Comments,
			),
		)
	}
	equal(t, "between turns", waiting(), "0")
	beginOverMCP(c, "")
	equal(t, "in the next turn", waiting(), "1")
}

func TestMCPTakesTheLargestAttachmentsOnBothTransports(t *testing.T) {
	t.Parallel()
	s, r := pushedForReview(t)
	note := func(size int) mcptest.Args {
		file := model.InlineAttachment{
			Name:       "zeros",
			MIMEType:   "application/octet-stream",
			DataBase64: base64.StdEncoding.EncodeToString(make([]byte, size)),
		}
		return mcptest.Args{
			"room_id":     filepath.Base(s.Dir),
			"worker_id":   "claude",
			"body":        "Large.",
			"attachments": []any{file},
		}
	}
	for i, c := range []mcptest.Client{s.mcp(), mcptest.OverHTTP(t, r.Origin, r.Key, "")} {
		mcptest.Call[any](c, "add_review_note", note(model.MaxAttachmentBytes))
		equal(
			t,
			"the size",
			fmt.Sprint(r.threads()[i].Comments[0].Attachments[0].Size),
			fmt.Sprint(model.MaxAttachmentBytes),
		)
	}
}
