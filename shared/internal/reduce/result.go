package reduce

import (
	"cmp"
	"iter"
	"slices"

	"github.com/quire-review/quire/shared/internal/order"
)

// Result is the grouping of a whole patch.
type Result struct {
	Edits    int64
	Patterns []Pattern // largest first
	// Uncompared is how many edits are unique only because they were too large or a table was full.
	Uncompared int64

	records [][]byte
	// verdicts is by group. A group's edits with an unusual surplus are set apart, in groups after the others.
	verdicts []verdict
	common   []bool
	apart    map[[2]uint32]uint32
}

type verdict struct{ pattern, near int32 }

func (r *Result) groupOf(edit *record) uint32 {
	if r.isApart(edit) {
		return r.apart[[2]uint32{edit.group, edit.surplus}]
	}
	return edit.group
}

// isApart reports whether an edit repeats some of its pieces which are no common edit themselves. Two
// renames may meet in any numbers, but half a codemod beside a whole one is news.
func (r *Result) isApart(edit *record) bool {
	return edit.group != 0 && edit.surplus != 0 && !r.common[edit.surplus]
}

// tally is a pattern in the making.
type tally struct {
	Pattern
	group, parent uint32
	lastFile      int
	realigned     bool // of the example
}

// Finish ends the grouping. It reads nothing from the patch.
func (g *Grouper) Finish() *Result {
	r := &Result{records: g.records.blocks, apart: map[[2]uint32]uint32{}}
	counts, origins := g.count(r)
	tallies := g.tally(r, counts, origins)
	order.Sort(tallies, func(a, b tally) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.group, b.group)) })

	r.Patterns = make([]Pattern, len(tallies))
	marks := make([][]mark, min(len(tallies), nearPatterns))
	for i, t := range tallies {
		if r.Patterns[i], r.verdicts[t.group].pattern = t.Pattern, int32(i); i < len(marks) {
			marks[i] = g.groups.marksOf(t.parent)
		}
	}
	neighbours := newNeighbours(marks)
	for id := uint32(1); int(id) < len(counts); id++ {
		if counts[id] == 1 {
			r.verdicts[id].near = neighbours.nearest(g.groups.marksOf(g.origin(id, origins)[0]))
		}
	}
	*g = Grouper{}
	return r
}

// count returns the edits in each group, and where the groups that it sets apart come from.
func (g *Grouper) count(r *Result) (counts []uint32, origins [][2]uint32) {
	r.common = make([]bool, g.groups.count+1)
	counts = slices.Grow(counts, len(r.common))[:len(r.common)]
	for id := uint32(1); id <= g.groups.count; id++ {
		r.common[id] = g.groups.at(id).count >= 2
	}
	for edit := (recordReader{blocks: r.records}); edit.next(); r.Edits++ {
		id := r.groupOf(&edit.record)
		if id == 0 && edit.group != 0 && len(origins) < maxLabelled {
			origin := [2]uint32{edit.group, edit.surplus}
			id, counts, origins = uint32(len(counts)), append(counts, 0), append(origins, origin)
			r.apart[origin] = id
		}
		counts[id]++
	}
	r.Uncompared = int64(counts[0])
	return counts, origins
}

// origin returns the reduction of a group, and the surplus for which it was set apart.
func (g *Grouper) origin(id uint32, origins [][2]uint32) [2]uint32 {
	if id > g.groups.count {
		return origins[id-g.groups.count-1]
	}
	return [2]uint32{id}
}

func (g *Grouper) tally(r *Result, counts []uint32, origins [][2]uint32) (tallies []tally) {
	r.verdicts = make([]verdict, len(counts))
	for id, count := range counts {
		if r.verdicts[id] = (verdict{None, None}); id == 0 || count < 2 {
			continue
		}
		origin := g.origin(uint32(id), origins)
		parent := g.groups.at(origin[0])
		pattern := Pattern{ID: parent.key, Kind: parent.kind, Label: g.groups.labels[parent.label-1]}
		if origin[1] != 0 {
			pattern.ID = keyOf(slices.Concat(parent.key[:], g.groups.at(origin[1]).key[:]))
		}
		r.verdicts[id].pattern = int32(len(tallies))
		tallies = append(tallies, tally{Pattern: pattern, group: uint32(id), parent: origin[0], lastFile: -1})
	}
	for edit := (recordReader{blocks: r.records}); edit.next(); {
		if i := r.verdicts[r.groupOf(&edit.record)].pattern; i != None {
			tallies[i].add(&edit.record)
		}
	}
	return tallies
}

// add takes the shortest edit as the example. If any edit also changes spacing, the example shows that too.
func (t *tally) add(edit *record) {
	if t.Count == 0 || edit.realigned && !t.realigned || edit.realigned == t.realigned && edit.Rows < t.Example.Rows {
		t.Example, t.realigned = edit.Place, edit.realigned
	}
	if edit.File != t.lastFile {
		t.Files, t.lastFile = t.Files+1, edit.File
	}
	t.Count, t.Deletions, t.Additions = t.Count+1, t.Deletions+edit.Deletions, t.Additions+edit.Additions
}

// Cursor reads the edits in patch order. A copy of one goes on from the same edit.
type Cursor struct {
	result *Result
	edit   recordReader
}

// Cursor returns a cursor at the first edit.
func (r *Result) Cursor() Cursor { return Cursor{r, recordReader{blocks: r.records}} }

// Next returns the next edit, or false after the last.
func (c *Cursor) Next() (Grouped, bool) {
	if !c.edit.next() {
		return Grouped{}, false
	}
	v := c.result.verdicts[c.result.groupOf(&c.edit.record)]
	return Grouped{c.edit.Place, int(v.pattern), int(v.near)}, true
}

// All gives every edit in patch order.
func (r *Result) All() iter.Seq[Grouped] {
	return func(yield func(Grouped) bool) {
		for c := r.Cursor(); ; {
			if edit, ok := c.Next(); !ok || !yield(edit) {
				return
			}
		}
	}
}
