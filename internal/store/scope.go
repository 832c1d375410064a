package store

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

// Scope is where comments belong: one agent's work in a room, or one review that has no room.
type Scope struct {
	Room, Agent string
	// Repository is nil for all of the agent's.
	Repository *string
	Review     string
}

// ScopeOf returns the scope of a turn.
func ScopeOf(turn Review) Scope {
	if turn.Room == "" {
		return Scope{Review: turn.ID}
	}
	return Scope{Room: turn.Room, Agent: turn.Agent, Repository: &turn.Repository}
}

// condition keeps the reviews r of the scope.
func (s Scope) condition() *condition { return s.on(`r`, `id`) }

// threads keeps the threads t of the scope.
func (s Scope) threads() *condition { return s.on(`t`, `review`) }

func (s Scope) on(table, reviewColumn string) *condition {
	c := new(condition)
	if s.Room == "" {
		c.and(table+`.`+reviewColumn+` = ?`, s.Review)
		return c
	}
	c.and(table+`.room = ?`, s.Room)
	c.and(table+`.agent = ?`, s.Agent)
	if s.Repository != nil {
		c.and(table+`.repository = ?`, *s.Repository)
	}
	return c
}

func (s Scope) ofKeys() string { return cmp.Or(s.Room, s.Review) }

// Turn returns the later turn of a comparison, and any other review itself.
func (s *Store) Turn(ctx context.Context, review Review) (Review, error) {
	if review.Room == "" || review.Agent != "" {
		return review, nil
	}
	found, err := first(ctx, s.db, scanOne[string], `SELECT idempotency_key FROM reviews WHERE id = $1`, review.ID)
	key, err := orMissing(found, err, model.NotFound("review"))
	if err != nil {
		return review, err
	}
	_, to, _ := strings.Cut(key, " ")
	return s.Review(ctx, model.Owner, to)
}

// Person reads or writes comments.
type Person struct {
	ID string
	model.Author
	// Machine keeps from the person what a guest wrote and the owner has not forwarded.
	Machine bool
}

// PersonOf returns a caller as a person. A token that may publish is taken to be in an agent's hands.
func PersonOf(caller model.Caller) Person {
	if caller.Role == model.RoleOwner {
		return Person{ID: caller.ID, Author: model.Author{Kind: model.AuthorOwner, Name: "Owner"}}
	}
	return Person{caller.ID, model.Author{Kind: model.AuthorGuest, Name: cmp.Or(caller.Name, "Guest")}, caller.Role == model.RolePublish}
}

// AgentNamed returns an agent as a person.
func AgentNamed(name string) Person {
	return Person{"agent:" + name, model.Author{Kind: model.AuthorAgent, Name: name}, true}
}

// sees is the term that keeps the comments c which the person may read. Its "?" stands for the person's id.
func (p Person) sees() string {
	if p.Machine {
		return `(c.author = ? OR c.state NOT IN ('draft', 'held'))`
	}
	return `(c.author = ? OR c.state <> 'draft')`
}

// among adds a term that keeps rows whose column is one of values, which must not be empty.
func (c *condition) among(column string, values []string) {
	marks := make([]string, len(values))
	for i, value := range values {
		c.args = append(c.args, value)
		marks[i] = "$" + strconv.Itoa(len(c.args))
	}
	c.terms = append(c.terms, column+` IN (`+strings.Join(marks, ", ")+`)`)
}
