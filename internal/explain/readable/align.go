package readable

import "github.com/quire-review/quire/internal/linediff"

const (
	// lookAhead is how many new pieces an old one is compared with.
	lookAhead     = 30
	leastLikeness = 0.5
)

// A piece is a cell or a block of Markdown, as far as matching needs it.
type piece struct {
	// Pieces with the same key are unchanged. Those of another kind are never partners, unless they have the same id.
	key, kind, id string
	text          []byte
	words         map[string]bool // made on first use
}

// none stands in a pair for the partner that a piece lacks.
const none = -1

// A pair has the positions of an old piece and its new partner.
type pair struct{ old, now int }

// align returns every piece of both sides once, in order.
func align(before, after []piece) (pairs []pair) {
	var at pair
	keepUntil := func(old int) {
		for ; at.old < old; at = (pair{at.old + 1, at.now + 1}) {
			pairs = append(pairs, at)
		}
	}
	for _, edit := range linediff.Between(keysOf(before), keysOf(after)) {
		keepUntil(edit.From)
		pairs = append(pairs, alignEdit(before, after, edit)...)
		at = pair{edit.To, edit.NewTo}
	}
	keepUntil(len(before))
	return pairs
}

func keysOf(pieces []piece) [][]byte {
	keys := make([][]byte, len(pieces))
	for i := range pieces {
		keys[i] = []byte(pieces[i].kind + "\x00" + pieces[i].key)
	}
	return keys
}

func alignEdit(before, after []piece, edit linediff.Edit) (pairs []pair) {
	at := pair{edit.From, edit.NewFrom}
	// One piece that stands in the place of another is its partner, however unlike.
	passUntil := func(to pair) {
		if to == (pair{at.old + 1, at.now + 1}) && before[at.old].kind == after[at.now].kind {
			pairs, at = append(pairs, at), to
		}
		for ; at.old < to.old; at.old++ {
			pairs = append(pairs, pair{at.old, none})
		}
		for ; at.now < to.now; at.now++ {
			pairs = append(pairs, pair{none, at.now})
		}
	}
	for old := edit.From; old < edit.To; old++ {
		best, most := none, leastLikeness
		for candidate := min(at.now+lookAhead, edit.NewTo) - 1; candidate >= at.now; candidate-- {
			if alike := likeness(&before[old], &after[candidate]); alike >= most {
				best, most = candidate, alike
			}
		}
		if best != none {
			passUntil(pair{old, best})
			pairs, at = append(pairs, at), pair{old + 1, best + 1}
		}
	}
	passUntil(pair{edit.To, edit.NewTo})
	return pairs
}

// likeness is the share of their words that two pieces have in common, and more than 1 for the same id.
func likeness(a, b *piece) float64 {
	switch {
	case a.id != "" && a.id == b.id:
		return 2
	case a.kind != b.kind:
		return 0
	}
	fewer, more := a.wordSet(), b.wordSet()
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	shared := 0
	for word := range fewer {
		if more[word] {
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(fewer)+len(more), 1))
}

func (p *piece) wordSet() map[string]bool {
	if p.words == nil {
		p.words = map[string]bool{}
		for _, word := range words(p.text) {
			if isWord(word) {
				p.words[string(word)] = true
			}
		}
	}
	return p.words
}
