package client

import (
	"context"
	"net/url"

	"github.com/quire-review/quire/internal/model"
)

// in names the room that a request is about. An empty room means the token's.
func (r request) in(room string) request { return r.with("room", room) }

// Rooms lists the rooms that the caller may know of.
func (c *Client) Rooms(ctx context.Context) ([]model.Room, error) {
	reply, err := call[struct{ Rooms []model.Room }](ctx, c, get("/rooms"))
	return reply.Rooms, err
}

// SetArchived archives a room, or brings it back.
func (c *Client) SetArchived(ctx context.Context, room string, archived bool) error {
	path := "/rooms/unarchive"
	if archived {
		path = "/rooms/archive"
	}
	return c.send(ctx, post(path, nil).in(room))
}

// Workspaces lists a room's workspaces.
func (c *Client) Workspaces(ctx context.Context, room string) ([]model.Workspace, error) {
	reply, err := call[struct{ Workspaces []model.Workspace }](ctx, c, get("/workspaces").in(room))
	return reply.Workspaces, err
}

// Digest sums up the last day or week, in one room or in all.
func (c *Client) Digest(ctx context.Context, room, period string) (model.Digest, error) {
	return call[model.Digest](ctx, c, get("/digest").in(room).with("period", period))
}

func compositePath(name string) string { return "/composites/" + url.PathEscape(name) }

func memberPath(name, member string) string {
	return compositePath(name) + "/members/" + url.PathEscape(member)
}

// Composites lists a room's composites with their members.
func (c *Client) Composites(ctx context.Context, room string) ([]model.Composite, error) {
	reply, err := call[struct{ Composites []model.Composite }](ctx, c, get("/composites").in(room))
	return reply.Composites, err
}

// Composite returns one composite.
func (c *Client) Composite(ctx context.Context, room, name string) (model.Composite, error) {
	return call[model.Composite](ctx, c, get(compositePath(name)).in(room))
}

// CreateComposite makes a composite with no members.
func (c *Client) CreateComposite(ctx context.Context, room string, as model.CompositeChange) (model.Composite, error) {
	return call[model.Composite](ctx, c, post("/composites", as).in(room))
}

// UpdateComposite changes a composite's name or purpose.
func (c *Client) UpdateComposite(
	ctx context.Context, room, name string, change model.CompositeChange,
) (model.Composite, error) {
	return call[model.Composite](ctx, c, patch(compositePath(name), change).in(room))
}

// DissolveComposite removes a composite and leaves its members' workspaces as they are.
func (c *Client) DissolveComposite(ctx context.Context, room, name string) error {
	return c.send(ctx, remove(compositePath(name)).in(room))
}

// AddMember adds a workspace to a composite.
func (c *Client) AddMember(ctx context.Context, room, name string, change model.MemberChange) (model.Composite, error) {
	return call[model.Composite](ctx, c, post(compositePath(name)+"/members", change).in(room))
}

// UpdateMember changes a member of a composite.
func (c *Client) UpdateMember(
	ctx context.Context, room, name, member string, change model.MemberChange,
) (model.Composite, error) {
	return call[model.Composite](ctx, c, patch(memberPath(name, member), change).in(room))
}

// RemoveMember takes a member out of a composite.
func (c *Client) RemoveMember(ctx context.Context, room, name, member string) (model.Composite, error) {
	return call[model.Composite](ctx, c, remove(memberPath(name, member)).in(room))
}

// Me says who the caller is.
func (c *Client) Me(ctx context.Context) (model.Caller, error) {
	return call[model.Caller](ctx, c, get("/me"))
}

// CreateToken makes a token. Only this reply holds its secret.
func (c *Client) CreateToken(ctx context.Context, token model.TokenRequest) (model.Token, error) {
	return call[model.Token](ctx, c, post("/tokens", token))
}

// Tokens lists the tokens of one room, or of all.
func (c *Client) Tokens(ctx context.Context, room string) ([]model.Token, error) {
	reply, err := call[struct{ Tokens []model.Token }](ctx, c, get("/tokens").in(room))
	return reply.Tokens, err
}

// RevokeToken ends a token, its sessions and its event streams.
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	return c.send(ctx, remove("/tokens/"+url.PathEscape(id)))
}
