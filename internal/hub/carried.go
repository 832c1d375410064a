package hub

import (
	"bytes"
	"context"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/archive"
)

// WithComments extends the archive of a review by the threads that the caller may read, and their images.
func (h *Hub) WithComments(
	ctx context.Context, caller model.Caller, review model.StoredReview, source driver.Source,
) (none driver.Source, err error) {
	reader := h.Driver.Open(source)
	description, err := reader.Describe(ctx)
	if err != nil {
		return none, err
	}
	section := carry.Section{Review: review.ID}
	for _, view := range description.Views {
		threads, err := h.AllThreads(ctx, caller, review, view.Name)
		if err != nil {
			return none, err
		}
		section.Add(view.Name, threads)
	}
	scope, err := h.ScopeOf(ctx, review)
	if err != nil {
		return none, err
	}
	imports, err := h.store.ImportRecords(ctx, scope)
	if err != nil {
		return none, err
	}
	section.NoteImports(imports)
	extensions, err := h.imagesOf(ctx, caller, section.Threads)
	if err != nil {
		return none, err
	}
	if carry.Carries(description) {
		earlier, err := carry.SectionOf(ctx, reader)
		if err != nil {
			return none, err
		}
		section.Inherit(earlier)
	}
	comments, err := section.Extension()
	if err != nil {
		return none, err
	}
	return pack.Extend(source, append(extensions, comments)...)
}

// imagesOf takes, oldest first, each attached image that still fits.
func (h *Hub) imagesOf(
	ctx context.Context, caller model.Caller, threads []carry.ArchivedThread,
) (images []archive.Extension, err error) {
	left := int64(carry.MaxImageBytes)
	for _, thread := range threads {
		for _, comment := range thread.Comments {
			for _, file := range comment.Attachments {
				if !file.Image || file.Size > left {
					continue
				}
				data, err := h.readAttachment(ctx, caller, file.ID)
				if err != nil {
					return nil, err
				}
				images = append(images, archive.Extension{Name: carry.ImagePrefix + file.ID, Data: data})
				left -= file.Size
			}
		}
	}
	return images, nil
}

func (h *Hub) readAttachment(ctx context.Context, caller model.Caller, id string) ([]byte, error) {
	file, err := h.store.Attachment(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	_, err = blob.Copy(ctx, &content, h.Blobs, file.Blob)
	return content.Bytes(), explainLoss(attachmentName(file), err)
}
