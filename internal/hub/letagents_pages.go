package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
	"github.com/quire-review/quire/shared/letagents"
)

const (
	pageSize = 64 << 10
	maxPages = letagents.MaxBytes / pageSize
)

// ReviewPage is one piece of the text of a letagents archive.
type ReviewPage struct {
	Digest string `json:"digest"`
	Index  int    `json:"index"`
	Total  int    `json:"total"`
	Data   string `json:"data"`
}

func (p *ReviewPage) check() error {
	const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
	switch {
	case len(p.Digest) != 2*sha256.Size || strings.Trim(p.Digest, "0123456789abcdef") != "":
		return model.BadRequest("review_page.digest must be 64 lower-case hexadecimal digits")
	case p.Total < 1 || p.Total > maxPages || p.Index < 0 || p.Index >= p.Total:
		return model.BadRequest("review_page.total must be 1 to %d, and its index below that", maxPages)
	case p.Data == "" || len(p.Data) > pageSize || p.Index < p.Total-1 && len(p.Data) < pageSize:
		return model.BadRequest("review_page.data must have %d characters; only the last page may be shorter", pageSize)
	case strings.Trim(p.Data, base64Digits) != "":
		return model.BadRequest("review_page.data is not base64")
	}
	return nil
}

// addPage stores a page, and publishes the review once all are there. upload is nil before the first.
func (h *Hub) addPage(
	ctx context.Context, work model.Work, upload *model.StoredUpload, page ReviewPage,
) (added bool, err error) {
	if err := page.check(); err != nil {
		return false, err
	}
	if upload, err = h.uploadFor(ctx, work, upload, page); err != nil {
		return false, err
	}
	added, err = h.PutPart(ctx, *upload, page.Index, strings.NewReader(page.Data))
	// After a mismatch any stored page may be the wrong one, so it gives way.
	if work.Mismatched && model.HasCode(err, model.CodePartConflict) {
		if err = h.store.DropPart(ctx, upload.ID, page.Index); err == nil {
			added, err = h.PutPart(ctx, *upload, page.Index, strings.NewReader(page.Data))
		}
	}
	if err != nil {
		return false, err
	}
	current, err := h.store.Upload(ctx, model.Owner, upload.ID)
	if err != nil || current.Review != nil || len(current.Stored) < current.Parts {
		return added, err
	}
	addition := store.ReviewAddition{Upload: current.ID, KeepParts: true, ReplacesPreview: true}
	_, err = h.completeUpload(ctx, current, addition)
	return true, err
}

// uploadFor returns the upload that may take a page. A last page that fails the digest is refused here, before
// it is stored, so that the others stay: the client sends only that one again.
func (h *Hub) uploadFor(
	ctx context.Context, work model.Work, upload *model.StoredUpload, page ReviewPage,
) (*model.StoredUpload, error) {
	if upload != nil && (upload.SHA256 != page.Digest || upload.Parts != page.Total) {
		if !work.Mismatched || upload.Review != nil {
			return nil, model.Errorf(model.CodePageConflict, "earlier pages of this work had another digest or total")
		}
		if err := h.store.RestartWork(ctx, work); err != nil {
			return nil, err
		}
		upload = nil
	}
	var stored []model.StoredPart
	if upload != nil {
		stored = upload.Stored
	}
	fails, err := h.failsDigest(ctx, stored, page)
	switch {
	case err != nil:
		return nil, err
	case fails:
		if upload != nil {
			h.report("note a mismatch", h.store.MarkMismatched(ctx, work))
		}
		return nil, model.Errorf(model.CodeDigestMismatch,
			"the pages do not have the digest that they name; send the right ones")
	case upload != nil:
		return upload, nil
	}
	request := model.UploadRequest{Publication: work.Publication, SHA256: page.Digest, Parts: page.Total}
	begun, _, err := h.store.BeginUpload(ctx, request)
	return &begun, err
}

// failsDigest reports whether page is the only one missing, and the whole would not have its digest.
func (h *Hub) failsDigest(ctx context.Context, stored []model.StoredPart, page ReviewPage) (bool, error) {
	isPage := func(p model.StoredPart) bool { return p.Number == page.Index }
	if len(stored) != page.Total-1 || slices.ContainsFunc(stored, isPage) {
		return false, nil
	}
	digest := sha256.New()
	if err := h.copyParts(ctx, digest, stored[:page.Index]...); err != nil {
		return false, err
	}
	_, _ = io.WriteString(digest, page.Data)
	err := h.copyParts(ctx, digest, stored[page.Index:]...)
	return hex.EncodeToString(digest.Sum(nil)) != page.Digest, err
}

// WorkPage returns a page of a work's archive with the status ready, or none with pending or unavailable.
func (h *Hub) WorkPage(ctx context.Context, work model.Work, index int) (status string, page *ReviewPage, err error) {
	if err := model.CheckContents(work.ReviewStatus); err != nil {
		return "", nil, err
	}
	upload, err := h.uploadOf(ctx, work)
	switch {
	case err != nil || upload == nil:
		return "unavailable", nil, err
	case upload.Review == nil:
		return "pending", nil, nil
	case index < 0 || index >= len(upload.Stored):
		return "", nil, model.BadRequest("this review has pages 0 to %d", upload.Parts-1)
	}
	var data strings.Builder
	err = h.copyParts(ctx, &data, upload.Stored[index])
	return "ready", &ReviewPage{Digest: upload.SHA256, Index: index, Total: upload.Parts, Data: data.String()}, err
}
