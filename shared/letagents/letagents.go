// Package letagents reads and writes the review archives of letagents, which are gzipped JSON in base64.
// Patches stream through, so memory does not grow with them.
package letagents

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/units"
)

// The limits of the format.
const (
	// MaxBytes limits an archive's JSON, and also its base64 text.
	MaxBytes = 128 << 20
	MaxFiles = 10_000

	maxPathUnits   = 2048
	maxBranchUnits = 256
	maxCount       = 1<<53 - 1
)

// Review is an archive without its patches.
type Review struct{ Workspace, Contribution Snapshot }

// Snapshot is one view without its patch.
type Snapshot struct {
	archive.View
	// Files may list files that the patch lacks, and lack files that it holds.
	Files                []diff.File
	Additions, Deletions int64
}

// A fault wraps one of diff's errors without its words, which speak of patches.
type fault struct {
	kind    error
	message string
}

func (f *fault) Error() string { return f.message }
func (f *fault) Unwrap() error { return f.kind }

func invalid(format string, args ...any) error {
	return &fault{diff.ErrInvalid, "not a valid letagents archive: " + fmt.Sprintf(format, args...)}
}

func damaged(cause string) error {
	return &fault{diff.ErrCorrupt, "damaged letagents archive: " + cause}
}

func tooLarge(what string) error {
	const message = "too large for a letagents archive: its %s passes the limit of %d MiB"
	return &fault{diff.ErrTooLarge, fmt.Sprintf(message, what, MaxBytes>>20)}
}

func isLine(text string, maxUnits int64) bool {
	isControl := func(r rune) bool { return r < ' ' || r == 0x7f }
	return units.Count([]byte(text)) <= maxUnits && !strings.ContainsFunc(text, isControl)
}

// isPath reports whether the format allows a path: a relative one that stays in its folder on any system.
func isPath(path string) bool {
	if path == "" || path[0] == '/' || !isLine(path, maxPathUnits) {
		return false
	}
	hasDrive := len(path) > 1 && path[1] == ':' && (path[0]|0x20)-'a' < 26
	return !hasDrive && !slices.Contains(strings.Split(strings.ReplaceAll(path, `\`, "/"), "/"), "..")
}

func isRevision(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}

var statuses = []diff.Status{
	diff.Added, diff.Modified, diff.Deleted, diff.Renamed, diff.Copied, diff.TypeChanged, diff.Untracked, diff.Unknown,
}
