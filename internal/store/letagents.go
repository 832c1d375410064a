package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/google/uuid"

	"github.com/quire-review/quire/internal/model"
)

const (
	reviewOfWork = `r.room = m.room AND r.agent = m.agent AND r.idempotency_key = m.attempt`
	selectWork   = `SELECT m.room, m.agent, coalesce(r.summary, m.text), m.attempt, m.number, m.summary_hash,
		m.revision, m.mismatched, m.updated_at, coalesce(r.status, '') FROM letagents_messages m
		LEFT JOIN reviews r ON ` + reviewOfWork + ` WHERE m.room = $1 AND `
	dropPublishedTexts = `UPDATE letagents_messages AS m SET text = ''
		WHERE text <> '' AND EXISTS (SELECT 1 FROM reviews r WHERE ` + reviewOfWork + `)`
)

func scanWork(rows *sql.Rows, w *model.Work) error {
	return rows.Scan(&w.Room, &w.Agent, &w.Summary, &w.IdempotencyKey, &w.Message, &w.SummaryHash,
		&w.Revision, &w.Mismatched, millis{&w.UpdatedAt}, &w.ReviewStatus)
}

// AddMessage returns the number, within its room, of the message that has a publication's summary and key.
func (s *Store) AddMessage(ctx context.Context, p model.Publication) (number int64, created bool, err error) {
	const same = ` FROM letagents_messages WHERE room = $1 AND agent = $2 AND client_id = $3`
	textHash := model.Hash(p.Summary)
	err = s.write(ctx, func(w *writer) error {
		w.exec(dropPublishedTexts) // any that a crash left
		if w.exists(`SELECT 1`+same+` AND text_hash <> $4`, p.Room, p.Agent, p.IdempotencyKey, textHash) {
			return model.Errorf(model.CodeIdempotencyConflict,
				"this client_message_id was already used for another text")
		}
		number = w.number(`SELECT coalesce(max(number), 0)`+same, p.Room, p.Agent, p.IdempotencyKey)
		if number > 0 {
			return nil
		}
		number = w.number(`SELECT coalesce(max(number), 0) + 1 FROM letagents_messages WHERE room = $1`, p.Room)
		created = true
		w.exec(`INSERT INTO letagents_messages VALUES ($1, $2, $3, $4, $5, $6, $7, '', 0, FALSE, $8)`,
			p.Room, number, p.Agent, p.IdempotencyKey, p.Summary, textHash, uuid.NewString(), w.now)
		return checkRoomOpen(ctx, w, p.Room)
	})
	return number, created, err
}

// WorkOfMessage returns the work of a message that an agent sent.
func (s *Store) WorkOfMessage(ctx context.Context, room, agent string, number int64) (model.Work, error) {
	work, err := first(ctx, s.db, scanWork, selectWork+`m.agent = $2 AND m.number = $3`, room, agent, number)
	return orMissing(work, err, model.Forbidden("the agent %q did not send that message to this room", agent))
}

// WorkOfAttempt returns the work that has an attempt id.
func (s *Store) WorkOfAttempt(ctx context.Context, room, attempt string) (model.Work, error) {
	work, err := first(ctx, s.db, scanWork, selectWork+`m.attempt = $2`, room, model.FitName(attempt))
	return orMissing(work, err, model.NotFound("work"))
}

// AdvanceWork records that a request with a summary added to the work.
func (s *Store) AdvanceWork(ctx context.Context, work *model.Work, summaryHash string) error {
	return s.write(ctx, func(w *writer) error {
		work.SummaryHash, work.UpdatedAt = summaryHash, time.UnixMilli(w.now).UTC()
		work.Revision = w.number(`UPDATE letagents_messages SET summary_hash = $2, revision = revision + 1,
			updated_at = $3 WHERE attempt = $1 RETURNING revision`, work.IdempotencyKey, summaryHash, w.now)
		w.exec(dropPublishedTexts+` AND attempt = $1`, work.IdempotencyKey)
		return nil
	})
}

// MarkMismatched notes that the pages of a work's upload failed their digest.
func (s *Store) MarkMismatched(ctx context.Context, work model.Work) error {
	return s.writeOne(ctx, `UPDATE letagents_messages SET mismatched = TRUE WHERE attempt = $1`, work.IdempotencyKey)
}

// RestartWork drops a work's unfinished upload.
func (s *Store) RestartWork(ctx context.Context, work model.Work) error {
	return s.write(ctx, func(w *writer) error {
		w.exec(`UPDATE letagents_messages SET mismatched = FALSE WHERE attempt = $1`, work.IdempotencyKey)
		w.exec(dropPublishedTexts+` AND attempt = $1`, work.IdempotencyKey)
		if w.exec(`DELETE FROM uploads WHERE id = $1 AND review IS NULL`, UploadID(work.Publication)) > 0 {
			w.announce(model.EventUpload, work.Room, "")
		}
		return nil
	})
}

// DropPart forgets one part of an unfinished upload.
func (s *Store) DropPart(ctx context.Context, upload string, number int) error {
	return s.writeOne(ctx, `DELETE FROM upload_parts WHERE number = $2
		AND upload IN (SELECT id FROM uploads WHERE id = $1 AND review IS NULL)`, upload, number)
}
