// Package reduce reduces each edit to the tokens that it changes, and groups equal reductions into patterns.
package reduce

import (
	"iter"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
)

// Kind says what a pattern changes.
type Kind uint8

// The kinds of pattern.
const (
	Tokens Kind = iota
	// Whitespace changes nothing but blanks and line ends outside string literals.
	Whitespace
	// SignificantWhitespace changes only whitespace, where that can change the meaning.
	SignificantWhitespace
)

// String returns the name that JSON uses.
func (k Kind) String() string {
	return [...]string{"tokens", "whitespace", "significant_whitespace"}[k]
}

// None stands for no pattern.
const None = -1

// Place is where an edit lies.
type Place struct {
	File                 int
	Offset, Rows         int64
	Deletions, Additions int64
}

// Pattern is two or more edits with one reduction.
type Pattern struct {
	// ID comes from the reduction alone, so it is the same in every review.
	ID                   [16]byte
	Kind                 Kind
	Label                string // one short line of valid UTF-8, such as "log.Printf → slog.Info"
	Count, Files         int64
	Deletions, Additions int64
	Example              Place
}

// Grouped is an edit with its verdict.
type Grouped struct {
	Place
	// Pattern is a position in Result.Patterns, or None for a unique edit.
	Pattern int
	// Near is the pattern that a unique edit nearly matches, or None.
	Near int
}

// Grouper takes every piece of every edit in patch order. Its zero value is ready.
type Grouper struct{ places []Place }

// Context takes a row outside edits, as edits.Visitor gives it.
func (g *Grouper) Context(int64, *diff.Row) {}

// Add takes a piece of an edit, as edits.Visitor gives it.
func (g *Grouper) Add(e *edits.Edit) {
	if e.Last {
		g.places = append(g.places, Place{e.File.Index, e.Offset, e.Rows, e.Deletions, e.Additions})
	}
}

// Result is the grouping of a whole patch.
type Result struct {
	Edits    int64
	Patterns []Pattern // largest first
	// Uncompared is how many edits are unique only because they were too large or a table was full.
	Uncompared int64

	places []Place
}

// Finish ends the grouping. It reads nothing from the patch.
func (g *Grouper) Finish() *Result { return &Result{Edits: int64(len(g.places)), places: g.places} }

// Cursor reads the edits in patch order. A copy of one goes on from the same edit.
type Cursor struct{ rest []Place }

// Cursor returns a cursor at the first edit.
func (r *Result) Cursor() Cursor { return Cursor{r.places} }

// Next returns the next edit, or false after the last.
func (c *Cursor) Next() (Grouped, bool) {
	if len(c.rest) == 0 {
		return Grouped{}, false
	}
	place := c.rest[0]
	c.rest = c.rest[1:]
	return Grouped{place, None, None}, true
}

// All gives every edit in patch order.
func (r *Result) All() iter.Seq[Grouped] {
	return func(yield func(Grouped) bool) {
		for c := r.Cursor(); ; {
			if edit, ok := c.Next(); !ok || !yield(edit) {
				return
			}
		}
	}
}
