package hub

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

// What a request of the letagents protocol did to its work.
const (
	WorkCreated  = "created"
	WorkUpdated  = "updated"
	WorkReplayed = "replayed"
)

// AddMessage returns the number, within its room, of the message that has a publication's summary and key.
func (h *Hub) AddMessage(
	ctx context.Context, caller model.Caller, p model.Publication,
) (number int64, created bool, err error) {
	p, err = caller.Authorize(p)
	if err != nil {
		return 0, false, err
	}
	return h.store.AddMessage(ctx, p)
}

// WorkOfMessage returns the work of a message that the caller's agent sent, for AddWork.
func (h *Hub) WorkOfMessage(ctx context.Context, caller model.Caller, room string, number int64) (model.Work, error) {
	p, err := caller.Authorize(model.Publication{Room: room})
	if err != nil {
		return model.Work{}, err
	}
	return h.store.WorkOfMessage(ctx, p.Room, p.Agent, number)
}

// WorkOfAttempt returns the work that has an attempt id, for WorkPage.
func (h *Hub) WorkOfAttempt(ctx context.Context, caller model.Caller, room, attempt string) (model.Work, error) {
	if !caller.In(room) || model.CheckRoom(room) != nil {
		return model.Work{}, model.NotFound("work")
	}
	return h.store.WorkOfAttempt(ctx, room, attempt)
}

// AddWork takes one request of the letagents protocol: a page of the archive, or else only the previews in the
// summary. It brings work up to date.
func (h *Hub) AddWork(
	ctx context.Context, work *model.Work, summary json.RawMessage, page *ReviewPage,
) (status string, err error) {
	if err := model.CheckContents(work.ReviewStatus); err != nil {
		h.report("drop an upload", h.store.RestartWork(ctx, *work))
		return "", err
	}
	previews, summaryHash, err := previewsOf(summary)
	if err != nil {
		return "", err
	}
	upload, err := h.uploadOf(ctx, *work)
	if err != nil {
		return "", err
	}
	settled := work.ReviewStatus != "" || upload != nil && !work.Mismatched
	if settled && work.Revision > 0 && summaryHash != work.SummaryHash {
		return "", model.Errorf(model.CodeSummaryConflict, "this work was already sent with another summary")
	}
	var added bool
	if page != nil {
		added, err = h.addPage(ctx, *work, upload, *page)
	} else if work.ReviewStatus == "" {
		added, err = h.publishPreviews(ctx, *work, previews)
	}
	if unreadable, ok := errors.AsType[*driver.Error](err); ok && unreadable.Code != "too_large" {
		err = model.Errorf(model.Code(unreadable.Code), "%s", unreadable.Message)
	}
	switch {
	case err != nil:
		return "", err
	case work.Revision == 0:
		status = WorkCreated
	case added:
		status = WorkUpdated
	default:
		return WorkReplayed, nil
	}
	return status, h.store.AdvanceWork(context.WithoutCancel(ctx), work, summaryHash)
}

// previewsOf returns a summary's previews as the JSON of an archive, and a hash that ignores the order of keys.
func previewsOf(summary json.RawMessage) (previews []byte, hash string, err error) {
	var whole map[string]any
	err = json.Unmarshal(summary, &whole)
	contribution, _ := whole["contribution"].(map[string]any)
	if err != nil || whole["version"] != 3.0 || whole["workspace"] == nil || contribution["changes"] == nil {
		return nil, "", model.BadRequest("summary must have version 3, with workspace and contribution.changes")
	}
	canonical, err := json.Marshal(whole)
	if err != nil {
		return nil, "", err
	}
	previews, err = json.Marshal(map[string]any{
		"version": 1, "workspace": whole["workspace"], "contribution": contribution["changes"],
	})
	return previews, model.Hash(string(canonical)), err
}

func (h *Hub) publishPreviews(ctx context.Context, work model.Work, previews []byte) (created bool, err error) {
	review, done, err := ingest.OpenPreview(ctx, bytes.NewReader(previews), h.ingestOptions())
	if err != nil {
		return false, err
	}
	defer done()
	write := func(draft *blob.Draft) (pack.Result, error) {
		return h.pack(ctx, draft, work.Publication, review)
	}
	outcome, err := h.addTurn(ctx, work.Publication, store.ReviewAddition{}, write)
	return outcome.Created, err
}

// uploadOf returns nil for work that has none.
func (h *Hub) uploadOf(ctx context.Context, work model.Work) (*model.StoredUpload, error) {
	upload, err := h.store.Upload(ctx, model.Owner, store.UploadID(work.Publication))
	if model.HasCode(err, model.CodeNotFound) {
		return nil, nil
	}
	return &upload, err
}
