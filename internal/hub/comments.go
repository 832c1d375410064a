package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/comments/anchor"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// AddComment writes a draft in a review. created is false for a repeat under an idempotency key, which may be empty.
func (h *Hub) AddComment(ctx context.Context, caller model.Caller, review store.Review, c model.NewComment, key string) (added model.CreatedComment, created bool, err error) {
	if err := cmp.Or(checkBody(&c.Body), checkFiles(c.Attachments), checkKey(key)); err != nil {
		return added, false, err
	}
	if c.Body == "" && len(c.Attachments) == 0 {
		return added, false, model.ErrEmptyComment
	}
	turn, err := h.Store.Turn(ctx, review)
	if err != nil {
		return added, false, err
	}
	c.Attachments = append([]string{}, c.Attachments...) // none and an empty list are the same content
	writing := store.Writing{By: store.PersonOf(caller), Scope: store.ScopeOf(turn), ReplyTo: c.ReplyTo, Body: c.Body, Attachments: c.Attachments, Key: key}
	if writing.Fingerprint, err = fingerprint(review.ID, c); err != nil {
		return added, false, err
	}
	return h.write(ctx, writing, func(writing *store.Writing) error {
		if c.ReplyTo != "" {
			return nil
		}
		return h.locate(ctx, writing, review, c.Location)
	})
}

// write adds a comment once prepare has completed it. A repeat skips that, so it holds whatever became of the review.
func (h *Hub) write(ctx context.Context, writing store.Writing, prepare func(*store.Writing) error) (added model.CreatedComment, created bool, err error) {
	entry, err := h.Store.Repeated(ctx, writing)
	if entry == nil && err == nil {
		if err = prepare(&writing); err == nil {
			entry = new(store.Entry)
			*entry, created, err = h.Store.AddComment(ctx, writing)
		}
	}
	if err != nil {
		return added, false, err
	}
	comment, err := showEntry(writing.By, *entry)
	return model.CreatedComment{Comment: comment, Location: entry.In.Origin}, created, err
}

// locate makes a writing begin a thread at a location in a review.
func (h *Hub) locate(ctx context.Context, writing *store.Writing, review store.Review, at model.Location) error {
	turn, err := h.Store.Turn(ctx, review)
	if err != nil {
		return err
	}
	writing.Turn = turn.ID
	source, closer, err := h.Source(ctx, review)
	if err != nil {
		return err
	}
	defer closer.Close()
	taken, place, err := anchor.Take(ctx, h.Driver.Open(source), at)
	writing.Anchor, writing.Origin = taken, place.Location
	return err
}

// EditComment changes one of the caller's comments.
func (h *Hub) EditComment(ctx context.Context, caller model.Caller, id string, change model.CommentChange) (model.Comment, error) {
	var err error
	if change.Body != nil {
		err = checkBody(change.Body)
	}
	if change.Attachments != nil {
		err = cmp.Or(err, checkFiles(*change.Attachments))
	}
	if err != nil {
		return model.Comment{}, err
	}
	entry, err := h.Store.EditComment(ctx, caller, id, change)
	if err != nil {
		return model.Comment{}, err
	}
	return showEntry(store.PersonOf(caller), entry)
}

// DeleteComment removes a comment and its attachments.
func (h *Hub) DeleteComment(ctx context.Context, caller model.Caller, id string) error {
	hadFiles, err := h.Store.DeleteComment(ctx, caller, id)
	if !hadFiles {
		return err
	}
	return h.letGo(ctx, err)
}

// checkBody also undoes the CRLF that forms send, and empties a body of nothing but space.
func checkBody(body *string) error {
	if *body = strings.ReplaceAll(*body, "\r\n", "\n"); strings.TrimSpace(*body) == "" {
		*body = ""
	}
	return model.CheckText("the comment", *body, model.MaxCommentBytes)
}

func checkFiles(ids []string) error {
	if err := checkFileCount(len(ids)); err != nil {
		return err
	}
	if len(slices.Compact(slices.Sorted(slices.Values(ids)))) < len(ids) {
		return model.BadRequest("the comment names an attachment twice")
	}
	return nil
}

func checkKey(key string) error {
	if key == "" {
		return nil
	}
	return model.CheckName("the idempotency key", key)
}

// fingerprint identifies the content of a request.
func fingerprint(parts ...any) (string, error) {
	text, err := json.Marshal(parts)
	return string(store.CredentialOf(string(text))), err
}
