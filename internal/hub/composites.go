package hub

import (
	"context"

	"github.com/quire-review/quire/internal/model"
)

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
func (h *Hub) CreateComposite(ctx context.Context, caller model.Caller, room string, change model.CompositeChange) error {
	if err := caller.RequireIn(room, model.RolePublish); err != nil {
		return err
	}
	return h.store.CreateComposite(ctx, room, change)
}

// UpdateComposite renames a composite or changes its purpose.
func (h *Hub) UpdateComposite(ctx context.Context, caller model.Caller, room, name string, change model.CompositeChange) error {
	return h.store.UpdateComposite(ctx, caller, room, name, change)
}

// DissolveComposite removes a composite. Its members stay as they are.
func (h *Hub) DissolveComposite(ctx context.Context, caller model.Caller, room, name string) error {
	return h.store.DissolveComposite(ctx, caller, room, name)
}

// AddMember adds a workspace to a composite.
func (h *Hub) AddMember(ctx context.Context, caller model.Caller, room, name string, change model.MemberChange) error {
	return h.store.AddMember(ctx, caller, room, name, change)
}

// UpdateMember changes a member's name, purpose or workspace.
func (h *Hub) UpdateMember(ctx context.Context, caller model.Caller, room, name, member string, change model.MemberChange) error {
	return h.store.UpdateMember(ctx, caller, room, name, member, change)
}

// RemoveMember takes a member out of a composite. Its workspace stays as it is.
func (h *Hub) RemoveMember(ctx context.Context, caller model.Caller, room, name, member string) error {
	return h.store.RemoveMember(ctx, caller, room, name, member)
}
