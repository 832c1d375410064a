package store

import (
	"context"
	"database/sql"

	"github.com/quire-review/quire/internal/model"
)

const selectRooms = `SELECT name, active_at, archived_at IS NOT NULL FROM rooms `

func scanRoom(rows *sql.Rows, r *model.Room) error {
	return rows.Scan(&r.Name, millis{&r.ActiveAt}, &r.Archived)
}

// Rooms returns the caller's rooms, the last active first.
func (s *Store) Rooms(ctx context.Context, caller model.Caller) ([]model.Room, error) {
	const query = selectRooms + `WHERE $1 OR name = $2 ORDER BY active_at DESC, name`
	return all(ctx, s.db, scanRoom, query, caller.IsOwner(), caller.Room)
}

// Room returns a room that the caller may know of.
func (s *Store) Room(ctx context.Context, caller model.Caller, name string) (model.Room, error) {
	if !caller.In(name) || model.CheckRoom(name) != nil {
		return model.Room{}, model.NotFound("room")
	}
	room, err := first(ctx, s.db, scanRoom, selectRooms+`WHERE name = $1`, name)
	return orMissing(room, err, model.NotFound("room"))
}

// SetArchived closes a room to changes and takes it out of the inbox, or opens it again.
func (s *Store) SetArchived(ctx context.Context, name string, archived bool) error {
	const archive = `UPDATE rooms SET archived_at = $2 WHERE name = $1 AND archived_at IS NULL`
	const unarchive = `UPDATE rooms SET archived_at = NULL WHERE name = $1 AND archived_at IS NOT NULL`
	return s.write(ctx, func(w *writer) error {
		switch {
		case archived && w.exec(archive, name, w.now) > 0:
			w.announce(model.EventArchived, name, "")
		case !archived && w.exec(unarchive, name) > 0:
			w.announce(model.EventUnarchived, name, "")
		}
		w.archiveUnseen(name, archived)
		w.archiveWaiting(name, archived)
		return nil
	})
}

func (w *writer) touchRoom(name string) {
	w.exec(`INSERT INTO rooms (name, active_at) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET active_at = $2`,
		name, w.now)
}

// CheckRoomOpen refuses early what a write in an archived room would refuse whatever the content.
func (s *Store) CheckRoomOpen(ctx context.Context, name string) error {
	return checkRoomOpen(ctx, s.db, name)
}

func checkRoomOpen(ctx context.Context, q querier, name string) error {
	room, err := first(ctx, q, scanRoom, selectRooms+`WHERE name = $1`, name)
	if room == nil {
		return err
	}
	return room.CheckOpen()
}
