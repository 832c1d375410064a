package folding

import (
	"cmp"
	"slices"

	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/hints"
	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/traits"
)

// Run is adjacent rows of one side with one verdict.
type Run struct {
	Span
	// Moved, or else Rules by their positions, is what explains them. With neither, nothing does.
	Moved bool
	Rules []int32
	// Finding is nil if they fold.
	Finding *Finding
}

// Explained reports whether the rows moved or follow rules, even if they are kept in sight.
func (r *Run) Explained() bool { return r.Moved || len(r.Rules) > 0 }

var (
	onlyFormatting  = []int32{int32(Formatting)}
	onlyImportOrder = []int32{int32(ImportOrder)}
)

// A verdict is that on one line. Lines with the same verdict form a run.
type verdict struct {
	moved  bool
	rules  []int32
	reason Reason
}

func (v *verdict) equals(other *verdict) bool {
	return v.moved == other.moved && v.reason == other.reason && slices.Equal(v.rules, other.rules)
}

type verdictWriter struct {
	*Outcome
	hinted map[hints.Spot]bool
	// made has the findings by the numbers that segments know them by.
	made  []*Finding
	spare []Run

	part       *Part
	keepsOpen  bool // the file has a hint
	mechanical bool // most of the file folds
	rules      []int32
}

func (w *verdictWriter) writePart(p *Part) {
	w.part = p
	p.Hinted = w.hinted[hints.Spot{File: p.File.Index, Offset: hints.WholeFile}]
	// That a lockfile has changed is worth a hint, but its lines are no more readable for that.
	w.keepsOpen = p.Hinted && traits.FoldByName(p.File.Path) != traits.Lockfile
	settleEmptyLines(&p.old)
	settleEmptyLines(&p.new)
	w.mechanical = p.isMechanical()
	first := len(w.Findings)
	before, after := 0, 0
	for i := range p.Edits {
		e := &p.Edits[i]
		e.Hinted = w.keepsOpen
		if p.Generated || e.Uncompared {
			w.writeUnread(e)
			continue
		}
		e.Runs = w.spareRuns()
		before = w.writeSide(e, &p.old, before, e.Deleted.Rows)
		after = w.writeSide(e, &p.new, after, e.Added.Rows)
		w.addBuiltInPlaces(e)
	}
	w.writeUnchanged()
	order.Stable(w.Findings[first:], func(a, b *Finding) int { return cmp.Compare(p.offsetOf(a), p.offsetOf(b)) })
}

// spareRuns returns room for the two runs that most edits have.
func (w *verdictWriter) spareRuns() []Run {
	const usual = 2
	if len(w.spare) < usual {
		w.spare = make([]Run, 256*usual)
	}
	room := w.spare[:0:usual]
	w.spare = w.spare[usual:]
	return room
}

func (p *Part) offsetOf(f *Finding) int64 {
	if f.Before.Rows > 0 && f.Before.File == p.File.Index {
		return f.Before.Offset
	}
	return f.After.Offset
}

func (p *Part) isMechanical() bool {
	const leastFolded = 6
	folded, open := 0, 0
	for _, side := range []*compare.Side{&p.old, &p.new} {
		for line, s := range side.Segments {
			switch {
			case s == nil || !side.Lines[line].Changed || s.Moved:
			case s.Open:
				open++
			default:
				folded++
			}
		}
	}
	return folded >= max(leastFolded, open)
}

// writeUnread is for an edit whose lines were not compared. A generated one folds whole, unless it has a hint.
func (w *verdictWriter) writeUnread(e *Edit) {
	for offset := e.Offset; offset < e.Offset+e.Rows && len(w.hinted) > 0 && !e.Hinted; offset++ {
		e.Hinted = w.hinted[hints.Spot{File: w.part.File.Index, Offset: offset}]
	}
	f := &Finding{Excerpt: Excerpt{e.Deleted, e.Added}, Reason: Uncompared}
	switch {
	case w.part.Generated && !e.Hinted:
		return
	case w.part.Generated && w.keepsOpen:
		f.Reason = InHintedFile
	case w.part.Generated:
		f.Reason = Hinted
	}
	w.Findings = append(w.Findings, f)
	for _, span := range []Span{e.Deleted, e.Added} {
		if span.Rows > 0 {
			e.Runs = append(e.Runs, Run{Span: span, Finding: f})
		}
	}
}

