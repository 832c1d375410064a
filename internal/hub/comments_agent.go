package hub

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// AgentComment writes an agent's reply or note. created is false for a repeat.
func (h *Hub) AgentComment(ctx context.Context, caller model.Caller, c model.AgentComment) (added model.CreatedComment, created bool, err error) {
	scope, err := h.AgentScope(ctx, caller, model.FeedbackQuery{Room: c.Room, Agent: c.Agent, Review: c.Review})
	if err = cmp.Or(err, checkBody(&c.Body), checkKey(c.IdempotencyKey)); err != nil {
		return added, false, err
	}
	if c.Body == "" && len(c.Attachments) == 0 && (c.ReplyTo == "" || c.Resolved == nil) {
		return added, false, model.ErrEmptyComment
	}
	files, err := decodeFiles(c.Attachments)
	if err != nil {
		return added, false, err
	}
	by := store.AgentNamed(cmp.Or(scope.Agent, model.FitName(c.Agent), DefaultAgent))
	writing := store.Writing{By: by, Scope: scope, ReplyTo: c.ReplyTo, Body: c.Body, Resolved: c.Resolved, Key: c.IdempotencyKey}
	if writing.Fingerprint, err = fingerprint(c.Review, c.Location, c.ReplyTo, c.Body, c.Resolved, files); err != nil {
		return added, false, err
	}
	writing.Attachments = make([]string, len(files))
	return h.write(ctx, writing, func(writing *store.Writing) error {
		review, err := h.reviewOfAgent(ctx, scope, c.Review)
		if err == nil && c.ReplyTo == "" {
			err = h.locate(ctx, writing, review, c.Location)
		}
		for i := 0; i < len(files) && err == nil; i++ {
			var stored model.Attachment
			stored, err = h.attach(ctx, by, review, files[i].Name, files[i].MIMEType, bytes.NewReader(files[i].data))
			writing.Attachments[i] = stored.ID
		}
		return err
	})
}

// reviewOfAgent returns the review with an id or, without one, the latest in a scope.
func (h *Hub) reviewOfAgent(ctx context.Context, scope store.Scope, id string) (store.Review, error) {
	if id == "" {
		latest, err := h.Store.Reviews(ctx, model.Owner, store.Filter{Room: scope.Room, Agent: &scope.Agent, Limit: 1})
		if err != nil {
			return store.Review{}, err
		}
		if len(latest.Reviews) == 0 {
			return store.Review{}, model.Errorf(model.CodeNotFound, "%q has published no review in the room %q", scope.Agent, scope.Room)
		}
		id = latest.Reviews[0].ID
	}
	return h.Store.Review(ctx, model.Owner, id)
}

// inlineFile has exported fields for what its fingerprint covers.
type inlineFile struct {
	Name, MIMEType string
	Digest         [sha256.Size]byte
	data           []byte
}

func decodeFiles(inline []model.InlineAttachment) ([]inlineFile, error) {
	if err := checkFileCount(len(inline)); err != nil {
		return nil, err
	}
	files, total := make([]inlineFile, len(inline)), 0
	for i, file := range inline {
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(file.DataBase64, "=\r\n"))
		if err != nil {
			return nil, model.BadRequest("data_base64 of the attachment %q is not base64", model.FitName(file.Name))
		}
		if total += len(data); total > model.MaxAttachmentBytes {
			return nil, model.ErrAttachmentsTooLarge
		}
		files[i] = inlineFile{file.Name, file.MIMEType, sha256.Sum256(data), data}
	}
	return files, nil
}
