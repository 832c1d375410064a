package client

import (
	"context"
	"net/http"
	"net/url"

	"github.com/quire-review/quire/internal/model"
)

// inRoom is a request about a room. An empty room means the token's.
func inRoom(method, path, room string, body any) request {
	return request{method: method, path: path, query: query("room", room), json: body}
}

// Rooms lists the rooms that the caller may know of.
func (c *Client) Rooms(ctx context.Context) ([]model.Room, error) {
	reply, err := call[struct{ Rooms []model.Room }](ctx, c, request{method: http.MethodGet, path: "/rooms"})
	return reply.Rooms, err
}

// SetArchived archives a room, or brings it back.
func (c *Client) SetArchived(ctx context.Context, room string, archived bool) error {
	path := "/rooms/unarchive"
	if archived {
		path = "/rooms/archive"
	}
	return c.send(ctx, inRoom(http.MethodPost, path, room, nil))
}

// Workspaces lists a room's workspaces.
func (c *Client) Workspaces(ctx context.Context, room string) ([]model.Workspace, error) {
	reply, err := call[struct{ Workspaces []model.Workspace }](ctx, c, inRoom(http.MethodGet, "/workspaces", room, nil))
	return reply.Workspaces, err
}

// Digest sums up the last day or week, in one room or in all.
func (c *Client) Digest(ctx context.Context, room, period string) (model.Digest, error) {
	return call[model.Digest](ctx, c, request{method: http.MethodGet, path: "/digest", query: query("room", room, "period", period)})
}

func compositePath(name string) string { return "/composites/" + url.PathEscape(name) }

func memberPath(name, member string) string {
	return compositePath(name) + "/members/" + url.PathEscape(member)
}

// Composites lists a room's composites with their members.
func (c *Client) Composites(ctx context.Context, room string) ([]model.Composite, error) {
	reply, err := call[struct{ Composites []model.Composite }](ctx, c, inRoom(http.MethodGet, "/composites", room, nil))
	return reply.Composites, err
}

// Composite returns one composite.
func (c *Client) Composite(ctx context.Context, room, name string) (model.Composite, error) {
	return call[model.Composite](ctx, c, inRoom(http.MethodGet, compositePath(name), room, nil))
}

// CreateComposite makes a composite with no members.
func (c *Client) CreateComposite(ctx context.Context, room string, change model.CompositeChange) (model.Composite, error) {
	return call[model.Composite](ctx, c, inRoom(http.MethodPost, "/composites", room, change))
}

// UpdateComposite changes a composite's name or purpose.
func (c *Client) UpdateComposite(ctx context.Context, room, name string, change model.CompositeChange) (model.Composite, error) {
	return call[model.Composite](ctx, c, inRoom(http.MethodPatch, compositePath(name), room, change))
}

// DissolveComposite removes a composite and leaves its members' workspaces as they are.
func (c *Client) DissolveComposite(ctx context.Context, room, name string) error {
	return c.send(ctx, inRoom(http.MethodDelete, compositePath(name), room, nil))
}

// AddMember adds a workspace to a composite.
func (c *Client) AddMember(ctx context.Context, room, name string, change model.MemberChange) (model.Composite, error) {
	return call[model.Composite](ctx, c, inRoom(http.MethodPost, compositePath(name)+"/members", room, change))
}

// UpdateMember changes a member of a composite.
func (c *Client) UpdateMember(ctx context.Context, room, name, member string, change model.MemberChange) (model.Composite, error) {
	return call[model.Composite](ctx, c, inRoom(http.MethodPatch, memberPath(name, member), room, change))
}

// RemoveMember takes a member out of a composite.
func (c *Client) RemoveMember(ctx context.Context, room, name, member string) (model.Composite, error) {
	return call[model.Composite](ctx, c, inRoom(http.MethodDelete, memberPath(name, member), room, nil))
}

// Me says who the caller is.
func (c *Client) Me(ctx context.Context) (model.Caller, error) {
	return call[model.Caller](ctx, c, request{method: http.MethodGet, path: "/me"})
}

// CreateToken makes a token. Only this reply holds its secret.
func (c *Client) CreateToken(ctx context.Context, token model.TokenRequest) (model.Token, error) {
	return call[model.Token](ctx, c, request{method: http.MethodPost, path: "/tokens", json: token})
}

// Tokens lists the tokens of one room, or of all.
func (c *Client) Tokens(ctx context.Context, room string) ([]model.Token, error) {
	reply, err := call[struct{ Tokens []model.Token }](ctx, c, inRoom(http.MethodGet, "/tokens", room, nil))
	return reply.Tokens, err
}

// RevokeToken ends a token, its sessions and its event streams.
func (c *Client) RevokeToken(ctx context.Context, id string) error {
	return c.send(ctx, request{method: http.MethodDelete, path: "/tokens/" + url.PathEscape(id)})
}
