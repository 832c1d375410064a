package patterns

import "github.com/quire-review/quire/shared/internal/hints"

const (
	// MaxHints is how many hints of one rule an analysis lists. If it has that many, there may be more.
	MaxHints = hints.MaxListed
	// ExceptionsFile lists, at the top of a repository, the hints that do not fail a check.
	ExceptionsFile = hints.ExceptionsFile
)

// IsSource reports whether a path names code or settings, in which hints look for more than secrets.
func IsSource(path string) bool { return hints.IsSource(path) }

// HintRules gives the name of each rule for hints and what it is about, the most pressing first.
func HintRules(yield func(name, about string) bool) { hints.Rules(yield) }
