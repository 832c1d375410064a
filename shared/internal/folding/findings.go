package folding

import (
	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// Reason is why some lines are left to read.
type Reason uint8

// The reasons, the most pressing first. Analyses store them by number.
const (
	_ Reason = iota
	Hinted
	OtherBlock
	Regrouped
	ReadsOtherwise
	Misplaced
	Departs
	InMove
	AmongFolded
	Changed
	InHintedFile
	Uncompared
	Example
	Reasons
)

// Finding is lines that are left to read for one reason.
type Finding struct {
	Excerpt
	Reason Reason
	// Rule is the position of the rule that they depart from or are the example of.
	Rule int32
}

// findingFor joins a run with the finding of its other side, if that has been made.
func (w *verdictWriter) findingFor(e *Edit, span Span, side *compare.Side, first int, v verdict) *Finding {
	segments := side.Segments[first : first+int(span.Rows)]
	f := w.counterpart(e, segments, side == &w.part.old, v.reason)
	if f == nil {
		f = &Finding{Reason: v.reason}
		w.Findings, w.made = append(w.Findings, f), append(w.made, f)
		for _, s := range segments {
			if s != nil && s.Finding == 0 {
				s.Finding = int32(len(w.made))
			}
		}
	}
	if side == &w.part.old {
		f.Before = span
	} else {
		f.After = span
	}
	switch v.reason {
	case Example:
		f.Rule = w.exampleOf(span, v.rules)
	case Changed, InMove:
		w.explain(f, e, segments, v.reason)
	default:
		f.Reason = min(f.Reason, v.reason)
	}
	return f
}

func (w *verdictWriter) counterpart(e *Edit, segments []*compare.Segment, old bool, reason Reason) *Finding {
	for _, s := range segments {
		if s == nil || s.Finding == 0 {
			continue
		}
		if f := w.made[s.Finding-1]; old && f.Before.Rows == 0 || !old && f.After.Rows == 0 {
			return f
		}
	}
	// Lines that replace others outright share no segment with them.
	if n := len(e.Runs); !old && n == 1 && reason == Changed {
		if f := e.Runs[0].Finding; f != nil && f.After.Rows == 0 && f.Reason != InMove && !e.Runs[0].Explained() {
			return f
		}
	}
	return nil
}

func (w *verdictWriter) exampleOf(span Span, rules []int32) int32 {
	for _, rule := range rules {
		if example := w.Rules[rule].Example; example.Before == span || example.After == span {
			return rule
		}
	}
	return rules[0]
}

func isRoundBracket(id tokens.ID) bool { return id.Is('(') || id.Is(')') }

// explain gives a finding the most telling reason that its segments allow.
func (w *verdictWriter) explain(f *Finding, e *Edit, segments []*compare.Segment, plain Reason) {
	const smallRows = 8
	onlyRegrouped := true
	for _, s := range segments {
		onlyRegrouped = onlyRegrouped && s.Reshaped && !s.ChangesMoreThan(isRoundBracket)
		if s.Near != 0 && len(segments) <= smallRows {
			f.Rule, e.Near = ruleAt(s.Near), ruleAt(s.Near)+1
		}
	}
	switch {
	case f.Reason == Hinted:
	case f.Rule != 0:
		f.Reason = Departs
	case onlyRegrouped && (f.Reason == Regrouped || f.Before.Rows == 0 || f.After.Rows == 0):
		f.Reason = Regrouped
	case plain == Changed && w.mechanical && max(f.Before.Rows, f.After.Rows) <= smallRows:
		f.Reason = AmongFolded
	default:
		f.Reason = plain
	}
}

func (w *verdictWriter) writeUnchanged() {
	p := w.part
	found := p.changedInMeaning()
	for line := 0; line < len(p.new.Lines) && len(found) > 0; line++ {
		reason := found[line]
		if l := &p.new.Lines[line]; reason == 0 || l.Changed || l.Row == tokens.NoRow {
			continue
		}
		n := len(p.Unchanged) - 1
		if n < 0 || p.Unchanged[n].Finding.Reason != reason || !p.Unchanged[n].grow(&p.new, line) {
			p.Unchanged = append(p.Unchanged, Run{Finding: &Finding{Reason: reason}})
			p.Unchanged[n+1].grow(&p.new, line)
			w.Findings = append(w.Findings, p.Unchanged[n+1].Finding)
		}
		last := &p.Unchanged[len(p.Unchanged)-1]
		last.Finding.After = last.Span
	}
}
