package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strings"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// Limits on an upload in parts.
const (
	MaxParts     = 4096
	MaxPartBytes = 64 << 20
)

// BeginUpload starts an upload in parts, or returns the one that the same request started. The publication
// must have passed Check.
func (h *Hub) BeginUpload(ctx context.Context, request model.UploadRequest) (upload store.Upload, created bool, err error) {
	request.SHA256 = strings.ToLower(request.SHA256)
	switch digest, err := hex.DecodeString(request.SHA256); {
	case err != nil || len(digest) != sha256.Size:
		return upload, false, model.BadRequest("sha256 must be 64 hexadecimal digits")
	case request.Parts < 1 || request.Parts > MaxParts:
		return upload, false, model.BadRequest("an upload has 1 to %d parts", MaxParts)
	case request.IdempotencyKey == "":
		return upload, false, model.BadRequest("an upload in parts needs an idempotency key")
	}
	return h.Store.BeginUpload(ctx, request)
}

// PutPart stores one part durably. Sending it again changes nothing; other content for it is refused.
func (h *Hub) PutPart(ctx context.Context, upload store.Upload, number int, body io.Reader) (added bool, err error) {
	if number < 0 || number >= upload.Parts {
		return false, model.BadRequest("this upload has parts 0 to %d", upload.Parts-1)
	}
	draft, err := blob.NewDraft(h.Scratch)
	if err != nil {
		return false, err
	}
	defer draft.Discard()
	if _, err := io.Copy(draft, body); err != nil {
		return false, err
	}
	part := store.Part{Number: number, Blob: draft.Key(), Size: draft.Size()}
	err = h.keep(ctx, draft, func(hold store.Hold) error {
		added, err = h.Store.AddPart(ctx, upload.ID, part, hold, h.MaxUploadBytes())
		return err
	})
	if model.HasCode(err, model.CodeTooLarge) {
		h.report("drop an upload", h.Store.DropUpload(ctx, upload.Upload))
		return false, h.TooLarge()
	}
	return added, err
}

// Completion says how an upload ends.
type Completion struct {
	// KeepParts keeps the parts for as long as the review has its contents.
	KeepParts bool
	// ReplacesPreview lets the review take the place of a preview-only one with the same key.
	ReplacesPreview bool
}

// CompleteUpload publishes an upload whose parts are all stored. One that can never be published is dropped,
// so that its key is free for a right one.
func (h *Hub) CompleteUpload(ctx context.Context, upload store.Upload, completion Completion) (Outcome, error) {
	if upload.Review != nil {
		review, err := h.Store.Review(ctx, model.Owner, upload.Review.ID)
		return Outcome{Review: review}, err
	}
	if missing := upload.Parts - len(upload.Stored); missing > 0 {
		return Outcome{}, model.Errorf(model.CodeUploadIncomplete, "%d of the upload's %d parts have not arrived", missing, upload.Parts)
	}
	outcome, err := h.publishParts(ctx, upload, completion)
	_, unreadable := errors.AsType[*driver.Error](err)
	hopeless := model.HasCode(err, model.CodeBadRequest, model.CodeDigestMismatch, model.CodeDeleted, model.CodePurged)
	switch {
	case unreadable, hopeless, errors.Is(err, model.ErrIdempotencyConflict):
		h.report("drop an upload", h.Store.DropUpload(ctx, upload.Upload))
	case err != nil:
		// Another request may have completed it meanwhile, and let its parts go.
		if again, againErr := h.Store.Upload(ctx, model.Owner, upload.ID); againErr == nil && again.Review != nil {
			return h.CompleteUpload(ctx, again, completion)
		}
	}
	return outcome, err
}

func (h *Hub) publishParts(ctx context.Context, upload store.Upload, completion Completion) (Outcome, error) {
	digest := sha256.New()
	if err := h.CopyParts(ctx, digest, upload.Stored...); err != nil {
		return Outcome{}, err
	}
	if hex.EncodeToString(digest.Sum(nil)) != upload.SHA256 {
		return Outcome{}, model.Errorf(model.CodeDigestMismatch, "the parts do not have the SHA-256 that the upload named; send them again")
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(h.CopyParts(ctx, writer, upload.Stored...)) }()
	addition := store.Addition{Upload: upload.ID, KeepParts: completion.KeepParts, ReplacesPreview: completion.ReplacesPreview}
	return h.ingest(ctx, upload.Publication, addition, h.reading(upload.Publication, reader))
}

// CopyParts writes stored parts to w.
func (h *Hub) CopyParts(ctx context.Context, w io.Writer, parts ...store.Part) error {
	buffer := make([]byte, 256<<10)
	for _, part := range parts {
		reader, err := h.Blobs.Open(ctx, part.Blob)
		if err != nil {
			return err
		}
		_, err = io.CopyBuffer(w, io.NewSectionReader(reader, 0, part.Size), buffer)
		if err := errors.Join(err, reader.Close()); err != nil {
			return err
		}
	}
	return nil
}
