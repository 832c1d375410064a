// Package tokens turns one side of a file into the tokens that have meaning. Two texts with the same tokens, and the
// same tree where there is one, differ only in formatting.
package tokens

import (
	"slices"
	"sort"
)

// Class says what part a token plays.
type Class uint8

// The classes. The same text in two classes is two different tokens.
const (
	Name Class = iota
	Keyword
	// Literal is a number, or a word such as true.
	Literal
	// Sign is an operator, a bracket or a separator.
	Sign
	Quote
	// ValueWord and ValueSign lie in a string or a data file.
	ValueWord
	ValueSign
	// ProseWord and ProseSign lie in a comment or a document.
	ProseWord
	ProseSign
	// Space is white space that has meaning, outside a string.
	Space
)

const classBits = 4

// ID is a token: its class, and the number of its text in a [Dictionary].
type ID int32

// Class returns the token's class.
func (id ID) Class() Class { return Class(id & (1<<classBits - 1)) }

// Word returns the number of the token's text, which is less than [Dictionary.Len].
func (id ID) Word() int { return int(id >> classBits) }

// As returns the same text in another class.
func (id ID) As(class Class) ID { return id&^(1<<classBits-1) | ID(class) }

// Is reports whether the token is a sign of one character.
func (id ID) Is(sign byte) bool { return id == single(sign, Sign) }

// IsProse reports whether the token lies in a comment or a document.
func (id ID) IsProse() bool { return id.Class() == ProseWord || id.Class() == ProseSign }

// Nesting returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func (id ID) Nesting() int {
	switch {
	case id.Is('(') || id.Is('[') || id.Is('{'):
		return 1
	case id.Is(')') || id.Is(']') || id.Is('}'):
		return -1
	}
	return 0
}

// single returns a token of one byte, which every dictionary numbers by its value.
func single(b byte, class Class) ID { return ID(b)<<classBits | ID(class) }

// NoRow is the row of a line that lies outside every hunk.
const NoRow = -1

// Line is a line of one side of a file.
type Line struct {
	Number int64
	Row    int32 // its offset in the file's rows
	First  int32 // its first token, or that of a later line if it has none

	Changed         bool // the patch deletes or adds it
	Blank, Indented bool
	// StartsHunk is set where the line above is not known. Doubtful adds that the hunk may start inside a string.
	StartsHunk, Doubtful bool
	// Reordered is set on an import that only changed its order, and has no tokens. Misplaced is set on one whose
	// change of place can matter.
	Reordered, Misplaced bool
}

// Node is a node of a syntax tree, from one token to another, both included.
type Node struct {
	First, Last int32
	// Operator is its first own keyword or sign, or -1.
	Operator int32
	Kind     uint16
	Block    bool
}

// Root is the block of a statement at the top of a file.
const Root = -1

// Statement is the first token of a statement, and the token that opens its block.
type Statement struct{ First, Block int32 }

// Text is one side of a file, or of some of its hunks.
type Text struct {
	IDs []ID
	// Spaced says of each token whether white space stood before it. Only labels depend on it.
	Spaced []bool
	Lines  []Line
	// Nodes, parents first, and Statements are in the order of the text. They are empty unless it was Parsed.
	Parsed     bool
	Nodes      []Node
	Statements []Statement
}

// Start returns the first token of a line, or the end for the line after the last.
func (t *Text) Start(line int) int {
	if line >= len(t.Lines) {
		return len(t.IDs)
	}
	return int(t.Lines[line].First)
}

// Of returns the tokens of a line.
func (t *Text) Of(line int) []ID { return t.IDs[t.Start(line):t.Start(line+1)] }

// ForgetUnchangedTree drops the nodes and statements that start on an unchanged line, which no move can have.
func (t *Text) ForgetUnchangedTree() {
	line := 0
	unchanged := func(token int32) bool {
		for t.Start(line+1) <= int(token) && line+1 < len(t.Lines) {
			line++
		}
		return !t.Lines[line].Changed
	}
	t.Nodes = slices.Clone(slices.DeleteFunc(t.Nodes, func(n Node) bool { return unchanged(n.First) }))
	line = 0
	t.Statements = slices.Clone(slices.DeleteFunc(t.Statements, func(s Statement) bool { return unchanged(s.First) }))
}

// LineOf returns the line that holds a token.
func (t *Text) LineOf(token int) int {
	return sort.Search(len(t.Lines), func(line int) bool { return int(t.Lines[line].First) > token }) - 1
}
