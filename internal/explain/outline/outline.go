// Package outline lists the symbols that a change touches, says who uses them, and puts the files in an order to read.
package outline

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/internal/syntax"
)

// The names of the parts of an explanation that this package makes.
const (
	Part       = "outline"
	ScopesPart = "scopes"
)

// How a symbol has changed.
const (
	Added     = "added"
	Removed   = "removed"
	Changed   = "changed"
	Signature = "signature"
	Renamed   = "renamed"
	Moved     = "moved"
)

const maxSymbols = 10_000

// An Outline is what a change does to the symbols of its files.
type Outline struct {
	// Symbols are in the order to read.
	Symbols []*Symbol `json:"symbols"`
	// First has the positions in Symbols of those to check first, the most pressing first.
	First []int `json:"first"`
	// Order has every file once, unless there are too many.
	Order []Group `json:"order"`
	// Notes say what was skipped, and how uses were found.
	Notes []string `json:"notes"`
}

// Groups returns the order, or if there is none the files that have symbols.
func (o *Outline) Groups() []Group {
	if len(o.Order) > 0 || len(o.Symbols) == 0 {
		return o.Order
	}
	all := Group{Title: "Files"}
	for i, s := range o.Symbols {
		if i == 0 || o.Symbols[i-1].File != s.File {
			all.Files = append(all.Files, Entry{File: s.File, Path: s.Path})
		}
	}
	return []Group{all}
}

// ByFile returns the symbols of each file, by its position.
func (o *Outline) ByFile() map[int][]*Symbol {
	byFile := map[int][]*Symbol{}
	for _, s := range o.Symbols {
		byFile[s.File] = append(byFile[s.File], s)
	}
	return byFile
}

// A Symbol is a function, method, type, constant or variable that has changed.
type Symbol struct {
	Path   string  `json:"path"`
	Name   string  `json:"name"`
	Parent *string `json:"parent"`
	Kind   string  `json:"kind"`
	Change string  `json:"change"`
	// Line has its name, on the new side unless it was removed.
	Line  int `json:"line"`
	Lines int `json:"lines"`
	// File and Offset lead to the first row that changed in it.
	File   int   `json:"file"`
	Offset int64 `json:"offset"`

	PreviousName   *string `json:"previous_name"`
	PreviousParent *string `json:"previous_parent"`
	PreviousPath   *string `json:"previous_path"`
	// Origin says the same in words.
	Origin string `json:"origin"`
	// Edited says that its code differs, and not only its name or place.
	Edited bool `json:"edited"`
	// Before and After are its head on each side.
	Before string `json:"before"`
	After  string `json:"after"`
	Test   bool   `json:"test"`

	// Attention says why it is among the first, and Reason says so in words.
	Attention string `json:"attention"`
	Reason    string `json:"reason"`
	// Uses may list fewer than UseCount. Searched says that files that did not change were searched for them too.
	Uses     []Use `json:"uses"`
	UseCount int   `json:"use_count"`
	Searched bool  `json:"searched"`

	pair
	// shared says that something else has the same name.
	shared bool
}

// Title returns the name, after that of its parent.
func (s *Symbol) Title() string {
	if s.Parent == nil {
		return s.Name
	}
	return *s.Parent + "." + s.Name
}

// A Builder collects the files that an analysis parses. Its zero value is ready.
type Builder struct {
	files   []*file
	refused []string // by their grammar
}

// Add keeps a file.
func (b *Builder) Add(parsed driver.Parsed) {
	if mentions.FamilyOf(parsed.Path) == nil {
		return
	}
	f := &file{text: bytes.Clone(parsed.After)}
	f.Path, f.before, f.after = parsed.Path, parsed.Result.SymbolsBefore, parsed.Result.SymbolsAfter
	b.files = append(b.files, f)
	if parsed.Result.Skipped == syntax.SyntaxError {
		b.refused = append(b.refused, parsed.Path)
	}
}

// Build returns the outline of the files that were added, and their scopes. gathered may be nil.
func (b *Builder) Build(
	view *sides.View, gathered *mentions.Gathered, unparsed []driver.Unparsed,
) (o Outline, scopes Scopes, err error) {
	for _, f := range b.files {
		if err := f.readRows(view); err != nil {
			return o, nil, err
		}
	}
	o.Symbols = compare(b.files)
	total := len(o.Symbols)
	o.Symbols = o.Symbols[:min(total, maxSymbols)]
	links := findUses(o.Symbols, b.files, gathered)
	if o.Order, err = orderFiles(view, b.files, links); err != nil {
		return o, nil, err
	}
	o.sortSymbols()
	o.rank()
	o.limitUses()
	o.Notes = b.notes(total, view.Patch.Summary.Files, gathered, unparsed)
	return o, scopesOf(b.files), nil
}

func (o *Outline) sortSymbols() {
	positions := map[int]int{}
	for _, group := range o.Order {
		for _, entry := range group.Files {
			positions[entry.File] = len(positions)
		}
	}
	slices.SortStableFunc(o.Symbols, func(a, b *Symbol) int {
		return cmp.Or(positions[a.File]-positions[b.File], a.File-b.File, cmp.Compare(a.Offset, b.Offset))
	})
}

func (b *Builder) notes(symbols, files int, gathered *mentions.Gathered, unparsed []driver.Unparsed) []string {
	const byName = "Uses are matched by name, so some may belong to something else, and some may be missed."
	notes := []string{byName}
	note := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	switch {
	case symbols == 0:
		notes = notes[:0]
	case gathered == nil:
		note("Files that did not change were not searched, since this review holds nothing of them.")
	case gathered.Unsearched > 0:
		note("Of the files that did not change, the nearest %s were searched, and %s were not.",
			humanize.Comma(int64(gathered.Searched)), humanize.Comma(int64(gathered.Unsearched)))
	}
	for _, skipped := range unparsed {
		which := ""
		if skipped.Code == "syntax_error" && len(b.refused) > 0 {
			which = " (" + listOf(b.refused) + ")"
		}
		note("No outline of %s: %s%s.", several(skipped.Files, "file"), skipped.Reason, which)
	}
	if symbols > maxSymbols {
		note("Only %s of %s are listed.", humanize.Comma(maxSymbols), several(symbols, "symbol"))
	}
	if files > maxOrderedFiles {
		note("More than %s are not put in an order.", several(maxOrderedFiles, "file"))
	}
	return notes
}

func several(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}
