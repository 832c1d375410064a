package rules

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/tokendiff"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// NamePair is an old name and the new one that replaces it.
type NamePair struct{ From, To tokens.ID }

// Renames is the names that a change replaces nearly everywhere, each by one new name of its own.
type Renames struct {
	Found []NamePair

	// to and rules go by the old name's word. A name that is not renamed has 0.
	to         []tokens.ID
	rules      []*candidate
	candidates []*candidate
	// counts has the segments in which one name replaces another, and arrivals those for each new name.
	counts   map[NamePair]int
	arrivals map[tokens.ID]int

	// inUse has the new names that the side inUseBy had before.
	isNew   []bool // by word
	inUse   map[tokens.ID]bool
	inUseBy *compare.Side
}

// FindRenames gives no verdicts.
func FindRenames(dictionary *tokens.Dictionary, segments []*compare.Segment) *Renames {
	r := &Renames{
		to: make([]tokens.ID, dictionary.Len()), rules: make([]*candidate, dictionary.Len()),
		counts: map[NamePair]int{}, arrivals: map[tokens.ID]int{}, isNew: make([]bool, dictionary.Len()),
	}
	// seen counts by word the old names that stay or are replaced, and replaced those for each pair.
	seen, replaced := make([]int32, dictionary.Len()), map[NamePair]int32{}
	var repeated []NamePair
	for _, s := range segments {
		if !isTidy(s) {
			continue
		}
		eachKept(s, s.Pieces, func(run tokendiff.Piece) {
			for _, id := range s.Old.IDs[run.A:run.AEnd] {
				if id.Class() == tokens.Name {
					seen[id.Word()]++
				}
			}
		})
		var inSegment []NamePair
		for i, p := range s.Pieces {
			pair, isNames := namesOf(s, p)
			if !isNames {
				continue
			}
			seen[pair.From.Word()]++
			replaced[pair]++
			if inDottedChange(s, i) || slices.Contains(inSegment[:min(len(inSegment), maxNearTokens)], pair) {
				continue
			}
			inSegment = append(inSegment, pair)
			r.arrivals[pair.To]++
			if r.counts[pair]++; r.counts[pair] == minPlaces {
				repeated = append(repeated, pair)
			}
		}
	}
	for _, pair := range repeated {
		mostlyReplaced := 4*replaced[pair] >= 3*seen[pair.From.Word()]
		if mostlyReplaced && !r.merges(pair) && 4*r.counts[NamePair{pair.To, pair.From}] < r.counts[pair] {
			r.to[pair.From.Word()], r.isNew[pair.To.Word()] = pair.To, true
			r.Found = append(r.Found, pair)
		}
	}
	return r
}

// merges reports whether other names often turn into the same new one.
func (r *Renames) merges(pair NamePair) bool { return 5*r.counts[pair] < 4*r.arrivals[pair.To] }

// renamed returns a token as the renames leave it.
func (r *Renames) renamed(id tokens.ID) tokens.ID {
	if to := r.to[id.Word()]; to != 0 && id.Class() == tokens.Name {
		return to
	}
	return id
}

// isTidy reports whether a segment is mostly kept. In code that was written anew, tokens pair up by chance.
func isTidy(s *compare.Segment) bool {
	changed := 0
	for _, p := range s.Pieces {
		if !p.Single() {
			changed += p.Size()
		}
	}
	return 2*changed <= s.Size()
}

// eachKept visits the runs of a segment between some of its pieces.
func eachKept(s *compare.Segment, pieces []tokendiff.Piece, visit func(run tokendiff.Piece)) {
	run := s.Piece
	for _, p := range pieces {
		visit(tokendiff.Piece{A: run.A, AEnd: p.A, B: run.B, BEnd: p.B})
		run.A, run.B = p.AEnd, p.BEnd
	}
	visit(run)
}

func namesOf(s *compare.Segment, p tokendiff.Piece) (pair NamePair, isNames bool) {
	if !p.Single() {
		return pair, false
	}
	pair = NamePair{s.Old.IDs[p.A], s.New.IDs[p.B]}
	return pair, pair.From.Class() == tokens.Name && pair.To.Class() == tokens.Name
}

// inDottedChange reports whether a piece is half of a change such as log.Printf to slog.Info, and so no sign of a
// rename.
func inDottedChange(s *compare.Segment, i int) bool {
	return i > 0 && dotted(s, s.Pieces[i-1], s.Pieces[i]) ||
		i+1 < len(s.Pieces) && dotted(s, s.Pieces[i], s.Pieces[i+1])
}

func dotted(s *compare.Segment, p, next tokendiff.Piece) bool {
	return next.A == p.AEnd+1 && s.Old.IDs[p.AEnd].Is('.') && p.Replaces() && next.Replaces()
}

// explain takes the renames out of a segment's pieces, and notes the names that it should have renamed.
func (r *Renames) explain(t *trial) {
	t.rest = t.Pieces
	if len(r.Found) == 0 {
		return
	}
	t.rest = make([]tokendiff.Piece, 0, len(t.Pieces))
	for _, p := range t.Pieces {
		for p.Replaces() && r.take(t, p.A, p.B) {
			p.A, p.B = p.A+1, p.B+1
		}
		for p.Replaces() && r.take(t, p.AEnd-1, p.BEnd-1) {
			p.AEnd, p.BEnd = p.AEnd-1, p.BEnd-1
		}
		if p.Size() > 0 {
			t.rest = append(t.rest, p)
		}
	}
	eachKept(t.Segment, t.Pieces, func(run tokendiff.Piece) {
		for a := run.A; a < run.AEnd; a++ {
			if id := t.Old.IDs[a]; r.renamed(id) != id {
				c := r.ruleOf(id)
				c.missed = append(c.missed, t)
			}
		}
	})
}

// take reports whether a rename turns one token into another. In a comment, it may or may not apply.
func (r *Renames) take(t *trial, a, b int) bool {
	from, to := t.Old.IDs[a], t.New.IDs[b]
	if class := from.Class(); class != to.Class() || class != tokens.Name && class != tokens.ProseWord {
		return false
	}
	if r.to[from.Word()] != to.As(tokens.Name) || from.Class() == tokens.Name && r.wasInUse(t.Old, to) {
		return false
	}
	c := r.ruleOf(from)
	t.uses = append(t.uses, use{trial: t, pieces: []tokendiff.Piece{{A: a, AEnd: a + 1, B: b, BEnd: b + 1}}, rule: c})
	if c.sample == nil || c.sample.trial.Old.IDs[c.start].IsProse() {
		if c.sample == nil {
			r.candidates = append(r.candidates, c)
		}
		c.sample, c.start, c.end = new(t.uses[len(t.uses)-1]), a, a+1
	}
	return true
}

func (r *Renames) ruleOf(from tokens.ID) *candidate {
	if r.rules[from.Word()] == nil {
		r.rules[from.Word()] = &candidate{rename: true, accepted: true}
	}
	return r.rules[from.Word()]
}

// wasInUse reports whether a file had a new name already, so that two names would become one.
func (r *Renames) wasInUse(before *compare.Side, name tokens.ID) bool {
	if r.inUseBy != before {
		r.inUseBy, r.inUse = before, map[tokens.ID]bool{}
		for _, id := range before.IDs {
			if id.Class() == tokens.Name && r.isNew[id.Word()] {
				r.inUse[id] = true
			}
		}
	}
	return r.inUse[name]
}
