package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"time"

	"github.com/quire-review/quire/internal/model"
)

// Work is a message of the letagents protocol, with the state of the work that follows it.
type Work struct {
	// Publication has the message's text as its summary, and the work's attempt id as its key.
	model.Publication
	Message int64
	// SummaryHash identifies the previews that came with the work.
	SummaryHash string
	// Revision counts the requests that added to the work.
	Revision int64
	// Mismatched says that the pages of the current upload once failed their digest.
	Mismatched bool
	UpdatedAt  time.Time
	// ReviewStatus is empty while there is no review.
	ReviewStatus string
}

const (
	reviewOfWork = `r.room = m.room AND r.agent = m.agent AND r.idempotency_key = m.attempt`
	selectWork   = `SELECT m.room, m.agent, coalesce(r.summary, m.text), m.attempt, m.number, m.summary_hash, m.revision, m.mismatched,
		m.updated_at, coalesce(r.status, '') FROM letagents_messages m LEFT JOIN reviews r ON ` + reviewOfWork + ` WHERE m.room = $1 AND `
	dropPublishedTexts = `UPDATE letagents_messages AS m SET text = '' WHERE text <> '' AND EXISTS (SELECT 1 FROM reviews r WHERE ` + reviewOfWork + `)`
)

func scanWork(rows *sql.Rows, w *Work) error {
	return rows.Scan(&w.Room, &w.Agent, &w.Summary, &w.IdempotencyKey, &w.Message, &w.SummaryHash, &w.Revision, &w.Mismatched,
		millis{&w.UpdatedAt}, &w.ReviewStatus)
}

// AddMessage returns the number, within its room, of the message that has a publication's summary and key.
func (s *Store) AddMessage(ctx context.Context, p model.Publication) (number int64, created bool, err error) {
	const same = ` FROM letagents_messages WHERE room = $1 AND agent = $2 AND client_id = $3`
	textHash := string(CredentialOf(p.Summary))
	err = s.write(ctx, func(w *writer) error {
		w.exec(dropPublishedTexts) // any that a crash left
		if w.exists(`SELECT 1`+same+` AND text_hash <> $4`, p.Room, p.Agent, p.IdempotencyKey, textHash) {
			return model.Errorf(model.CodeIdempotencyConflict, "this client_message_id was already used for another text")
		}
		if number = w.number(`SELECT coalesce(max(number), 0)`+same, p.Room, p.Agent, p.IdempotencyKey); number > 0 {
			return nil
		}
		number, created = w.number(`SELECT coalesce(max(number), 0) + 1 FROM letagents_messages WHERE room = $1`, p.Room), true
		w.exec(`INSERT INTO letagents_messages VALUES ($1, $2, $3, $4, $5, $6, $7, '', 0, FALSE, $8)`,
			p.Room, number, p.Agent, p.IdempotencyKey, p.Summary, textHash, newUUID(), w.now)
		return refuseArchived(ctx, w, p.Room)
	})
	return number, created, err
}

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // it never fails
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// WorkOfMessage returns the work of a message that an agent sent.
func (s *Store) WorkOfMessage(ctx context.Context, room, agent string, number int64) (Work, error) {
	work, err := first(ctx, s.db, scanWork, selectWork+`m.agent = $2 AND m.number = $3`, room, agent, number)
	return orMissing(work, err, model.Forbidden("the agent %q did not send that message to this room", agent))
}

// WorkOfAttempt returns the work that has an attempt id.
func (s *Store) WorkOfAttempt(ctx context.Context, room, attempt string) (Work, error) {
	work, err := first(ctx, s.db, scanWork, selectWork+`m.attempt = $2`, room, model.FitName(attempt))
	return orMissing(work, err, model.NotFound("work"))
}

// AdvanceWork records that a request with a summary added to the work.
func (s *Store) AdvanceWork(ctx context.Context, work *Work, summaryHash string) error {
	return s.write(ctx, func(w *writer) error {
		work.SummaryHash, work.UpdatedAt = summaryHash, time.UnixMilli(w.now).UTC()
		work.Revision = w.number(`UPDATE letagents_messages SET summary_hash = $2, revision = revision + 1, updated_at = $3
			WHERE attempt = $1 RETURNING revision`, work.IdempotencyKey, summaryHash, w.now)
		w.exec(dropPublishedTexts+` AND attempt = $1`, work.IdempotencyKey)
		return nil
	})
}

// MarkMismatched notes that the pages of a work's upload failed their digest.
func (s *Store) MarkMismatched(ctx context.Context, work Work) error {
	return s.write(ctx, func(w *writer) error {
		w.exec(`UPDATE letagents_messages SET mismatched = TRUE WHERE attempt = $1`, work.IdempotencyKey)
		return nil
	})
}

// RestartWork drops a work's unfinished upload.
func (s *Store) RestartWork(ctx context.Context, work Work) error {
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
	return s.write(ctx, func(w *writer) error {
		w.exec(`DELETE FROM upload_parts WHERE number = $2 AND upload IN (SELECT id FROM uploads WHERE id = $1 AND review IS NULL)`, upload, number)
		return nil
	})
}
