// Package anchor ties a comment to its lines, and finds those lines again in another view or a later turn by their
// content and surroundings. docs/reference/comments.md has the rules.
package anchor

import "github.com/quire-review/quire/internal/model"

// Anchor is all that is needed to find a location again, also once its review is gone. It is stored as JSON.
type Anchor struct {
	// Place is where it was taken, with every field filled in, and Source the key of that archive.
	Place  model.Place        `json:"place"`
	Source string             `json:"source"`
	Quote  []model.QuotedLine `json:"quote,omitempty"`

	// Commit is the commit of a range that Place is in, if it is not in the whole range.
	Commit string `json:"commit,omitempty"`
	// PreviousPath is what a renamed file was called.
	PreviousPath string `json:"previous_path,omitempty"`
	// Deleted says that the file was deleted already.
	Deleted bool `json:"deleted,omitempty"`
	// Added says that the workspace's base revision lacks the file.
	Added bool `json:"added,omitempty"`
	// Base is the workspace's base revision if that lacks the lines or the file, so that going back removes them.
	Base    string      `json:"base,omitempty"`
	Pattern linePattern `json:"pattern,omitzero"`
	// Sample is set for a whole file, and for lines of a workspace.
	Sample fileSample `json:"sample,omitzero"`
	// TakenOn is the base revision of the review, and Others has hashes of the paths in its workspace, if that is small.
	TakenOn string   `json:"taken_on,omitempty"`
	Others  []uint32 `json:"others,omitempty"`
}

// Result is where an anchor stands in one view. With neither field set, the view does not show its lines.
type Result struct {
	Place *model.Place `json:"place,omitempty"`
	// Outdated says that the lines no longer stand in the code. A Place is then where they were replaced.
	Outdated bool `json:"outdated,omitempty"`
}

// Known returns the result in a view of an archive if that needs no reading: the anchor's own, or on a whole review.
func (a *Anchor) Known(source, view string) (Result, bool) {
	switch {
	case a.Place.Path == "":
		return Result{}, true
	case a.Source == source && a.Place.View == view:
		return Result{Place: new(a.Place)}, true
	}
	return Result{}, false
}
