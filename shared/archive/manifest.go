// Package archive reads and writes .quire files: a patch in independent zstd frames, with its index in
// skippable ones. docs/reference/format.md is the specification.
package archive

import "github.com/quire-review/quire/shared/internal/wire"

// The views of a review. Contribution is the default, and the only view of a plain patch.
const (
	Contribution = "contribution"
	Workspace    = "workspace"
	// Since is the only view of a comparison between two turns.
	Since = "since"
)

// The states of a view. Only a ready view has a patch.
const (
	StateReady       = "ready"
	StateUnavailable = "unavailable"
	StateNotGit      = "not_git"
)

// MaxAuthors is how many authors a writer names at most.
const MaxAuthors = 10

// Manifest describes a review.
type Manifest struct {
	Title      string `json:"title"` // what was compared, or the name of the patch file
	Summary    string `json:"summary"`
	Agent      string `json:"agent"`
	Repository string `json:"repository"`
	// Notes qualify the review as a whole, such as that HEAD moved during the turn.
	Notes []string `json:"notes"`
	// Views has the default view first.
	Views []View `json:"views"`
	// Authors names up to MaxAuthors of those who wrote the change, where that is known.
	Authors []string `json:"authors"`
}

// View describes one patch of a review.
type View struct {
	Name         string `json:"name"`
	State        string `json:"state"`
	Reason       string `json:"reason"` // why the state is not ready
	Branch       string `json:"branch"`
	BaseRevision string `json:"base_revision"`
	CapturedAt   string `json:"captured_at"`  // RFC 3339, or empty
	Truncated    bool   `json:"truncated"`    // the source cut the patch short
	PreviewOnly  bool   `json:"preview_only"` // the source sent only the start of the review
	HiddenFiles  int    `json:"hidden_files"` // changed files that the source did not even list

	// Patch numbers the stored patch, from 0. Equal views share one.
	Patch int `json:"-"`
}

func (m *Manifest) code(c *wire.Codec) {
	c.String(&m.Title)
	c.String(&m.Summary)
	c.String(&m.Agent)
	c.String(&m.Repository)
	wire.List(c, &m.Notes, codeString)
	wire.List(c, &m.Views, (*View).code)
	wire.List(c, &m.Authors, codeString)
}

func codeString(text *string, c *wire.Codec) { c.String(text) }

func (v *View) code(c *wire.Codec) {
	c.String(&v.Name)
	c.String(&v.State)
	c.String(&v.Reason)
	c.String(&v.Branch)
	c.String(&v.BaseRevision)
	c.String(&v.CapturedAt)
	c.Bool(&v.Truncated)
	c.Bool(&v.PreviewOnly)
	c.Count(&v.HiddenFiles)
	c.Count(&v.Patch)
}
