package model

import (
	"slices"
	"time"
)

// Role says what a caller may do. Each role may do all that the one before it may.
type Role string

// The roles, from least to most.
const (
	RoleRead    Role = "read"
	RoleComment Role = "comment"
	RolePublish Role = "publish"
	RoleOwner   Role = "owner"
)

var roles = []Role{RoleRead, RoleComment, RolePublish, RoleOwner}

// Includes reports whether r may do what other may.
func (r Role) Includes(other Role) bool {
	return slices.Contains(roles, other) && slices.Index(roles, r) >= slices.Index(roles, other)
}

// TokenRequest asks for a token.
type TokenRequest struct {
	Room string `json:"room"`
	Role Role   `json:"role"`
	// Agent is the only agent that the token may publish as. Empty allows any.
	Agent string `json:"agent"`
	// Name says whose token it is.
	Name      string     `json:"name"`
	ExpiresAt *time.Time `json:"expires_at"`
}

// Token is a grant of one role in one room.
type Token struct {
	ID string `json:"id"`
	TokenRequest
	CreatedAt time.Time  `json:"created_at"`
	RevokedAt *time.Time `json:"revoked_at"`
	// Secret and URL, a link that signs in with it, are sent only when the token is made.
	Secret string `json:"token,omitempty"`
	URL    string `json:"url,omitempty"`
}

// Caller is whoever makes a request.
type Caller struct {
	// ID is OwnerID or the id of a token. What a person has seen is kept under it.
	ID    string `json:"id"`
	Role  Role   `json:"role"`
	Room  string `json:"room"` // empty for the owner, who is in all
	Agent string `json:"agent"`
	Name  string `json:"name"`
}

// OwnerID is the id of the holder of the key.
const OwnerID = "owner"

// Owner is the holder of the key.
var Owner = Caller{ID: OwnerID, Role: RoleOwner}

// In reports whether the caller may know of a room.
func (c Caller) In(room string) bool { return c.Role == RoleOwner || room != "" && c.Room == room }
