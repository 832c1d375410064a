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

// Check refuses a request for a token that cannot be made at a time.
func (r TokenRequest) Check(now time.Time) error {
	if !RolePublish.Includes(r.Role) {
		return BadRequest("the role must be read, comment or publish")
	}
	if r.ExpiresAt != nil && !r.ExpiresAt.After(now) {
		return BadRequest("the token would have expired already")
	}
	if err := CheckOptionalName("the agent", r.Agent); err != nil {
		return err
	}
	if err := CheckOptionalName("the name", r.Name); err != nil {
		return err
	}
	return CheckRoom(r.Room)
}

// Credential is the hash of a key or token. Secrets are random, so a fast hash is enough.
type Credential string

// CredentialOf returns the form in which a secret is stored.
func CredentialOf(secret string) Credential { return Credential(Hash(secret)) }

// Session is what a browser's cookie stands for.
type Session struct {
	// Credential is "" if there is no such session.
	Credential Credential
	// Caller has no id unless the credential is that of a token which is valid now.
	Caller Caller
	// Room is that of the token, also of one that has ended.
	Room string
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
