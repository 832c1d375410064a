package rules

import (
	"cmp"

	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// A proposal is the rules that one change could be: one for all its uses, or one for each name that stands beside it.
type proposal struct {
	*change
	class   class
	general *candidate
	named   []*candidate
	// nameless counts the uses without a name beside them, and scattered those whose name is rare.
	nameless, scattered int
}

// findRewrites gives each use its candidate, if it has one, and returns them all.
func findRewrites(dictionary *tokens.Dictionary, trials []trial, renames *Renames, old []*compare.Side) []*candidate {
	var all []*candidate
	found := findChanges(trials)
	order.Stable(found.repeated, func(a, b *change) int { return cmp.Compare(len(b.uses), len(a.uses)) })
	var proposals []*proposal
	for _, c := range found.repeated {
		sample := c.uses[0]
		pair, _ := namesOf(sample.trial.Segment, sample.pieces[0])
		class := sample.class()
		oftenUndone := 4*found.undone(sample.trial, sample.pieces[0]) >= len(c.uses)
		if class == spaceChange || class == nameChange && renames.merges(pair) || oftenUndone {
			continue
		}
		p := propose(dictionary, c, class)
		proposals = append(proposals, p)
		all = append(all, p.named...)
		if p.general != nil {
			all = append(all, p.general)
		}
	}
	countMisses(dictionary, all, trials, old)
	largest := map[string]int{}
	for _, p := range proposals {
		p.decide(largest, renames)
	}
	return all
}

func propose(dictionary *tokens.Dictionary, c *change, class class) *proposal {
	sample := c.uses[0]
	first := sample.pieces[0]
	p := &proposal{change: c, class: class}
	if sample.isLines() && class == valueChange { // the lines of a data file have their keys in them
		p.class = wordChange
	}
	if p.class == wordChange || p.class != nameChange && first.A < first.AEnd {
		p.general = &candidate{sample: sample, start: first.A, end: first.AEnd, risky: p.class < wordChange}
	}
	if len(sample.pieces) == 1 && sample.trial.dropsRepeat(first) { // it has no tokens of its own to look for
		p.general.end = p.general.start
	}
	if p.class == wordChange && first.A == first.AEnd { // nothing can speak against the general rule
		return p
	}
	byContext := map[string]*candidate{}
	var key []byte
	for _, u := range c.uses {
		start, end, named := u.context(dictionary, p.class)
		if !named {
			p.nameless++
			continue
		}
		key = appendIDs(append(key[:0], byte(u.pieces[0].A-start)), u.trial.Old.IDs[start:end])
		if u.rule = byContext[string(key)]; u.rule == nil {
			u.rule = &candidate{sample: u, start: start, end: end, risky: p.class < wordChange}
			byContext[string(key)] = u.rule
		}
		if u.rule.uses++; u.rule.uses == minPlaces {
			p.named = append(p.named, u.rule)
		}
	}
	p.scattered = len(c.uses) - p.nameless
	for _, named := range p.named {
		p.scattered -= named.uses
	}
	return p
}

// decide accepts the general rule if it can, and otherwise those with a name. Larger proposals are decided first, and
// largest has the uses of their rules by what those look for.
func (p *proposal) decide(largest map[string]int, renames *Renames) {
	if g := p.general; g != nil {
		// A literal always counts with its name. An operator does too, unless it changes beside all kinds of names.
		switch p.class {
		case valueChange:
			g.uses = p.nameless
		case signChange:
			g.uses = p.nameless + p.scattered
		default:
			g.uses = len(p.uses)
		}
		if g.risky {
			g.accepted = g.uses >= manyPlaces && len(p.uses) >= 9*(len(g.missed)+g.unchanged)
		} else {
			g.accepted = g.uses >= 3*(len(g.missed)+g.unchanged)
		}
		g.accepted = g.accepted && g.standsBeside(largest, renames)
		for _, u := range p.uses {
			if g.accepted && (p.class != valueChange || u.rule == nil) {
				u.rule = g
			}
		}
		if g.accepted && p.class != valueChange {
			return
		}
	}
	for _, c := range p.named {
		c.accepted = c.uses >= 3*(len(c.missed)+c.unchanged) && c.standsBeside(largest, renames)
	}
}

// standsBeside reports whether a rule is large enough to be more than a few departures from another for the same
// tokens.
func (c *candidate) standsBeside(largest map[string]int, renames *Renames) bool {
	ids, first := c.sample.trial.Old.IDs, c.sample.pieces[0]
	if c.start == c.end {
		return true
	}
	key := string(appendIDs(nil, ids[c.start:c.end]))
	rival := max(largest[key], largest[string(appendIDs(nil, ids[first.A:first.AEnd]))])
	if first.AEnd-first.A == 1 && renames.renamed(ids[first.A]) != ids[first.A] {
		rival = max(rival, renames.counts[NamePair{ids[first.A], renames.renamed(ids[first.A])}])
	}
	if c.uses < manyPlaces && 4*c.uses < rival {
		return false
	}
	largest[key] = max(largest[key], c.uses)
	return true
}
