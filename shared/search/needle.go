package search

import (
	"math/bits"
	"strings"

	"github.com/quire-review/quire/shared/internal/word"
)

// commonBytes are the bytes that source code has most of, the commonest last.
const commonBytes = "wybv_g;=h\",.mfp()udclaoisnrte\t "

const caseBit = 0x20

// A needle finds some bytes by looking for the two rarest of them in a word of text at a time.
type needle struct {
	text   string // in lower case, if folded
	folded bool   // ASCII letters match in either case
	probes [2]probe
}

type probe struct {
	offset     int
	mask, want uint64
}

func newNeedle(text string, folded bool) needle {
	if folded {
		lowered := []byte(text)
		for i, b := range lowered {
			lowered[i] = lower(b)
		}
		text = string(lowered)
	}
	n := needle{text: text, folded: folded}
	first := rarest(text, -1)
	for i, offset := range [2]int{first, rarest(text, first)} {
		n.probes[i] = probe{offset: offset, want: word.Ones * uint64(text[offset])}
		if folded && text[offset]-'a' < 26 {
			n.probes[i].mask = word.Ones * caseBit
		}
	}
	return n
}

func rarest(text string, except int) int {
	best, bestRank := 0, len(commonBytes)
	for i := range len(text) {
		if rank := strings.IndexByte(commonBytes, text[i]); i != except && rank <= bestRank {
			best, bestRank = i, rank
		}
	}
	return best
}

func lower(b byte) byte {
	if b-'A' < 26 {
		return b | caseBit
	}
	return b
}

// index returns the position of the first occurrence, or -1.
func (n *needle) index(text []byte) int {
	last := len(text) - len(n.text)
	for i := 0; i <= last; i++ {
		if i = n.skip(text, i, last); i <= last && n.starts(text[i:]) {
			return i
		}
	}
	return -1
}

// skip moves i past positions at which the probes do not fit.
func (n *needle) skip(text []byte, i, last int) int {
	a, b := text[n.probes[0].offset:], text[n.probes[1].offset:]
	maskA, wantA, maskB, wantB := n.probes[0].mask, n.probes[0].want, n.probes[1].mask, n.probes[1].want
	const w = word.Size
	for ; i+4*w <= last; i += 4 * w {
		x0 := (word.At(a, i) | maskA ^ wantA) | (word.At(b, i) | maskB ^ wantB)
		x1 := (word.At(a, i+w) | maskA ^ wantA) | (word.At(b, i+w) | maskB ^ wantB)
		x2 := (word.At(a, i+2*w) | maskA ^ wantA) | (word.At(b, i+2*w) | maskB ^ wantB)
		x3 := (word.At(a, i+3*w) | maskA ^ wantA) | (word.At(b, i+3*w) | maskB ^ wantB)
		if ((x0-word.Ones)&^x0|(x1-word.Ones)&^x1|(x2-word.Ones)&^x2|(x3-word.Ones)&^x3)&word.Highs != 0 {
			break
		}
	}
	for ; i+w <= last; i += w {
		if found := word.Below((word.At(a, i)|maskA^wantA)|(word.At(b, i)|maskB^wantB), 1); found != 0 {
			return i + bits.TrailingZeros64(found)/w
		}
	}
	return i
}

func (n *needle) starts(text []byte) bool {
	if !n.folded {
		return text[0] == n.text[0] && string(text[:len(n.text)]) == n.text
	}
	for i := range len(n.text) {
		if lower(text[i]) != n.text[i] {
			return false
		}
	}
	return true
}
