package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/explain/mentions"
)

const (
	// maxCandidates is how many mentions of one name in the changed files are weighed.
	maxCandidates = 1000
	// maxUses are listed for one symbol, and maxAllUses for all.
	maxUses, maxAllUses = 40, 20_000
)

// A Use is a line that mentions a symbol's name.
type Use struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Changed says that the change touches the line, or the arguments that start there.
	Changed bool `json:"changed"`
	// Untouched says that it does not, although the symbol has lost this name or has another signature. Stale says that
	// the use is then likely to be broken.
	Untouched bool `json:"untouched"`
	Stale     bool `json:"stale"`
	Test      bool `json:"test"`
	// Row is nil in a file that did not change.
	Row *Row `json:"row"`
}

// A Row is a place in a view. If the line lies Outside the patch, Offset is the hunk below it, or else the last row.
type Row struct {
	File    int   `json:"file"`
	Offset  int64 `json:"offset"`
	Outside bool  `json:"outside"`
}

// A candidate is a mention, with its file if that changed.
type candidate struct {
	mentions.Mention
	in *file
}

type useFinder struct {
	// These go by mentions.Key.
	candidates map[string][]candidate
	more       map[string]int
	declared   map[string]int
	searched   map[string]bool
	// bound has the names that some variable, field or key has.
	bound map[string]bool
	// ownNames has each name that a file declares at its outermost level, after the file's path.
	ownNames map[[2]string]bool
	links    links
}

// findUses gives each symbol its uses, and returns which files' changes use those of which.
func findUses(symbols []*Symbol, files []*file, gathered *mentions.Gathered) links {
	u := useFinder{
		candidates: map[string][]candidate{}, more: map[string]int{}, declared: map[string]int{},
		searched: map[string]bool{}, bound: map[string]bool{}, ownNames: map[[2]string]bool{}, links: links{},
	}
	wanted := map[string]bool{}
	for _, s := range symbols {
		for _, d := range s.usedAs() {
			wanted[nameInUse(d)] = true
		}
	}
	isRead := map[string]bool{}
	for _, f := range files {
		isRead[f.Path] = true
		u.addFile(f, wanted)
	}
	if gathered != nil {
		u.addGathered(gathered, isRead)
	}
	for _, s := range symbols {
		u.addUses(s)
	}
	return u.links
}

// usedAs returns the declarations whose names are sought: both, if the symbol was renamed.
func (s *Symbol) usedAs() []*declared {
	if s.Change == Renamed {
		return []*declared{s.was, s.is}
	}
	return []*declared{cmp.Or(s.is, s.was)}
}

func isConstructor(d *declared) bool {
	return d.Parent != "" && slices.Contains([]string{"constructor", "__init__", "initialize", d.Parent}, d.Name) &&
		mentions.FamilyOf(d.in.Path) != mentions.Go
}

// nameInUse is the word by which others refer to a symbol.
func nameInUse(d *declared) string {
	if isConstructor(d) {
		return d.Parent
	}
	if d.Parent == "" && (d.Name == "default" || d.Name == "exports") { // each importer names it anew
		return ""
	}
	if isSetter(d) {
		return strings.TrimSuffix(d.Name, "=")
	}
	return strings.Trim(d.Name, "#[]")
}

// isSetter reports whether a symbol is such as Ruby's "name=", which is used as "cart.name = 1".
func isSetter(d *declared) bool {
	return strings.HasSuffix(d.Name, "=") && mentions.FamilyOf(d.in.Path) == mentions.Ruby
}

func keyOf(d *declared) string { return mentions.Key(d.in.Path, nameInUse(d)) }

func (u *useFinder) addFile(f *file, wanted map[string]bool) {
	declaredOn := map[int][]string{}
	for i := range f.after {
		s := &f.after[i]
		declaredOn[s.Line] = append(declaredOn[s.Line], strings.Trim(s.Name, "#[]"))
		if s.Name != s.Parent {
			u.declared[mentions.Key(f.Path, s.Name)]++
		}
		if s.Parent == "" {
			u.ownNames[[2]string{f.Path, s.Name}] = true
		}
	}
	mentions.Find(f.Path, f.text, wanted, func(m mentions.Mention) {
		key := mentions.Key(m.Path, m.Name)
		switch {
		case m.Declares || slices.Contains(declaredOn[m.Line], m.Name):
		case len(u.candidates[key]) >= maxCandidates:
			u.more[key]++
		default:
			u.keep(key, candidate{m, f})
		}
	})
}

// addGathered takes what may be a stranger's.
func (u *useFinder) addGathered(gathered *mentions.Gathered, isRead map[string]bool) {
	for _, key := range gathered.Keys {
		u.searched[key] = true
		u.more[key] += max(gathered.More[key], 0)
	}
	for _, m := range gathered.Mentions {
		if isRead[m.Path] || m.Name == "" || mentions.FamilyOf(m.Path) == nil {
			continue
		}
		key := mentions.Key(m.Path, m.Name)
		switch {
		case m.Declares:
			u.declared[key]++
			u.ownNames[[2]string{m.Path, m.Name}] = u.ownNames[[2]string{m.Path, m.Name}] || m.Outermost
		case len(u.candidates[key]) < 2*maxCandidates:
			u.keep(key, candidate{Mention: m})
		}
	}
}

func (u *useFinder) keep(key string, c candidate) {
	u.candidates[key] = append(u.candidates[key], c)
	u.bound[key] = u.bound[key] || c.Binds
}

func (u *useFinder) addUses(s *Symbol) {
	s.Searched = true
	for _, d := range s.usedAs() {
		key := keyOf(d)
		isGone := d == s.was
		s.Searched = s.Searched && u.searched[key]
		s.shared = s.shared || u.declared[key] > 1 || isGone && u.declared[key] > 0 && !isConstructor(d)
		s.UseCount += u.more[key]
		var last *candidate
		for i := range u.candidates[key] {
			c := &u.candidates[key][i]
			isSameLine := last != nil && last.Line == c.Line && last.Path == c.Path
			if isSameLine && (last.Call || !c.Call) || !u.canRefer(c, d, isGone) {
				continue
			}
			if isSameLine { // a call says more than what stands before it
				s.Uses = s.Uses[:len(s.Uses)-1]
			}
			last = c
			use := useOf(c)
			needsChange := isGone && !isConstructor(d) || c.Call && (isGone || s.Change == Signature)
			use.Untouched = needsChange && !use.Changed
			use.Stale = use.Untouched && u.seemsBroken(c, s, isGone)
			if use.Changed && !isGone {
				u.links.add(c, s)
			}
			s.Uses = append(s.Uses, use)
		}
	}
	s.UseCount += len(s.Uses)
	s.Attention, s.Reason = s.attention()
	slices.SortStableFunc(s.Uses, func(a, b Use) int { return a.urgency() - b.urgency() })
	s.Uses = slices.Clone(s.Uses[:min(len(s.Uses), maxUses)])
}

func (u Use) urgency() int {
	switch {
	case u.Stale:
		return 0
	case u.Untouched:
		return 1
	case !u.Test:
		return 2
	}
	return 3
}

func useOf(c *candidate) Use {
	use := Use{Path: c.Path, Line: c.Line, Text: c.Text}
	_, use.Test = mentions.Stem(c.Path)
	if c.in == nil {
		return use
	}
	use.Row = &Row{File: c.in.Index}
	use.Row.Offset, use.Row.Outside = c.in.locate(c.Line)
	use.Changed = c.in.touches(c.Line, c.LastLine)
	use.Test = use.Test || c.in.isTestAt(c.Line)
	return use
}
