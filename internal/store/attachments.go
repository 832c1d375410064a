package store

import (
	"context"
	"database/sql"

	"github.com/quire-review/quire/internal/model"
)

const selectAttachments = `SELECT a.id, a.name, a.mime_type, a.image, a.size, a.blob, coalesce(a.comment, '')
	FROM attachments a`

func scanAttachment(rows *sql.Rows, a *model.StoredAttachment) error {
	return rows.Scan(&a.ID, &a.Name, &a.MIMEType, &a.Image, &a.Size, &a.Blob, &a.Comment)
}

// AddAttachment records a file whose blob is durable, and returns its id. It expires unless a comment names it.
func (s *Store) AddAttachment(
	ctx context.Context, by model.Person, turn string, a model.StoredAttachment, lease Lease,
) (string, error) {
	id := newID()
	return id, s.write(ctx, func(w *writer) error {
		if _, err := w.liveReview(turn); err != nil {
			return err
		}
		w.exec(`INSERT INTO attachments VALUES ($1, $2, $3, NULL, 0, $4, $5, $6, $7, $8, $9)`,
			id, turn, by.ID, a.Name, a.MIMEType, a.Image, a.Size, a.Blob, w.now)
		w.release(lease)
		return nil
	})
}

// Attachment returns a file that the caller has uploaded, or that is part of a comment which the caller may read.
func (s *Store) Attachment(ctx context.Context, caller model.Caller, id string) (model.StoredAttachment, error) {
	c := new(condition)
	c.and(`a.id = ?`, model.FitName(id))
	c.and(`(a.author = ? OR `+readableBy(caller.Person())+`)`, caller.ID)
	c.inRoomsOf(caller)
	found, err := first(ctx, s.db, scanAttachment,
		selectAttachments+` JOIN reviews r ON r.id = a.review
			LEFT JOIN comments c ON c.id = a.comment`+c.String(), c.args...)
	return orMissing(found, err, model.NotFound("attachment"))
}

// attach makes files the only attachments of a comment. They move to its turn, so that they go when it does.
func (w *writer) attach(by model.Person, comment, turn string, files []string) error {
	w.exec(`UPDATE attachments SET position = -1 WHERE comment = $1`, comment)
	for position, id := range files {
		id = model.FitName(id)
		moved := w.exec(`UPDATE attachments SET comment = $3, review = $4, position = $5
			WHERE id = $1 AND author = $2 AND (comment IS NULL OR comment = $3)
			AND (SELECT room FROM reviews WHERE id = attachments.review) = (SELECT room FROM reviews WHERE id = $4)`,
			id, by.ID, comment, turn, position)
		if moved == 0 {
			return model.BadRequest("the attachment %q is not a file that you have uploaded here "+
				"and no other comment uses; attach it again", id)
		}
	}
	w.exec(`DELETE FROM attachments WHERE comment = $1 AND position = -1`, comment)
	size := w.number(`SELECT coalesce(sum(size), 0) FROM attachments WHERE comment = $1`, comment)
	if size > model.MaxAttachmentBytes {
		return model.ErrAttachmentsTooLarge
	}
	return nil
}
