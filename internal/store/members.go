package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/quire-review/quire/internal/model"
)

const maxMembers = 100

const selectMembers = `SELECT name, purpose, room, agent, repository FROM members WHERE composite = $1`

func scanMember(rows *sql.Rows, m *model.Member) error {
	return rows.Scan(&m.Name, &m.Purpose, &m.Room, &m.Agent, &m.Repository)
}

// AddMember adds a workspace to a composite.
func (s *Store) AddMember(
	ctx context.Context, caller model.Caller, room, name string, change model.MemberChange,
) error {
	return s.changeComposite(ctx, caller, room, name, func(w *writer, c composite) error {
		if change.Agent == nil {
			return model.BadRequest("name the agent whose workspace the member is")
		}
		if w.number(`SELECT count(*) FROM members WHERE composite = $1`, c.id) >= maxMembers {
			return model.BadRequest("a composite has at most %d members", maxMembers)
		}
		var member model.Member
		member.Room = room
		return w.insertMember(caller, c, member, change)
	})
}

// UpdateMember changes a member's name, purpose or workspace.
func (s *Store) UpdateMember(
	ctx context.Context, caller model.Caller, room, name, member string, change model.MemberChange,
) error {
	return s.changeComposite(ctx, caller, room, name, func(w *writer, c composite) error {
		found, err := w.takeMember(c, member)
		if err != nil {
			return err
		}
		return w.insertMember(caller, c, found, change)
	})
}

// RemoveMember takes a member out of a composite. Its workspace stays as it is.
func (s *Store) RemoveMember(ctx context.Context, caller model.Caller, room, name, member string) error {
	return s.changeComposite(ctx, caller, room, name, func(w *writer, c composite) error {
		_, err := w.takeMember(c, member)
		return err
	})
}

func (w *writer) takeMember(c composite, name string) (model.Member, error) {
	found, err := first(w.ctx, w, scanMember, selectMembers+` AND name = $2`, c.id, model.FitName(name))
	w.exec(`DELETE FROM members WHERE composite = $1 AND name = $2`, c.id, model.FitName(name))
	return orMissing(found, err, model.NotFound("member"))
}

func (w *writer) insertMember(caller model.Caller, c composite, m model.Member, change model.MemberChange) error {
	assign(&m.Name, change.Name)
	assign(&m.Purpose, change.Purpose)
	if err := checkNameAndPurpose("the member's name", m.Name, m.Purpose); err != nil {
		return err
	}
	if change.Room != nil || change.Agent != nil || change.Repository != nil {
		assign(&m.Room, change.Room)
		assign(&m.Agent, change.Agent)
		var err error
		if m.Repository, err = w.findRepository(caller, m.Room, m.Agent, change.Repository); err != nil {
			return err
		}
	}
	const same = `SELECT 1 FROM members WHERE composite = $1 AND room = $2 AND agent = $3 AND repository = $4`
	if w.exists(same, c.id, m.Room, m.Agent, m.Repository) {
		return model.Errorf(model.CodeAlreadyMember, "that workspace is already a member of %q", c.Name)
	}
	const insert = `INSERT INTO members VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`
	if w.exec(insert, c.id, m.Name, m.Purpose, m.Room, m.Agent, m.Repository) == 0 {
		return model.Errorf(model.CodeNameTaken, "%q already has a member named %q", c.Name, m.Name)
	}
	return nil
}

// findRepository checks that a workspace exists. With no repository named, the agent must have only one.
func (w *writer) findRepository(caller model.Caller, room, agent string, named *string) (string, error) {
	repositories, err := all(w.ctx, w, scanOne[string],
		`SELECT repository FROM workspaces WHERE room = $1 AND agent = $2 AND $3 ORDER BY 1`,
		model.FitName(room), model.FitName(agent), caller.In(room))
	switch {
	case err != nil:
		return "", err
	case named != nil && slices.Contains(repositories, *named):
		return *named, nil
	case named == nil && len(repositories) == 1:
		return repositories[0], nil
	case len(repositories) > 0:
		return "", model.BadRequest("name one of the repositories of %q: %q", agent, repositories)
	}
	return "", model.Errorf(model.CodeNotFound, "%q has published nothing in the room %q; "+
		"a member is an agent's workspace, and composites do not nest", agent, room)
}
