package client

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/model"
)

// ThreadFilter picks threads. Its zero means the first page of the default view.
type ThreadFilter struct {
	View string
	// File keeps the threads that are placed in the file at that position.
	File   *int
	Cursor string
	Limit  int
}

func commentPath(id string) string { return "/comments/" + url.PathEscape(id) }

// Threads returns one page of a review's threads, oldest first.
func (c *Client) Threads(ctx context.Context, review string, f ThreadFilter) (model.Threads, error) {
	r := get(reviewPath(review)+"/comments").with("view", f.View).paged(f.Limit, f.Cursor)
	if f.File != nil {
		r = r.with("file", strconv.Itoa(*f.File))
	}
	return call[model.Threads](ctx, c, r)
}

// AddComment writes a draft. The idempotency key may be empty.
func (c *Client) AddComment(
	ctx context.Context, review string, comment model.NewComment, key string,
) (model.CreatedComment, error) {
	r := post(reviewPath(review)+"/comments", comment)
	r.key = key
	return call[model.CreatedComment](ctx, c, r)
}

// EditComment changes one of the caller's comments.
func (c *Client) EditComment(ctx context.Context, id string, change model.CommentChange) (model.Comment, error) {
	return call[model.Comment](ctx, c, patch(commentPath(id), change))
}

// DeleteComment removes a comment.
func (c *Client) DeleteComment(ctx context.Context, id string) error {
	return c.send(ctx, remove(commentPath(id)))
}

// Resolve resolves the thread that holds a comment, or reopens it.
func (c *Client) Resolve(ctx context.Context, id string, resolved bool) error {
	method := http.MethodDelete
	if resolved {
		method = http.MethodPut
	}
	return c.send(ctx, request{method: method, path: commentPath(id) + "/resolved"})
}

// SendFeedback sends the caller's drafts in a review's workspace.
func (c *Client) SendFeedback(ctx context.Context, review, when string) (model.Sent, error) {
	return call[model.Sent](ctx, c, post(reviewPath(review)+"/feedback", model.Sending{When: when}))
}

// Attach uploads a file, for a comment on the review to name.
func (c *Client) Attach(
	ctx context.Context, review, name, mimeType string, content *io.SectionReader,
) (model.Attachment, error) {
	r := request{method: http.MethodPost, path: reviewPath(review) + "/attachments", bytes: content, mimeType: mimeType}
	return call[model.Attachment](ctx, c, r.with("name", name))
}

// AttachmentBytes streams an attachment. The caller closes it.
func (c *Client) AttachmentBytes(ctx context.Context, id string) (io.ReadCloser, error) {
	return c.open(ctx, get("/attachments/"+url.PathEscape(id)))
}

// Feedback returns comments that wait for an agent. They come again until ConfirmFeedback names them.
func (c *Client) Feedback(ctx context.Context, q model.FeedbackQuery) (model.Feedback, error) {
	r := get("/feedback").in(q.Room).with("agent", q.Agent).with("repository", q.Repository).with("review", q.Review)
	if q.Wait > 0 {
		r = r.with("wait", fmt.Sprintf("%.3f", q.Wait.Seconds()))
	}
	return call[model.Feedback](ctx, c, r.with("queued", q.Queued))
}

// AwaitFeedback returns once the reviewer sends, even no comments. It outlasts a server that restarts.
func (c *Client) AwaitFeedback(ctx context.Context, q model.FeedbackQuery) (model.Feedback, error) {
	q.Wait = model.MaxFeedbackWait
	patience := func(failure error) time.Duration {
		if IsUnreachable(failure) {
			return math.MaxInt64
		}
		return 0
	}
	ask := func() (model.Feedback, error) { return c.Feedback(ctx, q) }
	for {
		waiting, err := retry(ctx, &pace{patience: patience}, ask)
		if err != nil || waiting.Sent || len(waiting.Comments) > 0 {
			return waiting, err
		}
	}
}

// ConfirmFeedback says that comments have reached their agent.
func (c *Client) ConfirmFeedback(ctx context.Context, confirmation model.Confirmation) error {
	return c.send(ctx, post("/feedback/confirm", confirmation))
}

// AgentComment writes an agent's reply or note.
func (c *Client) AgentComment(ctx context.Context, comment model.AgentComment) (model.CreatedComment, error) {
	return call[model.CreatedComment](ctx, c, post("/agent/comments", comment))
}

// ImportComments merges a comments file into a review or, for an empty id, into the one that it is about.
func (c *Client) ImportComments(ctx context.Context, review string, file []byte) (carry.Imported, error) {
	path := "/comments/import"
	if review != "" {
		path = reviewPath(review) + path
	}
	body := io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))
	return call[carry.Imported](ctx, c, request{method: http.MethodPost, path: path, bytes: body})
}
