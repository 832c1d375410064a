package rules

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/tokendiff"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// maxAlike is how many candidates may start with the same two tokens, which keeps the search linear.
const maxAlike = 32

// A search looks for the old tokens of all candidates at once.
type search struct {
	// alone says by word whether a candidate is that token alone, which has 0 for its second. pairs is a filter of the
	// first two tokens of the others.
	alone   []bool
	pairs   [1 << 16]bool
	byStart map[[2]tokens.ID][]*candidate
}

func (c *candidate) wanted() []tokens.ID { return c.sample.trial.Old.IDs[c.start:c.end] }

// countMisses finds where each candidate could apply, but nothing has changed.
func countMisses(dictionary *tokens.Dictionary, candidates []*candidate, trials []trial, oldSides []*compare.Side) {
	s := newSearch(dictionary, candidates)
	if len(s.byStart) == 0 {
		return
	}
	for i := range trials {
		if t := &trials[i]; isTidy(t.Segment) {
			eachKept(t.Segment, t.rest, func(run tokendiff.Piece) { s.inRun(t, run) })
		}
	}
	// Only risky candidates count the unchanged rows.
	s = newSearch(dictionary, slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !c.risky }))
	for i := 0; i < len(oldSides) && len(s.byStart) > 0; i++ {
		s.inUnchangedRows(oldSides[i])
	}
}

func newSearch(dictionary *tokens.Dictionary, candidates []*candidate) *search {
	s := &search{alone: make([]bool, dictionary.Len()), byStart: map[[2]tokens.ID][]*candidate{}}
	for _, c := range candidates {
		s.add(c)
	}
	return s
}

func (s *search) add(c *candidate) {
	var key [2]tokens.ID
	if copy(key[:], c.wanted()) == 0 {
		return
	}
	if len(s.byStart[key]) == maxAlike {
		c.unchanged = 1 << 24 // it cannot be checked, so it is no rule
		return
	}
	s.byStart[key] = append(s.byStart[key], c)
	if c.end-c.start == 1 {
		s.alone[key[0].Word()] = true
	} else {
		s.pairs[hashOf(key[0], key[1])] = true
	}
}

func hashOf(first, second tokens.ID) uint16 {
	const spread = 0x9E3779B1
	return uint16((uint32(first)*spread + uint32(second)) * spread >> 16)
}

// each visits the candidates that stand in some tokens, with where they start.
func (s *search) each(ids []tokens.ID, visit func(c *candidate, at int)) {
	for at, id := range ids {
		if s.alone[id.Word()] {
			for _, c := range s.byStart[[2]tokens.ID{id}] {
				visit(c, at)
			}
		}
		if at+1 == len(ids) || !s.pairs[hashOf(id, ids[at+1])] {
			continue
		}
		for _, c := range s.byStart[[2]tokens.ID{id, ids[at+1]}] {
			if wanted := c.wanted(); slices.Equal(wanted, ids[at:min(at+len(wanted), len(ids))]) {
				visit(c, at)
			}
		}
	}
}

func (s *search) inRun(t *trial, run tokendiff.Piece) {
	s.each(t.Old.IDs[run.A:run.AEnd], func(c *candidate, at int) {
		// A rule that only adds looks for its context alone, which stays where it applies.
		first := c.sample.pieces[0]
		addedAfter := first.A == c.end && run.A+at+c.end-c.start == run.AEnd && run.BEnd < t.BEnd
		addedBefore := first.AEnd == c.start && at == 0 && run.B > t.B
		if !addedAfter && !addedBefore {
			c.missed = append(c.missed, t)
		}
	})
}

func (s *search) inUnchangedRows(before *compare.Side) {
	for i := range before.Lines {
		if line := &before.Lines[i]; line.Changed || line.Row == tokens.NoRow {
			continue
		}
		s.each(before.Of(i), func(c *candidate, _ int) { c.unchanged++ })
	}
}
