package model

import "cmp"

// IsOwner reports whether the caller holds the key. Everyone else is confined to the room of their token.
func (c Caller) IsOwner() bool { return c.Role == RoleOwner }

// Require refuses a caller whose role is less than role.
func (c Caller) Require(role Role) error {
	if !c.Role.Includes(role) {
		return Forbidden("this takes the role %s, and the token has the role %s", role, c.Role)
	}
	return nil
}

// In reports whether the caller may know of a room. Only the owner knows of reviews that have none.
func (c Caller) In(room string) bool { return c.IsOwner() || room != "" && c.Room == room }

// RequireIn is Require in a room, which does not exist for a caller who is not in it.
func (c Caller) RequireIn(room string, role Role) error {
	if !c.In(room) {
		return NotFound("room")
	}
	return c.Require(role)
}

// ActsAs reports whether the caller may publish, and read feedback, under an agent's name.
func (c Caller) ActsAs(agent string) bool { return c.Agent == "" || c.Agent == agent }

// ChooseRoom returns the room that a request names, or else the token's. It is empty for an owner who names none.
func (c Caller) ChooseRoom(named string) (string, error) {
	room := cmp.Or(named, c.Room)
	switch {
	case room == "":
		return "", nil
	case !c.In(room):
		return "", NotFound("room")
	}
	return room, CheckRoom(room)
}

// RoleIn returns what the caller may do with a room's comments. An archived room can only be read.
func (c Caller) RoleIn(room Room) Role {
	if room.Archived {
		return RoleRead
	}
	return c.Role
}

// CheckOpen refuses a change to an archived room.
func (r Room) CheckOpen() error {
	if r.Archived {
		return Errorf(CodeRoomArchived, "the room %q is archived; its owner can unarchive it", r.Name)
	}
	return nil
}

// Authorize completes a publication with the caller's room and agent, and refuses one that the caller may not make.
func (c Caller) Authorize(p Publication) (Publication, error) {
	if err := c.Require(RolePublish); err != nil {
		return p, err
	}
	p.Room = cmp.Or(p.Room, c.Room)
	p.Agent = cmp.Or(p.Agent, c.Agent, DefaultAgent)
	if err := p.check(); err != nil {
		return p, err
	}
	if !c.In(p.Room) {
		return p, Forbidden("this token is for the room %q only", c.Room)
	}
	if !c.ActsAs(p.Agent) {
		return p, Forbidden("this token may publish only as the agent %q", c.Agent)
	}
	return p, nil
}

// SeesUpload reports whether the caller may know of an upload, and so go on with it.
func (c Caller) SeesUpload(upload Upload) bool {
	return c.Role.Includes(RolePublish) && c.In(upload.Room) && c.ActsAs(upload.Agent)
}

// SeesEvent reports whether an event of the caller's room is for them.
func (c Caller) SeesEvent(event Event) bool {
	if event.Type == EventDraft {
		return event.Author == c.ID
	}
	return event.Type != EventTokenRevoked || c.IsOwner()
}

// CheckAgentOf refuses a caller who may not act for the agent of a turn, and a query that names another.
func (c Caller) CheckAgentOf(turn Review, q FeedbackQuery) error {
	if err := c.Require(RolePublish); err != nil {
		return err
	}
	otherRoom := q.Room != "" && q.Room != turn.Room
	otherAgent := q.Agent != "" && q.Agent != turn.Agent
	switch {
	case turn.Status == StatusDeleted:
		return ErrDeleted
	case !c.ActsAs(turn.Agent):
		return Forbidden("this token may act only as the agent %q", c.Agent)
	case turn.Room != "" && (otherRoom || otherAgent):
		return Forbidden("that review is a turn of the agent %q in the room %q", turn.Agent, turn.Room)
	}
	return nil
}

// CheckCompositeChange leaves a composite that has members in other rooms to the owner, who alone sees them.
func (c Caller) CheckCompositeChange(spansRooms bool) error {
	if spansRooms && !c.IsOwner() {
		return Forbidden("only the owner may change this composite")
	}
	return nil
}

// CheckEdit lets only its author edit a comment.
func (c Caller) CheckEdit(comment StoredComment) error {
	switch {
	case comment.Deleted:
		return NotFound("comment")
	case comment.AuthorID != c.ID:
		return Forbidden("only its author may edit a comment")
	}
	return nil
}

// CheckDelete lets its author and the owner delete a comment.
func (c Caller) CheckDelete(comment StoredComment) error {
	switch {
	case comment.Deleted:
		return NotFound("comment")
	case comment.AuthorID != c.ID && !c.IsOwner():
		return Forbidden("only its author or the owner may delete a comment")
	}
	return nil
}

// Person reads or writes comments.
type Person struct {
	ID string
	Author
	// Machine keeps from the person what a guest wrote and the owner has not forwarded.
	Machine bool
}

// Person returns the caller as a reader or writer of comments. A token that may publish is taken to be an agent's.
func (c Caller) Person() Person {
	if c.IsOwner() {
		return Person{ID: c.ID, Author: Author{Kind: AuthorOwner, Name: "Owner"}}
	}
	guest := Author{Kind: AuthorGuest, Name: cmp.Or(c.Name, "Guest")}
	return Person{ID: c.ID, Author: guest, Machine: c.Role == RolePublish}
}

// AgentNamed returns an agent as a person.
func AgentNamed(name string) Person {
	return Person{ID: "agent:" + name, Author: Author{Kind: AuthorAgent, Name: name}, Machine: true}
}

// HiddenStates lists the states in which others' comments are kept from the person.
func (p Person) HiddenStates() []CommentState {
	if p.Machine {
		return []CommentState{CommentDraft, CommentHeld, CommentDeclined}
	}
	return []CommentState{CommentDraft}
}
