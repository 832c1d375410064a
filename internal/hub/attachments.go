package hub

import (
	"cmp"
	"context"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/store"
)

const unknownType = "application/octet-stream"

// rasterTypes can be drawn, and hold nothing that runs.
var rasterTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// Attach stores a file for a comment of the caller's to name.
func (h *Hub) Attach(ctx context.Context, caller model.Caller, review store.Review, name, mimeType string, body io.Reader) (model.Attachment, error) {
	return h.attach(ctx, store.PersonOf(caller), review, name, mimeType, body)
}

func (h *Hub) attach(ctx context.Context, by store.Person, review store.Review, name, mimeType string, body io.Reader) (none model.Attachment, err error) {
	// Only a file's own name is kept, since agents and browsers save it under that.
	name = model.FitName(name[strings.LastIndexAny(name, `/\`)+1:])
	if strings.Trim(name, ".") == "" {
		return none, model.BadRequest("an attachment needs a file name")
	}
	turn, err := h.Store.Turn(ctx, review)
	if err = cmp.Or(err, h.Store.AdmitComments(ctx, review.Room)); err != nil {
		return none, err
	}
	draft, err := blob.NewDraft(h.Scratch)
	if err != nil {
		return none, err
	}
	defer draft.Discard()
	if _, err := io.Copy(draft, io.LimitReader(body, model.MaxAttachmentBytes+1)); err != nil {
		return none, err
	}
	if draft.Size() > model.MaxAttachmentBytes {
		return none, model.ErrAttachmentsTooLarge
	}
	head, err := io.ReadAll(io.NewSectionReader(draft, 0, 512))
	if err != nil {
		return none, err
	}
	file := model.Attachment{Name: name, Size: draft.Size()}
	file.MIMEType, file.Image = typeOf(head, mimeType)
	err = h.keep(ctx, draft, func(hold store.Hold) error {
		file.ID, err = h.Store.AddAttachment(ctx, by, turn.ID, store.Attachment{Attachment: file, Blob: draft.Key()}, hold)
		return err
	})
	file.URL = model.AttachmentPath(file.ID)
	return file, err
}

// typeOf lets only the bytes say that a file is a raster image. Any other type is a label, and no reply is sent as it.
func typeOf(head []byte, claimed string) (mimeType string, image bool) {
	if sniffed := http.DetectContentType(head); slices.Contains(rasterTypes, sniffed) {
		return sniffed, true
	}
	claimed, _, err := mime.ParseMediaType(claimed)
	if err != nil || !strings.Contains(claimed, "/") || len(claimed) > model.MaxNameBytes || slices.Contains(rasterTypes, claimed) {
		return unknownType, false
	}
	return claimed, false
}

func checkFileCount(count int) error {
	if count > model.MaxAttachments {
		return model.BadRequest("a comment has at most %d attachments", model.MaxAttachments)
	}
	return nil
}

func linked(files []model.Attachment) []model.Attachment {
	for i := range files {
		files[i].URL = model.AttachmentPath(files[i].ID)
	}
	return files
}
