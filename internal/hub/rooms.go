package hub

import (
	"context"

	"github.com/quire-review/quire/internal/model"
)

// Rooms returns the caller's rooms, the last active first.
func (h *Hub) Rooms(ctx context.Context, caller model.Caller) ([]model.Room, error) {
	return h.store.Rooms(ctx, caller)
}

// Room returns a room that the caller may know of.
func (h *Hub) Room(ctx context.Context, caller model.Caller, name string) (model.Room, error) {
	return h.store.Room(ctx, caller, name)
}

// SetArchived closes a room to changes and takes it out of the inbox, or opens it again.
func (h *Hub) SetArchived(ctx context.Context, caller model.Caller, room string, archived bool) error {
	if err := caller.Require(model.RoleOwner); err != nil {
		return err
	}
	if _, err := h.store.Room(ctx, caller, room); err != nil {
		return err
	}
	return h.store.SetArchived(ctx, room, archived)
}

// Workspaces returns the workspaces of a room with their latest turns, the last active first.
func (h *Hub) Workspaces(ctx context.Context, caller model.Caller, room string) ([]model.Workspace, error) {
	if err := caller.RequireIn(room, model.RoleRead); err != nil {
		return nil, err
	}
	return h.store.Workspaces(ctx, caller, room)
}

// Digest sums up the last "day" or "week" of a room, or of all the caller's open rooms.
func (h *Hub) Digest(ctx context.Context, caller model.Caller, room, period string) (model.Digest, error) {
	return h.store.Digest(ctx, caller, room, period)
}
