package hub

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// RoleIn returns what the caller may do with the comments of a review.
func (h *Hub) RoleIn(ctx context.Context, caller model.Caller, review model.StoredReview) (model.Role, error) {
	if review.Room == "" {
		return caller.Role, nil
	}
	room, err := h.store.Room(ctx, caller, review.Room)
	return caller.RoleIn(room), err
}

// AddComment writes a draft in a review. created is false for a repeat under an idempotency key, which may be empty.
func (h *Hub) AddComment(
	ctx context.Context, caller model.Caller, review model.StoredReview, c model.NewComment, key string,
) (added model.CreatedComment, created bool, err error) {
	if err := caller.Require(model.RoleComment); err != nil {
		return added, false, err
	}
	c.Attachments = append([]string{}, c.Attachments...) // none and an empty list are the same content
	if err := checkChange(model.CommentChange{Body: &c.Body, Attachments: &c.Attachments}); err != nil {
		return added, false, err
	}
	if err := checkKey(key); err != nil {
		return added, false, err
	}
	if c.Body == "" && len(c.Attachments) == 0 {
		return added, false, model.ErrEmptyComment
	}
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return added, false, err
	}
	addition := store.CommentAddition{
		By: caller.Person(), Scope: turn.Scope(), ReplyTo: c.ReplyTo, Body: c.Body,
		Attachments: c.Attachments, Key: key,
	}
	if addition.Fingerprint, err = fingerprint(review.ID, c); err != nil {
		return added, false, err
	}
	return h.addOnce(ctx, addition, func(addition *store.CommentAddition) error {
		if c.ReplyTo != "" {
			return nil
		}
		return h.locate(ctx, addition, review, c.Location)
	})
}

// addOnce adds a comment once complete has filled in what needs its review. A repeat skips that, so it holds whatever
// became of the review.
func (h *Hub) addOnce(
	ctx context.Context, addition store.CommentAddition, complete func(*store.CommentAddition) error,
) (added model.CreatedComment, created bool, err error) {
	earlier, err := h.store.Repeated(ctx, addition)
	if err != nil {
		return added, false, err
	}
	if earlier != nil {
		added, err = showAdded(addition.By, *earlier)
		return added, false, err
	}
	if err := complete(&addition); err != nil {
		return added, false, err
	}
	comment, created, err := h.store.AddComment(ctx, addition)
	if err != nil {
		return added, false, err
	}
	added, err = showAdded(addition.By, comment)
	return added, created, err
}

// locate makes an addition begin a thread at a location in a review.
func (h *Hub) locate(
	ctx context.Context, addition *store.CommentAddition, review model.StoredReview, at model.Location,
) error {
	turn, err := h.store.Turn(ctx, review)
	if err != nil {
		return err
	}
	addition.Turn = turn.ID
	source, closer, err := h.Source(ctx, review)
	if err != nil {
		return err
	}
	defer closer.Close()
	taken, place, err := anchor.Take(ctx, h.Driver.Open(source), at)
	if err != nil {
		return err
	}
	taken.Commit, err = h.CommitOf(ctx, review)
	addition.Anchor, addition.Origin = taken, place.Location
	return err
}

// EditComment changes one of the caller's comments.
func (h *Hub) EditComment(
	ctx context.Context, caller model.Caller, id string, change model.CommentChange,
) (model.Comment, error) {
	if err := checkChange(change); err != nil {
		return model.Comment{}, err
	}
	comment, err := h.store.EditComment(ctx, caller, id, change)
	if err != nil {
		return model.Comment{}, err
	}
	edited, err := showAdded(caller.Person(), comment)
	return edited.Comment, err
}

// DeleteComment removes a comment and its attachments.
func (h *Hub) DeleteComment(ctx context.Context, caller model.Caller, id string) error {
	hadFiles, err := h.store.DeleteComment(ctx, caller, id)
	if !hadFiles {
		return err
	}
	return h.collectAfter(ctx, err)
}

// checkBody also undoes the CRLF that forms send, and empties a body of nothing but space.
func checkBody(body *string) error {
	*body = strings.ReplaceAll(*body, "\r\n", "\n")
	if strings.TrimSpace(*body) == "" {
		*body = ""
	}
	return model.CheckText("the comment", *body, model.MaxCommentBytes)
}

// checkChange checks the fields that are given, and tidies the body as checkBody does.
func checkChange(change model.CommentChange) error {
	if change.Body != nil {
		if err := checkBody(change.Body); err != nil {
			return err
		}
	}
	if change.Attachments == nil {
		return nil
	}
	ids := *change.Attachments
	if len(ids) > model.MaxAttachments {
		return model.ErrTooManyAttachments
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(distinct) < len(ids) {
		return model.BadRequest("the comment names an attachment twice")
	}
	return nil
}

func checkKey(key string) error { return model.CheckOptionalName("the idempotency key", key) }

// fingerprint identifies the content of a request.
func fingerprint(parts ...any) (string, error) {
	text, err := json.Marshal(parts)
	return model.Hash(string(text)), err
}
