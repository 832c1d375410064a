package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"

	"github.com/quire-review/quire/internal/model"
)

// $1 is a thread.
const (
	waitingInThread  = ` FROM waiting WHERE comment IN (SELECT id FROM comments WHERE thread = $1)`
	isThreadArchived = `EXISTS (SELECT 1 FROM threads t JOIN rooms ON rooms.name = t.room
		WHERE t.id = $1 AND rooms.archived_at IS NOT NULL)`
)

// Waiting returns the newest comments in the caller's inbox.
func (s *Store) Waiting(ctx context.Context, caller model.Caller, limit int) ([]model.WaitingComment, error) {
	scan := func(rows *sql.Rows, c *model.WaitingComment) error {
		var origin []byte
		err := rows.Scan(&c.ID, &c.Thread, &c.Author.Kind, &c.Author.Name, &c.State, millis{&c.CreatedAt}, &c.Body,
			&c.Turn.ID, &c.Turn.Room, &c.Turn.Status, &origin)
		if err != nil {
			return err
		}
		return json.Unmarshal(origin, &c.Origin)
	}
	return all(ctx, s.db, scan, `SELECT c.id, c.thread, c.author_kind, c.author_name, c.state, c.created_at, c.body,
		r.id, r.room, r.status, t.origin
		FROM (SELECT comment FROM waiting WHERE person = $1 AND archived = false
			ORDER BY sequence DESC LIMIT `+strconv.Itoa(limit)+`) AS newest
		JOIN comments c ON c.id = newest.comment JOIN threads t ON t.id = c.thread JOIN reviews r ON r.id = t.review
		ORDER BY c.sequence DESC`, caller.ID)
}

// Dismiss takes an agent's comment out of the caller's inbox, and with earlierToo all of agents before it.
func (s *Store) Dismiss(ctx context.Context, caller model.Caller, comment string, earlierToo bool) error {
	which := `comment = $2`
	if earlierToo {
		which = `sequence <= (SELECT sequence FROM comments WHERE id = $2)`
	}
	return s.writeOne(ctx, `DELETE FROM waiting WHERE person = $1 AND NOT held AND `+which,
		caller.ID, model.FitName(comment))
}

// addWaitingReply puts an agent's comment in the inbox of the owner, and of each guest who has written in its thread.
// It takes the place of the agent's earlier one there.
func (w *writer) addWaitingReply(thread, comment string) {
	w.dropWaitingReplies(thread)
	w.exec(`INSERT INTO waiting SELECT c.id, people.author, c.sequence, false, false FROM comments c, (
		SELECT author FROM comments WHERE thread = $1 AND author_kind = 'guest' AND state <> 'draft'
		UNION SELECT CAST($3 AS TEXT)) AS people WHERE c.id = $2`, thread, comment, model.OwnerID)
}

func (w *writer) dropWaitingReplies(thread string) {
	w.exec(`DELETE`+waitingInThread+` AND NOT held`, thread)
}

// updateWaiting follows a change of states in a thread. It lists the held comments anew, but for a forge's, and drops
// an agent's for whoever has since sent a reply.
func (w *writer) updateWaiting(thread string) {
	w.exec(`DELETE`+waitingInThread+` AND (held OR EXISTS (SELECT 1 FROM comments c WHERE c.thread = $1
		AND c.author = waiting.person AND c.sequence > waiting.sequence AND c.state <> 'draft'))`, thread)
	w.exec(`INSERT INTO waiting SELECT id, CAST($2 AS TEXT), sequence, true, `+isThreadArchived+`
		FROM comments WHERE thread = $1 AND state = 'held' AND author NOT LIKE 'forge:%'`, thread, model.OwnerID)
}

// archiveWaiting takes a room's comments out of every inbox, or puts them back.
func (w *writer) archiveWaiting(room string, archived bool) {
	w.exec(`UPDATE waiting SET archived = $2 WHERE comment IN (
		SELECT c.id FROM threads t JOIN comments c ON c.thread = t.id WHERE t.room = $1)`, room, archived)
}
