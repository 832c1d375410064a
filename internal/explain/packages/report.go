// Package packages says which packages a change's lockfiles add, remove and change, and counts all else that changed
// in those files.
package packages

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Part names the report in an explanation.
const Part = "packages"

// A Report lists the changed packages of all lockfiles, those with the most pressing concerns first.
type Report struct {
	Totals    Totals     `json:"totals"`
	Lockfiles []Lockfile `json:"lockfiles"`
	Packages  []Package  `json:"packages"`
	// Limits has a sentence for each cap that was reached.
	Limits []string `json:"limits"`
}

// Counts counts the packages of a lockfile, or of all.
type Counts struct {
	Added   int `json:"added"`
	Removed int `json:"removed"`
	Changed int `json:"changed"`
	// Concerns counts the packages that have any.
	Concerns int `json:"concerns"`
	// Other counts the changes that no package's row shows.
	Other int `json:"other"`
}

// Totals also count what the caps leave out of the lists.
type Totals struct {
	Counts
	Lockfiles int `json:"lockfiles"`
	Unread    int `json:"unread"`
}

// A Lockfile is one changed file.
type Lockfile struct {
	Path string `json:"path"`
	File int    `json:"file"`
	// Format is empty for one that Quire does not know.
	Format string `json:"format"`
	// Unread says why the file could not be read. Its packages are then neither listed nor counted.
	Unread string `json:"unread"`
	Counts
	OtherChanges []OtherChange `json:"other_changes"`
	// Summary says in a sentence what changed, and Notes what the table does not show or know.
	Summary string   `json:"summary"`
	Notes   []string `json:"notes"`
}

// An OtherChange counts the changes to one field, and names the first few packages or keys that have one.
type OtherChange struct {
	Field    string   `json:"field"`
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
}

// A Package is a changed package of one lockfile, with all its versions on either side, from the lowest up.
type Package struct {
	Path   string   `json:"path"`
	File   int      `json:"file"`
	Name   string   `json:"name"`
	Change string   `json:"change"`
	Before []string `json:"before"`
	After  []string `json:"after"`
	// Direct is nil where it cannot be known.
	Direct *bool `json:"direct"`
	// Details has what else there is to know of its new side, such as its aliases.
	Details  []string  `json:"details"`
	Concerns []Concern `json:"concerns"`
}

// The values of Package.Change.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// A Concern is a reason to look at a package first.
type Concern struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

// The kinds of concern.
const (
	Checksum      = "checksum"
	Source        = "source"
	InstallScript = "install_script"
	Downgrade     = "downgrade"
	Unordered     = "unordered"
	Major         = "major"
)

// concernOrder has the most pressing kind first.
var concernOrder = []string{Checksum, Source, InstallScript, Downgrade, Unordered, Major}

// A Page holds the same run of both lists of a report.
type Page struct {
	Report
	NextCursor *string `json:"next_cursor"`
}

// Page returns up to limit items of each list, from a position on.
func (r Report) Page(from, limit int) Page {
	page := Page{Report: r}
	page.Lockfiles, page.Packages = run(r.Lockfiles, from, limit), run(r.Packages, from, limit)
	if max(len(r.Lockfiles), len(r.Packages))-from > limit {
		page.NextCursor = new(strconv.Itoa(from + limit))
	}
	return page
}

func run[T any](items []T, from, limit int) []T {
	items = items[min(from, len(items)):]
	return items[:min(limit, len(items))]
}

// DirectWord is "direct", "indirect" or "unknown".
func (p Package) DirectWord() string {
	switch {
	case p.Direct == nil:
		return "unknown"
	case *p.Direct:
		return "direct"
	}
	return "indirect"
}

func (c *Counts) add(other Counts) {
	c.Added += other.Added
	c.Removed += other.Removed
	c.Changed += other.Changed
	c.Concerns += other.Concerns
	c.Other += other.Other
}

func (c Counts) summary() string {
	var parts []string
	for i, count := range []int{c.Added, c.Removed, c.Changed} {
		if count == 0 {
			continue
		}
		amount := humanize.Comma(int64(count))
		if parts == nil {
			amount = english.Plural(count, "package", "")
		}
		parts = append(parts, amount+" "+[]string{Added, Removed, Changed}[i])
	}
	text := "No package changed"
	if parts != nil {
		text = strings.Join(parts, ", ")
	}
	if c.Concerns > 0 {
		text += fmt.Sprintf("; %s to check first", humanize.Comma(int64(c.Concerns)))
	}
	if c.Other > 0 {
		text += "; " + english.Plural(c.Other, "other change", "")
	}
	return text + "."
}

// some joins the first few of a list, and counts the rest.
func some(items []string) string {
	const most = 3
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// fit shortens a text from a lockfile in its middle, since an address differs from another at either end.
func fit(text string) string {
	const half = 200
	if len(text) > 2*half {
		text = text[:half] + "…" + text[len(text)-half:]
	}
	return strings.ToValidUTF8(text, "\ufffd")
}
