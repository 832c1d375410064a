package patterns

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/folding"
	"github.com/quire-review/quire/shared/internal/table"
)

// firstRules made analyses that fold whole edits, and have no runs, findings or uses. Released archives hold them.
const firstRules = 1

func (r *Reader) openAsFirstRules() {
	r.runs = table.NewBuilder(runTable).Snapshot()
	r.findings = table.NewBuilder(findingTable).Snapshot()
	r.uses = table.NewBuilder(useTable).Snapshot()
}

// leftOf returns how many lines of an edit are left to read.
func (r *Reader) leftOf(e *edit) int64 {
	switch {
	case r.summary.rules != firstRules:
		return e.lines() - e.folded
	case e.is(staysOpen):
		return e.lines()
	case e.is(isGenerated) || e.is(inPattern):
		return 0
	default:
		return e.lines() - e.moved
	}
}

func (p pattern) asFirstRules() *pattern {
	p.rule, p.uses = int64(folding.Rewrite), p.count
	if p.kind == whitespaceKind {
		p.rule = int64(folding.Formatting)
	}
	return &p
}

// runsOfFirstRules works out the folds that have rows from offset up to end.
func runsOfFirstRules(edits []*edit, ends []*moveEnd, offset, end int64) (runs []*run) {
	for _, e := range edits {
		if e.is(inPattern) && !e.is(staysOpen) {
			runs = append(runs, &run{spot: e.spot, rows: e.rows, patterns: []int64{e.pattern}})
		}
		for ; len(ends) > 0 && ends[0].offset < e.offset+e.rows; ends = ends[1:] {
			if e.is(inPattern) || e.is(staysOpen) {
				continue
			}
			first := ends[0].offset
			for _, stop := range append(slices.Clip(ends[0].changed), first+ends[0].rows) {
				runs = append(runs, &run{spot: spot{e.file, first}, rows: stop - first, moved: true})
				first = stop + 1
			}
		}
	}
	isOutside := func(r *run) bool { return r.rows <= 0 || r.offset >= end || r.offset+r.rows <= offset }
	return slices.DeleteFunc(runs, isOutside)
}
