package hub

import (
	"context"

	"github.com/quire-review/quire/internal/model"
)

// CreateToken makes a token, and its room if that is new. Only the result holds the secret.
func (h *Hub) CreateToken(ctx context.Context, caller model.Caller, request model.TokenRequest) (model.Token, error) {
	if err := caller.Require(model.RoleOwner); err != nil {
		return model.Token{}, err
	}
	return h.store.CreateToken(ctx, request)
}

// Tokens lists the tokens of one room or, for an empty name, of all, the newest first.
func (h *Hub) Tokens(ctx context.Context, caller model.Caller, room string) ([]model.Token, error) {
	if err := caller.Require(model.RoleOwner); err != nil {
		return nil, err
	}
	return h.store.Tokens(ctx, room)
}

// RevokeToken ends a token, and with it its sessions and event streams.
func (h *Hub) RevokeToken(ctx context.Context, caller model.Caller, id string) error {
	if err := caller.Require(model.RoleOwner); err != nil {
		return err
	}
	return h.store.RevokeToken(ctx, id)
}

// TokenHolder returns who holds a token, or nil if that is unknown, expired or revoked.
func (h *Hub) TokenHolder(ctx context.Context, credential model.Credential) (*model.Caller, error) {
	token, err := h.store.Token(ctx, credential)
	if token == nil {
		return nil, err
	}
	return &model.Caller{ID: token.ID, Role: token.Role, Room: token.Room, Agent: token.Agent, Name: token.Name}, nil
}
