package store

import (
	"strconv"
	"strings"

	"github.com/quire-review/quire/internal/model"
)

// A condition is a WHERE clause that grows with its arguments.
type condition struct {
	terms []string
	args  []any
}

func (c *condition) String() string { return ` WHERE ` + strings.Join(c.terms, ` AND `) }

// bind adds an argument, and returns its placeholder.
func (c *condition) bind(value any) string {
	c.args = append(c.args, value)
	return "$" + strconv.Itoa(len(c.args))
}

// and adds a term whose "?" stands for value.
func (c *condition) and(term string, value any) {
	c.terms = append(c.terms, strings.ReplaceAll(term, "?", c.bind(value)))
}

// among keeps rows whose column is one of values, which must not be empty.
func among[T any](c *condition, column string, values []T) {
	marks := make([]string, len(values))
	for i, value := range values {
		marks[i] = c.bind(value)
	}
	c.terms = append(c.terms, column+` IN (`+strings.Join(marks, ", ")+`)`)
}

// inRoomsOf is model.Caller.In for a query: it keeps the reviews r that the caller may know of.
func (c *condition) inRoomsOf(caller model.Caller) {
	if !caller.IsOwner() {
		c.and(`r.room = ?`, caller.Room)
	}
}

// stateList writes states as a list of SQL. They are the model's constants, never a user's text.
func stateList(states []model.CommentState) string {
	quoted := make([]string, len(states))
	for i, state := range states {
		quoted[i] = `'` + string(state) + `'`
	}
	return `(` + strings.Join(quoted, `, `) + `)`
}

// readableBy is the term that keeps the comments c which a person may read. Its "?" stands for the person's id.
func readableBy(p model.Person) string {
	return `(c.author = ? OR c.state NOT IN ` + stateList(p.HiddenStates()) + `)`
}

// reviewsOfScope keeps the reviews r of a scope. Earlier arguments come first.
func reviewsOfScope(scope model.Scope, earlier ...any) *condition {
	return inScope(scope, `r`, `id`, earlier...)
}

// threadsOfScope keeps the threads t of a scope.
func threadsOfScope(scope model.Scope) *condition { return inScope(scope, `t`, `review`) }

func inScope(scope model.Scope, table, reviewColumn string, earlier ...any) *condition {
	c := &condition{args: earlier}
	if scope.Room == "" {
		c.and(table+`.`+reviewColumn+` IN (SELECT id FROM reviews WHERE series = ? AND revision > 0)`, scope.Series)
		return c
	}
	c.and(table+`.room = ?`, scope.Room)
	c.and(table+`.agent = ?`, scope.Agent)
	if scope.Repository != nil {
		c.and(table+`.repository = ?`, *scope.Repository)
	}
	return c
}
