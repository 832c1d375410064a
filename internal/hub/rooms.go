package hub

import (
	"context"

	"github.com/quire-review/quire/internal/model"
)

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

// CompositeNames returns the names of a room's composites, in order.
func (h *Hub) CompositeNames(ctx context.Context, caller model.Caller, room string) ([]string, error) {
	if err := caller.RequireIn(room, model.RoleRead); err != nil {
		return nil, err
	}
	return h.store.CompositeNames(ctx, room)
}

// Composite returns a composite with those of its members that the caller may know of.
func (h *Hub) Composite(ctx context.Context, caller model.Caller, room, name string) (model.Composite, error) {
	if err := caller.RequireIn(room, model.RoleRead); err != nil {
		return model.Composite{}, err
	}
	return h.store.Composite(ctx, caller, room, name)
}

// CreateComposite makes a composite without members.
func (h *Hub) CreateComposite(
	ctx context.Context, caller model.Caller, room string, change model.CompositeChange,
) error {
	if err := caller.RequireIn(room, model.RolePublish); err != nil {
		return err
	}
	return h.store.CreateComposite(ctx, room, change)
}
