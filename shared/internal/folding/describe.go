package folding

import (
	"cmp"
	"slices"

	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/moves"
	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/rules"
)

// Kind is a sort of rule.
type Kind uint8

// The kinds of rule. Analyses store them by number. The first two are also the positions of their one rule.
const (
	Formatting Kind = iota
	ImportOrder
	Rename
	Rewrite
)

// Excerpt is some old rows and the new ones that stand for them. A side may have no rows.
type Excerpt struct{ Before, After Span }

// Start returns its new rows, or the old if it has none.
func (e *Excerpt) Start() Span {
	if e.After.Rows > 0 {
		return e.After
	}
	return e.Before
}

// Use is a place where a rule applies.
type Use struct {
	Excerpt
	// Beside is the nearest name, or "".
	Beside string
}

// Rule is a reason for lines to fold.
type Rule struct {
	Kind     Kind
	Label    string
	Spelling []byte
	Example  Excerpt
	Uses     []Use
}

func builtInRules() []Rule {
	return []Rule{
		Formatting:  {Kind: Formatting, Label: "Formatting", Spelling: []byte("formatting")},
		ImportOrder: {Kind: ImportOrder, Label: "Import order", Spelling: []byte("import order")},
	}
}

// ruleAt returns the position in Outcome.Rules of the rule that a segment names.
func ruleAt(number int32) int32 { return number - 1 + int32(Rename) }

// describeRules keeps the shortest and plainest place of each rule in sight.
func describeRules(learned []rules.Rule, shown func([]byte) bool) []Rule {
	described := make([]Rule, len(learned))
	for i, rule := range learned {
		d := &described[i]
		*d = Rule{Kind: Rewrite, Label: rule.Label, Spelling: rule.Spelling, Uses: make([]Use, 0, len(rule.Sites))}
		if rule.Rename {
			d.Kind = Rename
		}
		var example *compare.Segment
		for _, site := range rule.Sites {
			s := site.Segment
			if s.Open {
				continue
			}
			d.Uses = append(d.Uses, Use{excerptOf(s), site.Beside})
			if example == nil || cmp.Or(s.Rows-example.Rows, len(s.Pieces)-len(example.Pieces)) < 0 {
				example = s
			}
		}
		if example != nil {
			d.Example = excerptOf(example)
			example.Example = example.Example || !shown(rule.Spelling)
		}
	}
	return described
}

func excerptOf(s *compare.Segment) Excerpt {
	return Excerpt{firstChanged(s.Old, s.A, s.AEnd), firstChanged(s.New, s.B, s.BEnd)}
}

// firstChanged returns the first adjacent changed rows among the lines of some tokens.
func firstChanged(side *compare.Side, start, end int) (span Span) {
	for line := side.LineOf(start); start < end && side.Start(line) < end; line++ {
		if side.Lines[line].Changed && !span.grow(side, line) {
			break
		}
	}
	return span
}

// grow adds a line, if the span is empty or ends just above it.
func (s *Span) grow(side *compare.Side, line int) bool {
	l := &side.Lines[line]
	if s.Rows == 0 {
		*s = Span{File: side.File, Offset: int64(l.Row), Line: l.Number}
	}
	if s.Offset+s.Rows != int64(l.Row) {
		return false
	}
	s.Rows++
	return true
}

// End is where a moved block was or is.
type End struct {
	Span
	// Changed lists in order the offsets of the rows that differ from the other end.
	Changed []int64
}

// Move is one moved block.
type Move struct{ From, To End }

func describeMoves(found []moves.Move) []Move {
	described := make([]Move, len(found))
	for i, m := range found {
		described[i] = Move{describeEnd(m.From), describeEnd(m.To)}
	}
	described = slices.DeleteFunc(described, func(m Move) bool { return int64(len(m.To.Changed)) == m.To.Rows })
	order.Sort(described, func(a, b Move) int {
		return cmp.Or(cmp.Compare(a.To.File, b.To.File), cmp.Compare(a.To.Offset, b.To.Offset))
	})
	return described
}

func describeEnd(end moves.End) (e End) {
	for line := end.First; line < end.End; line++ {
		e.grow(end.Side, line)
		if s := end.Side.Segments[line]; s != nil && s.Open {
			e.Changed = append(e.Changed, int64(end.Side.Lines[line].Row))
		}
	}
	return e
}
