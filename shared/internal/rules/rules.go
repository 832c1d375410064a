// Package rules learns the renames and rewrites that a change repeats, and folds the segments that they explain
// entirely.
package rules

import (
	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/tokendiff"
	"github.com/quire-review/quire/shared/internal/tokens"
)

const (
	// minPlaces is how many segments a rule must fold. Fewer are quickly read, and may be the same mistake made again.
	minPlaces = 5
	// manyPlaces is what a rule needs that has no name in it or beside it, or that departs from a much larger rule.
	manyPlaces = 20
	// maxNearTokens is the most that a segment may change beyond a rule, and still nearly match it.
	maxNearTokens = 16
)

// Rule is one change that is made in many places.
type Rule struct {
	Rename bool
	Label  string // one short line of valid UTF-8, such as "log.Printf → slog.Info"
	// Spelling is the same for the same rule in every review.
	Spelling []byte
	Sites    []Site
}

// Site is a segment that a rule helps to fold.
type Site struct {
	Segment *compare.Segment
	// Beside is the nearest name, or "".
	Beside string
}

// A candidate is a change that may prove to be a rule.
type candidate struct {
	rename bool
	// sample is its first use, whose old tokens from start to end are what the rule looks for.
	sample     *use
	start, end int
	uses       int
	// missed has the segments in which it could apply but does not, and unchanged counts the unchanged lines of that
	// kind.
	missed    []*trial
	unchanged int
	// risky says that it changes no name, so that it may well be a bug made more than once.
	risky    bool
	accepted bool

	folds, nearly int
	latest        *trial // so that a segment counts once
	number        int32
}

// A use is the pieces of one segment that one rule would explain.
type use struct {
	trial  *trial
	pieces []tokendiff.Piece
	rule   *candidate
}

func (u *use) explained() bool { return u.rule != nil && u.rule.accepted }

// A trial is a segment on its way to a verdict.
type trial struct {
	*compare.Segment
	// rest is its pieces without the renames, which are among its uses.
	rest    []tokendiff.Piece
	uses    []use
	departs *candidate
	near    *candidate
}

// Apply gives each segment its verdict, and returns the rules that their numbers stand for. It uses up the renames,
// which must be those of the segments. Unchanged lines of the old sides count against a rule that could apply to them.
func Apply(dictionary *tokens.Dictionary, segments []*compare.Segment, renames *Renames, old []*compare.Side) []Rule {
	trials := make([]trial, len(segments))
	for i, s := range segments {
		trials[i].Segment = s
		renames.explain(&trials[i])
	}
	candidates := append(renames.candidates, findRewrites(dictionary, trials, renames, old)...)
	// Dropping a rule opens segments that others counted on, so this goes round a few times.
	for range 3 {
		judge(trials, candidates)
		for _, c := range candidates {
			c.accepted = c.accepted && c.folds >= minPlaces
		}
	}
	judge(trials, candidates)
	found := publish(dictionary, trials)
	findNear(trials, candidates)
	return found
}

func judge(trials []trial, candidates []*candidate) {
	for i := range trials {
		trials[i].departs = nil
	}
	for _, c := range candidates {
		c.folds, c.latest = 0, nil
		for i := 0; i < len(c.missed) && c.accepted; i++ {
			c.missed[i].departs = c
		}
	}
	for i := range trials {
		t := &trials[i]
		t.Open = t.Reshaped || t.departs != nil
		for u := range t.uses {
			t.Open = t.Open || !t.uses[u].explained()
		}
		for u := 0; u < len(t.uses) && !t.Open; u++ {
			if rule := t.uses[u].rule; rule.latest != t {
				rule.folds, rule.latest = rule.folds+1, t
			}
		}
	}
}

// publish numbers the rules that fold something.
func publish(dictionary *tokens.Dictionary, trials []trial) (found []Rule) {
	names := map[tokens.ID]string{}
	for i := range trials {
		t := &trials[i]
		for u := 0; u < len(t.uses) && !t.Open; u++ {
			c := t.uses[u].rule
			if c.number == 0 {
				rule := Rule{Rename: c.rename, Label: c.label(dictionary), Spelling: c.spelling(dictionary)}
				found = append(found, rule)
				c.number, c.latest = int32(len(found)), nil
			}
			if rule := &found[c.number-1]; c.latest != t {
				rule.Sites = append(rule.Sites, Site{t.Segment, t.uses[u].beside(dictionary, names)})
				t.Rules = append(t.Rules, c.number)
				c.latest = t
			}
		}
	}
	return found
}

// findNear names the rule from which an open segment departs, if few others do.
func findNear(trials []trial, candidates []*candidate) {
	byStart := map[[2]tokens.ID]*candidate{}
	for _, c := range candidates {
		if key := c.sample.likeness(); c.number > 0 && (byStart[key] == nil || byStart[key].folds < c.folds) {
			byStart[key] = c
		}
	}
	for i := range trials {
		if t := &trials[i]; t.Open && len(byStart) > 0 {
			if t.near = t.nearest(byStart); t.near != nil {
				t.near.nearly++
			}
		}
	}
	for i := range trials {
		if c := trials[i].near; c != nil && c.nearly <= max(3, c.folds/50) {
			trials[i].Near = c.number
		}
	}
}

func (t *trial) nearest(byStart map[[2]tokens.ID]*candidate) *candidate {
	var alike, applied *candidate
	unexplained := 0
	for i := range t.uses {
		u := &t.uses[i]
		if u.explained() {
			applied = u.rule
			continue
		}
		for _, p := range u.pieces {
			unexplained += p.Size()
		}
		if alike == nil {
			alike = byStart[u.likeness()]
		}
	}
	if unexplained == 0 {
		applied = nil
	}
	for _, c := range []*candidate{t.departs, alike, applied} {
		if c != nil && c.number > 0 && unexplained <= maxNearTokens {
			return c
		}
	}
	return nil
}

// likeness is the same for uses that start by changing the same name, or by making the same change to anything else.
func (u *use) likeness() (key [2]tokens.ID) {
	p, t := u.pieces[0], u.trial
	if p.A < p.AEnd {
		key[0] = t.Old.IDs[p.A]
	}
	if p.B < p.BEnd && (p.A == p.AEnd || key[0].Class() != tokens.Name) {
		key[1] = t.New.IDs[p.B]
	}
	return key
}
