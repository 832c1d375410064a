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
func (h *Hub) AgentComment(
	ctx context.Context, caller model.Caller, c model.AgentComment,
) (added model.CreatedComment, created bool, err error) {
	scope, err := h.agentScope(ctx, caller, model.FeedbackQuery{Room: c.Room, Agent: c.Agent, Review: c.Review})
	if err != nil {
		return added, false, err
	}
	if err := checkBody(&c.Body); err != nil {
		return added, false, err
	}
	if err := checkKey(c.IdempotencyKey); err != nil {
		return added, false, err
	}
	onlyResolves := c.ReplyTo != "" && c.Resolved != nil
	if c.Body == "" && len(c.Attachments) == 0 && !onlyResolves {
		return added, false, model.ErrEmptyComment
	}
	files, err := decodeFiles(c.Attachments)
	if err != nil {
		return added, false, err
	}
	by := model.AgentNamed(cmp.Or(scope.Agent, model.FitName(c.Agent), model.DefaultAgent))
	addition := store.CommentAddition{
		By: by, Scope: scope, ReplyTo: c.ReplyTo, Body: c.Body, Resolved: c.Resolved, Key: c.IdempotencyKey,
	}
	if addition.Fingerprint, err = fingerprint(c.Review, c.Location, c.ReplyTo, c.Body, c.Resolved, files); err != nil {
		return added, false, err
	}
	addition.Attachments = make([]string, len(files))
	return h.addOnce(ctx, addition, func(addition *store.CommentAddition) error {
		review, err := h.reviewOfAgent(ctx, scope, c.Review)
		if err == nil && c.ReplyTo == "" {
			err = h.locate(ctx, addition, review, c.Location)
		}
		if err != nil {
			return err
		}
		for i, file := range files {
			claimed := model.Attachment{Name: file.Name, MIMEType: file.MIMEType}
			stored, err := h.attach(ctx, by, review, claimed, bytes.NewReader(file.data))
			if err != nil {
				return err
			}
			addition.Attachments[i] = stored.ID
		}
		return nil
	})
}

// reviewOfAgent returns the review with an id or, without one, the latest in a scope.
func (h *Hub) reviewOfAgent(ctx context.Context, scope model.Scope, id string) (model.StoredReview, error) {
	if id != "" {
		return h.store.Review(ctx, model.Owner, id)
	}
	latest, err := h.newestReview(ctx, model.ReviewFilter{Room: scope.Room, Agent: &scope.Agent})
	if err == nil && latest.ID == "" {
		err = model.Errorf(model.CodeNotFound, "%q has published no review in the room %q", scope.Agent, scope.Room)
	}
	return latest, err
}

// inlineFile has exported fields for what its fingerprint covers.
type inlineFile struct {
	Name, MIMEType string
	Digest         [sha256.Size]byte
	data           []byte
}

func decodeFiles(inline []model.InlineAttachment) ([]inlineFile, error) {
	if len(inline) > model.MaxAttachments {
		return nil, model.ErrTooManyAttachments
	}
	files := make([]inlineFile, len(inline))
	total := 0
	for i, file := range inline {
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(file.DataBase64, "=\r\n"))
		if err != nil {
			return nil, model.BadRequest("data_base64 of the attachment %q is not base64", model.FitName(file.Name))
		}
		total += len(data)
		if total > model.MaxAttachmentBytes {
			return nil, model.ErrAttachmentsTooLarge
		}
		files[i] = inlineFile{Name: file.Name, MIMEType: file.MIMEType, Digest: sha256.Sum256(data), data: data}
	}
	return files, nil
}
