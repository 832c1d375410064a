package outline

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/syntax"
)

// compare returns the symbols that have changed, by file.
func compare(files []*file) []*Symbol {
	var before, after []*declared
	for _, f := range files {
		for i := range f.before {
			before = append(before, declare(f, &f.before[i], f.deleted, -1))
		}
		for i := range f.after {
			after = append(after, declare(f, &f.after[i], f.added, -2))
		}
	}
	match(before, after)
	stayed := keptTheirOrder(after)
	symbols := []*Symbol{}
	for _, is := range after {
		if change := changeOf(is, stayed[is]); change != "" {
			symbols = append(symbols, describe(pair{is.partner, is}, change))
		}
	}
	for _, was := range before {
		if was.partner == nil {
			symbols = append(symbols, describe(pair{was: was}, Removed))
		}
	}
	slices.SortStableFunc(symbols, func(a, b *Symbol) int { return a.File - b.File })
	return symbols
}

func declare(f *file, s *syntax.Symbol, changed []row, noEdit int64) *declared {
	d := &declared{Symbol: s, in: f, owner: s.Parent, edit: noEdit}
	if r, found := firstWithin(changed, s.Line, s.Line); found {
		d.edit = r.edit
	}
	return d
}

// changeOf names the change that matters most to a symbol's users, or none.
func changeOf(is *declared, stayed bool) string {
	was := is.partner
	switch {
	case was == nil:
		return Added
	case was.Name != is.Name:
		return Renamed
	case isCallable(is.Symbol) && isCallable(was.Symbol) && was.Signature != is.Signature:
		return Signature
	case was.in != is.in || was.owner != is.owner:
		return Moved
	case was.Code != is.Code:
		return Changed
	case !stayed:
		return Moved
	}
	return ""
}

func isCallable(s *syntax.Symbol) bool { return s.Kind == syntax.Function || s.Kind == syntax.Method }

// keptTheirOrder returns the most symbols that stand in the same file and the same order on both sides, and all
// whose names the patch leaves where they were.
func keptTheirOrder(after []*declared) map[*declared]bool {
	stayed := map[*declared]bool{}
	var ends []*declared // the last of the best run of each length
	previous := map[*declared]*declared{}
	for _, is := range after {
		if is.partner == nil || is.partner.in != is.in {
			continue
		}
		stayed[is] = is.edit < 0
		length := sort.Search(len(ends), func(i int) bool {
			return cmp.Or(ends[i].in.Index-is.in.Index, ends[i].partner.Line-is.partner.Line) > 0
		})
		if length > 0 {
			previous[is] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, nil)
		}
		ends[length] = is
	}
	if len(ends) > 0 {
		for is := ends[len(ends)-1]; is != nil; is = previous[is] {
			stayed[is] = true
		}
	}
	return stayed
}

func describe(p pair, change string) *Symbol {
	d := cmp.Or(p.is, p.was)
	_, inTests := mentions.Stem(d.in.Path)
	s := &Symbol{
		pair: p, Path: d.in.Path, Name: d.Name, Kind: d.Kind, Change: change, Line: d.Line, File: d.in.Index,
		Lines: d.LastLine - d.FirstLine + 1, Offset: p.firstChangedRow(), Test: d.Test || inTests, Uses: []Use{},
	}
	if d.Parent != "" {
		s.Parent = &d.Parent
	}
	if p.was != nil {
		s.Before = p.was.Head
	}
	if p.is != nil {
		s.After = p.is.Head
	}
	if p.was == nil || p.is == nil {
		return s
	}
	s.Edited = p.was.Code != p.is.Code
	if p.was.Name != p.is.Name {
		s.PreviousName = &p.was.Name
	}
	if p.was.Parent != p.is.Parent {
		s.PreviousParent = &p.was.Parent
	}
	if p.was.in != p.is.in {
		s.PreviousPath = &p.was.in.Path
	}
	s.Origin = s.origin()
	return s
}

func (s *Symbol) origin() string {
	var words []string
	if s.PreviousName != nil || s.was.owner != s.is.owner {
		words = append(words, "was "+titleOf(s.was.Symbol))
	}
	if s.PreviousPath != nil {
		words = append(words, "from "+*s.PreviousPath)
	}
	if s.Edited && (s.Change == Renamed || s.Change == Moved) {
		words = append(words, "edited")
	}
	return strings.Join(words, ", ")
}

// firstChangedRow looks in the file that has the symbol now, or had it last.
func (p pair) firstChangedRow() int64 {
	var added, deleted row
	var hasAdded, hasDeleted bool
	if p.is != nil {
		added, hasAdded = firstWithin(p.is.in.added, p.is.FirstLine, p.is.LastLine)
	}
	if p.was != nil && (p.is == nil || p.is.in == p.was.in) {
		deleted, hasDeleted = firstWithin(p.was.in.deleted, p.was.FirstLine, p.was.LastLine)
	}
	// The deleted rows of one that has moved lie elsewhere.
	if hasDeleted && (!hasAdded || deleted.offset < added.offset && (p.is.edit < 0 || deleted.edit == added.edit)) {
		return deleted.offset
	}
	if hasAdded {
		return added.offset
	}
	d := cmp.Or(p.is, p.was)
	offset, _ := d.in.locate(d.Line)
	return offset
}
