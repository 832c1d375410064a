package rules

import (
	"encoding/binary"
	"slices"

	"github.com/quire-review/quire/shared/internal/compare"
	"github.com/quire-review/quire/shared/internal/tokendiff"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// maxChangeTokens is the largest piece that can be part of a rule.
const maxChangeTokens = 2000

// A change is one replacement of tokens, or several that go together, wherever it is made.
type change struct {
	count int
	// after counts how often it follows each other change.
	after map[*change]int
	// joined has the changes that go on from this one.
	joined map[*change]*change
	uses   []*use
}

// changes gives equal pieces the same change.
type changes struct {
	byTokens map[string]*change
	key      []byte
	// repeated has those with enough uses for a rule, in the order in which they got them.
	repeated []*change
}

func appendIDs(key []byte, ids []tokens.ID) []byte {
	for _, id := range ids {
		key = binary.LittleEndian.AppendUint32(key, uint32(id))
	}
	return key
}

func (c *changes) setKey(before, after []tokens.ID) {
	c.key = binary.LittleEndian.AppendUint32(c.key[:0], uint32(len(before)))
	c.key = appendIDs(c.key, before)
	c.key = appendIDs(c.key, after)
}

func (c *changes) of(t *trial, p tokendiff.Piece) *change {
	if p.Size() > maxChangeTokens {
		return new(change)
	}
	if t.dropsRepeat(p) {
		c.setKey(t.Old.IDs[p.A:p.AEnd-1], nil)
		c.key = append(c.key, 0)
	} else {
		c.setKey(t.Old.IDs[p.A:p.AEnd], t.New.IDs[p.B:p.BEnd])
	}
	found := c.byTokens[string(c.key)]
	if found == nil {
		found = new(change)
		c.byTokens[string(c.key)] = found
	}
	return found
}

// dropsRepeat reports whether a piece drops a colon and the name before it, as in {x: x} to {x}. That is the same
// change whatever the name.
func (t *trial) dropsRepeat(p tokendiff.Piece) bool {
	ids := t.Old.IDs
	return p.B == p.BEnd && p.AEnd-p.A == 2 && p.A > t.A && ids[p.A].Is(':') &&
		ids[p.A-1] == ids[p.A+1] && ids[p.A+1].Class() == tokens.Name
}

// undone counts the pieces that do the reverse of one, as where two lines swap places.
func (c *changes) undone(t *trial, p tokendiff.Piece) int {
	c.setKey(t.New.IDs[p.B:p.BEnd], t.Old.IDs[p.A:p.AEnd])
	if reverse := c.byTokens[string(c.key)]; reverse != nil {
		return reverse.count
	}
	return 0
}

// findChanges gives each segment the uses for all that its renames leave.
func findChanges(trials []trial) *changes {
	c := &changes{byTokens: map[string]*change{}}
	var all []*change // of each piece in turn
	for i := range trials {
		t := &trials[i]
		t.joinNeighbours()
		for _, p := range t.rest {
			found := c.of(t, p)
			found.count++
			all = append(all, found)
		}
	}
	countFollowers(trials, all)
	for i := range trials {
		t := &trials[i]
		c.addUses(t, all[:len(t.rest)])
		all = all[len(t.rest):]
	}
	return c
}

// joinNeighbours makes one piece of those that touch, and of both halves of a dotted name.
func (t *trial) joinNeighbours() {
	joins := func(p, next tokendiff.Piece) bool { return p.AEnd == next.A || dotted(t.Segment, p, next) }
	for i := 1; i < len(t.rest); i++ {
		if !joins(t.rest[i-1], t.rest[i]) {
			continue
		}
		joined := slices.Clone(t.rest[:i])
		for _, p := range t.rest[i:] {
			if last := &joined[len(joined)-1]; joins(*last, p) {
				last.AEnd, last.BEnd = p.AEnd, p.BEnd
			} else {
				joined = append(joined, p)
			}
		}
		t.rest = joined
		return
	}
}

func countFollowers(trials []trial, all []*change) {
	for i := range trials {
		for n := 1; n < len(trials[i].rest); n++ {
			if first, next := all[n-1], all[n]; first.count >= minPlaces && next.count >= minPlaces {
				if next.after == nil {
					next.after = map[*change]int{}
				}
				next.after[first]++
			}
		}
		all = all[len(trials[i].rest):]
	}
}

// addUses joins a piece with the one before if it hardly occurs without it, or if it only closes a bracket. So half of
// a codemod is another change than the whole.
func (c *changes) addUses(t *trial, own []*change) {
	firstUse := len(t.uses)
	var wholes []*change
	for i, start := 0, 0; i < len(own); i++ {
		depends := i > 0 && own[i] != own[i-1] && 5*own[i].after[own[i-1]] >= 4*own[i].count
		if i == 0 || !depends && !t.onlyCloses(t.rest[i]) {
			start = i
			t.uses = append(t.uses, use{trial: t})
			wholes = append(wholes, own[i])
		} else {
			wholes[len(wholes)-1] = wholes[len(wholes)-1].with(own[i])
		}
		t.uses[len(t.uses)-1].pieces = t.rest[start : i+1]
	}
	for i, whole := range wholes {
		whole.uses = append(whole.uses, &t.uses[firstUse+i])
		if len(whole.uses) == minPlaces {
			c.repeated = append(c.repeated, whole)
		}
	}
}

func (c *change) with(next *change) *change {
	if c.joined == nil {
		c.joined = map[*change]*change{}
	}
	if c.joined[next] == nil {
		c.joined[next] = new(change)
	}
	return c.joined[next]
}

func (t *trial) onlyCloses(p tokendiff.Piece) bool {
	return compare.ChangesOnly(t.Old, t.New, p, func(id tokens.ID) bool { return id.Nesting() < 0 })
}
