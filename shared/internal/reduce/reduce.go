// Package reduce reduces each edit to the tokens that it changes, and groups equal reductions into patterns.
package reduce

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
