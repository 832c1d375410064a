package patterns

import (
	"cmp"
	"crypto/sha256"
	"strings"

	"github.com/quire-review/quire/shared/internal/folding"
	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/table"
)

// Uses past these caps are counted, but not listed.
const (
	maxUsesOfOne = 5000
	maxUses      = 200_000
)

// A patternList gathers the rules of all batches. Its zero value is empty.
type patternList struct {
	all    []*patternTally
	byID   map[string]*patternTally
	listed int
}

type patternTally struct {
	pattern
	number   int64
	lastFile int
	used     []use
	// places and nearby are positions in the table of edits.
	places, nearby []int32
}

// idOf starts with the number of the rules that gave ids their meaning, so that no tick of an earlier release covers
// anything.
func idOf(spelling []byte) string {
	sum := sha256.Sum256(append([]byte("rules 2\x00"), spelling...))
	return string(sum[:16])
}

func (l *patternList) has(spelling []byte) bool { return l.byID[idOf(spelling)] != nil }

// add returns the pattern of a rule, or nil if the rule has no places.
func (l *patternList) add(rule *folding.Rule) *patternTally {
	if len(rule.Uses) == 0 {
		return nil
	}
	id := idOf(rule.Spelling)
	p := l.byID[id]
	if p == nil {
		p = &patternTally{lastFile: -1}
		p.pattern = pattern{id: id, label: rule.Label, rule: int64(rule.Kind), shown: excerptOf(rule.Example)}
		if rule.Kind == folding.Formatting {
			p.kind = whitespaceKind
		}
		if l.byID == nil {
			l.byID = map[string]*patternTally{}
		}
		l.byID[id] = p
		l.all = append(l.all, p)
		p.number = int64(len(l.all))
	}
	p.uses += int64(len(rule.Uses))
	for _, u := range rule.Uses[:min(len(rule.Uses), maxUsesOfOne-len(p.used), maxUses-l.listed)] {
		p.used = append(p.used, use{excerpt: excerptOf(u.Excerpt), beside: u.Beside})
		l.listed++
	}
	return p
}

func (l *patternList) count(kind folding.Kind) (n int64) {
	for _, p := range l.all {
		if p.rule == int64(kind) {
			n++
		}
	}
	return n
}

func (l *patternList) store(emit func(tag string, data []byte)) {
	order.Stable(l.all, func(a, b *patternTally) int { return cmp.Compare(b.uses, a.uses) })
	patterns, uses := table.NewBuilder(patternTable), table.NewBuilder(useTable)
	places, near := table.NewBuilder(placeTable), table.NewBuilder(nearTable)
	indexes := make([]int64, len(l.all))
	var previous pattern
	for index, p := range l.all {
		indexes[p.number-1] = int64(index)
		p.firstPlace, p.count = previous.firstPlace+previous.count, int64(len(p.places))
		p.firstNear, p.near = previous.firstNear+previous.near, int64(len(p.nearby))
		p.firstUse, p.listed = previous.firstUse+previous.listed, int64(len(p.used))
		previous = p.pattern
		patterns.Add(p.pattern)
		for _, position := range p.places {
			places.Add(int64(position))
		}
		for _, position := range p.nearby {
			near.Add(int64(position))
		}
		for _, u := range groupUses(p.used) {
			uses.Add(u)
		}
		places.Drain(emit)
		near.Drain(emit)
		uses.Drain(emit)
	}
	patterns.Finish(emit)
	uses.Finish(emit)
	places.Finish(emit)
	near.Finish(emit)
	table.Store(indexTable, indexes, emit)
}

// groupUses puts the largest group first.
func groupUses(uses []use) []use {
	sizes := map[string]int64{}
	for _, u := range uses {
		sizes[u.beside]++
	}
	for i := range uses {
		uses[i].alike = sizes[uses[i].beside]
	}
	order.Stable(uses, func(a, b use) int { return cmp.Or(int(b.alike-a.alike), strings.Compare(a.beside, b.beside)) })
	return uses
}
