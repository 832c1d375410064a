package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/quire-review/quire/internal/model"
)

const maxPurposeBytes = 1000

type composite struct {
	id string
	model.Composite
}

const selectComposites = `SELECT id, room, name, purpose FROM composites WHERE room = $1`

func scanComposite(rows *sql.Rows, c *composite) error {
	return rows.Scan(&c.id, &c.Room, &c.Name, &c.Purpose)
}

func findComposite(ctx context.Context, q querier, room, name string) (composite, error) {
	found, err := first(ctx, q, scanComposite, selectComposites+` AND name = $2`, room, model.FitName(name))
	return orMissing(found, err, model.NotFound("composite"))
}

// CompositeNames returns the names of a room's composites, in order.
func (s *Store) CompositeNames(ctx context.Context, room string) ([]string, error) {
	return all(ctx, s.db, scanOne[string], `SELECT name FROM composites WHERE room = $1 ORDER BY name`, room)
}

// Composite returns a composite with those of its members that the caller may know of.
func (s *Store) Composite(ctx context.Context, caller model.Caller, room, name string) (model.Composite, error) {
	found, err := findComposite(ctx, s.db, room, name)
	if err != nil {
		return model.Composite{}, err
	}
	members, err := all(ctx, s.db, scanMember, selectMembers+` ORDER BY name`, found.id)
	found.Members = slices.DeleteFunc(members, func(m model.Member) bool { return !caller.In(m.Room) })
	for i, member := range found.Members {
		if found.Members[i].Workspace, err = s.Workspace(ctx, caller, member.WorkspaceKey); err != nil {
			break
		}
	}
	return found.Composite, err
}

// CreateComposite makes a composite without members.
func (s *Store) CreateComposite(ctx context.Context, room string, change model.CompositeChange) error {
	return s.write(ctx, func(w *writer) error {
		if err := checkRoomOpen(ctx, w, room); err != nil {
			return err
		}
		w.touchRoom(room)
		w.announce(model.EventComposite, room, "")
		return w.saveComposite(composite{id: newID(), Composite: model.Composite{Room: room}}, change)
	})
}

// UpdateComposite renames a composite or changes its purpose.
func (s *Store) UpdateComposite(
	ctx context.Context, caller model.Caller, room, name string, change model.CompositeChange,
) error {
	save := func(w *writer, c composite) error { return w.saveComposite(c, change) }
	return s.changeComposite(ctx, caller, room, name, save)
}

// DissolveComposite removes a composite. Its members stay as they are.
func (s *Store) DissolveComposite(ctx context.Context, caller model.Caller, room, name string) error {
	return s.changeComposite(ctx, caller, room, name, func(w *writer, c composite) error {
		w.exec(`DELETE FROM composites WHERE id = $1`, c.id)
		return nil
	})
}

func (s *Store) changeComposite(
	ctx context.Context, caller model.Caller, room, name string, change func(*writer, composite) error,
) error {
	return s.write(ctx, func(w *writer) error {
		if err := caller.RequireIn(room, model.RolePublish); err != nil {
			return err
		}
		found, err := findComposite(ctx, w, room, name)
		if err != nil {
			return err
		}
		spansRooms := w.exists(`SELECT 1 FROM members WHERE composite = $1 AND room <> $2`, found.id, room)
		if err := caller.CheckCompositeChange(spansRooms); err != nil {
			return err
		}
		if err := checkRoomOpen(ctx, w, room); err != nil {
			return err
		}
		w.announce(model.EventComposite, room, "")
		return change(w, found)
	})
}

func (w *writer) saveComposite(c composite, change model.CompositeChange) error {
	assign(&c.Name, change.Name)
	assign(&c.Purpose, change.Purpose)
	if err := checkNameAndPurpose("the composite's name", c.Name, c.Purpose); err != nil {
		return err
	}
	if w.exists(`SELECT 1 FROM composites WHERE room = $1 AND name = $2 AND id <> $3`, c.Room, c.Name, c.id) {
		return model.Errorf(model.CodeNameTaken, "this room already has a composite named %q", c.Name)
	}
	w.exec(`INSERT INTO composites VALUES ($1, $2, $3, $4) ON CONFLICT (id) DO UPDATE SET name = $3, purpose = $4`,
		c.id, c.Room, c.Name, c.Purpose)
	return nil
}

// assign sets a field to what a change gives for it, if that gives anything.
func assign[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func checkNameAndPurpose(what, name, purpose string) error {
	if err := model.CheckName(what, name); err != nil {
		return err
	}
	return model.CheckText("the purpose", purpose, maxPurposeBytes)
}