// writeSide makes runs of the next count changed lines, and returns the line after them.
func (w *verdictWriter) writeSide(e *Edit, side *compare.Side, line int, count int64) int {
	for count > 0 {
		for !side.Lines[line].Changed {
			line++
		}
		first, run := line, Run{}
		v := w.verdictOn(e, side, line)
		v.rules = slices.Clone(v.rules)
		for run.grow(side, line) {
			if line, count = line+1, count-1; count == 0 {
				break
			}
			if next := w.verdictOn(e, side, line); !next.equals(&v) {
				break
			}
		}
		run.Rules = v.rules
		if v.reason != 0 {
			run.Finding = w.findingFor(e, run.Span, side, first, v)
		}
		run.Moved = v.moved && v.reason != InMove
		e.Runs = append(e.Runs, run)
	}
	return line
}

// verdictOn returns rules that are valid until the next call.
func (w *verdictWriter) verdictOn(e *Edit, side *compare.Side, line int) (v verdict) {
	l, s := &side.Lines[line], side.Segments[line]
	switch {
	case l.Misplaced:
		v.reason = Misplaced
	case s == nil && l.Reordered:
		v.rules = onlyImportOrder
	case s != nil && s.Open && s.Moved:
		v.reason = InMove
	case s != nil && s.Open:
		v.reason = Changed
	case s == nil || len(s.Rules) == 0 && !s.Moved:
		v.rules = onlyFormatting
	default:
		w.rules = w.rules[:0]
		for _, number := range s.Rules {
			w.rules = append(w.rules, ruleAt(number))
		}
		v.moved, v.rules = s.Moved, w.rules
		if s.Example {
			v.reason = Example
		}
	}
	if len(w.hinted) > 0 && w.hinted[hints.Spot{File: side.File, Offset: int64(l.Row)}] {
		v.reason, e.Hinted = Hinted, true
	} else if w.keepsOpen && (v.reason == 0 || v.reason == Example) {
		v.reason = InHintedFile
	}
	return v
}

// addBuiltInPlaces notes an edit as a place of formatting or of import order, with its first such rows on each side.
func (w *verdictWriter) addBuiltInPlaces(e *Edit) {
	for _, kind := range []Kind{Formatting, ImportOrder} {
		var use Use
		for _, run := range slices.Backward(e.Runs) {
			switch {
			case len(run.Rules) == 0 || run.Rules[0] != int32(kind):
			case e.Added.Rows > 0 && run.Offset >= e.Added.Offset:
				use.After = run.Span
			default:
				use.Before = run.Span
			}
		}
		if use.Start().Rows == 0 {
			continue
		}
		rule := &w.Rules[kind]
		last := len(rule.Uses) - 1
		// An import leaves one edit and arrives in another, so a file is one place.
		if kind == ImportOrder && last >= 0 && rule.Uses[last].Start().File == w.part.File.Index {
			use.Excerpt = Excerpt{cmp.Or(rule.Uses[last].Before, use.Before), cmp.Or(rule.Uses[last].After, use.After)}
			rule.Uses = rule.Uses[:last]
		}
		rule.Uses = append(rule.Uses, use)
		if len(rule.Uses) == 1 || use.isGoodExample() && !rule.Example.isGoodExample() {
			rule.Example = use.Excerpt
		}
	}
}

// isGoodExample reports whether it is a few lines with both sides.
func (e *Excerpt) isGoodExample() bool {
	return e.Before.Rows > 0 && e.After.Rows > 0 && e.Before.Rows+e.After.Rows <= 8
}
