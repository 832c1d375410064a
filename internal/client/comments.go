package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"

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
	values := query("view", f.View, "cursor", f.Cursor, "limit", number(int64(f.Limit)))
	if f.File != nil {
		values.Set("file", strconv.Itoa(*f.File))
	}
	return call[model.Threads](ctx, c, request{method: http.MethodGet, path: reviewPath(review) + "/comments", query: values})
}

// Thread returns the thread that holds a comment.
func (c *Client) Thread(ctx context.Context, review, view, comment string) (model.Thread, error) {
	return call[model.Thread](ctx, c, request{method: http.MethodGet, path: reviewPath(review) + commentPath(comment), query: query("view", view)})
}

// AddComment writes a draft. The idempotency key may be empty.
func (c *Client) AddComment(ctx context.Context, review string, comment model.NewComment, key string) (model.CreatedComment, error) {
	return call[model.CreatedComment](ctx, c, request{method: http.MethodPost, path: reviewPath(review) + "/comments", json: comment, key: key})
}

// EditComment changes one of the caller's comments.
func (c *Client) EditComment(ctx context.Context, id string, change model.CommentChange) (model.Comment, error) {
	return call[model.Comment](ctx, c, request{method: http.MethodPatch, path: commentPath(id), json: change})
}

// DeleteComment removes a comment.
func (c *Client) DeleteComment(ctx context.Context, id string) error {
	return c.send(ctx, request{method: http.MethodDelete, path: commentPath(id)})
}

// Resolve resolves the thread that holds a comment, or reopens it.
func (c *Client) Resolve(ctx context.Context, id string, resolved bool) error {
	method := http.MethodDelete
	if resolved {
		method = http.MethodPut
	}
	return c.send(ctx, request{method: method, path: commentPath(id) + "/resolved"})
}

// Forward passes a guest's comment on to the agent.
func (c *Client) Forward(ctx context.Context, id, when string) (model.Sent, error) {
	return call[model.Sent](ctx, c, request{method: http.MethodPost, path: commentPath(id) + "/forward", json: model.Sending{When: when}})
}

// SendFeedback sends the caller's drafts in a review's workspace.
func (c *Client) SendFeedback(ctx context.Context, review, when string) (model.Sent, error) {
	return call[model.Sent](ctx, c, request{method: http.MethodPost, path: reviewPath(review) + "/feedback", json: model.Sending{When: when}})
}

// Attach uploads a file, for a comment on the review to name.
func (c *Client) Attach(ctx context.Context, review, name, mimeType string, content *io.SectionReader) (model.Attachment, error) {
	return call[model.Attachment](ctx, c, request{
		method: http.MethodPost, path: reviewPath(review) + "/attachments", query: query("name", name), bytes: content, mimeType: mimeType})
}

// AttachmentBytes streams an attachment. The caller closes it.
func (c *Client) AttachmentBytes(ctx context.Context, id string) (io.ReadCloser, error) {
	return c.open(ctx, request{method: http.MethodGet, path: "/attachments/" + url.PathEscape(id)})
}

// Feedback returns comments that wait for an agent. They come again until ConfirmFeedback names them.
func (c *Client) Feedback(ctx context.Context, q model.FeedbackQuery) (model.Feedback, error) {
	values := query("room", q.Room, "agent", q.Agent, "repository", q.Repository, "review", q.Review, "queued", flag(q.Queued))
	if q.Wait > 0 {
		values.Set("wait", strconv.FormatFloat(q.Wait.Seconds(), 'f', 3, 64))
	}
	return call[model.Feedback](ctx, c, request{method: http.MethodGet, path: "/feedback", query: values})
}

// ConfirmFeedback says that comments have reached their agent.
func (c *Client) ConfirmFeedback(ctx context.Context, confirmation model.Confirmation) error {
	return c.send(ctx, request{method: http.MethodPost, path: "/feedback/confirm", json: confirmation})
}

// AgentComment writes an agent's reply or note.
func (c *Client) AgentComment(ctx context.Context, comment model.AgentComment) (model.CreatedComment, error) {
	return call[model.CreatedComment](ctx, c, request{method: http.MethodPost, path: "/agent/comments", json: comment})
}
