package reduce

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// maxDistinct is how many pieces of an edit later ones are compared with. Repeats of the rest stay in its key.
const maxDistinct = 64

// key is 128 bits of SHA-256, so that nobody can make an edit collide with a pattern.
type key [16]byte

func keyOf(data []byte) key {
	sum := sha256.Sum256(data)
	return key(sum[:])
}

type counted struct {
	piece
	count int
}

// reducer holds the reduction of one edit, and the buffers for the next.
type reducer struct {
	aligner
	distinct []counted // in the order of first appearance
	kind     Kind
	changes  layout
	// realigned is set where the edit also changes spacing within lines, as a formatter does beside a rename.
	realigned bool
	spelling  []byte
}

func (r *reducer) reduce(lang language) {
	r.old.tokenize(lang)
	r.new.tokenize(lang)
	r.align()
	r.changes, r.realigned = r.layout(), false
	r.dropRepeatedLines()
	r.distinct = r.distinct[:0]
	for _, p := range r.pieces {
		known := r.distinct[:min(len(r.distinct), maxDistinct)]
		if i := slices.IndexFunc(known, func(c counted) bool { return r.samePiece(c.piece, p) }); i >= 0 {
			known[i].count++
		} else {
			r.distinct = append(r.distinct, counted{p, 1})
		}
	}
	switch {
	case slices.ContainsFunc(r.distinct, r.hasText):
		r.kind, r.realigned, r.changes = Tokens, r.changes&spacing != 0, r.changes&^spacing
	case len(r.distinct) > 0 || r.changes&toCRLF != 0 && lang&blanksMatter != 0:
		r.kind = SignificantWhitespace
	case r.changes == 0: // blank lines have moved, or blanks have become tabs
		r.kind, r.changes = Whitespace, spacing
	default:
		r.kind = Whitespace
	}
}

func (r *reducer) hasText(c counted) bool {
	isText := func(t token) bool { return t.class() <= letters }
	return slices.ContainsFunc(r.old.tokens[c.a:c.aEnd], isText) || slices.ContainsFunc(r.new.tokens[c.b:c.bEnd], isText)
}

// key identifies the pieces that occur more often than above. With 0, that is the reduction.
func (r *reducer) key(above int) key {
	r.spelling = binary.LittleEndian.AppendUint16(append(r.spelling[:0], byte(r.kind)), uint16(r.changes))
	for _, c := range r.distinct {
		if c.count > above {
			r.spelling = r.new.spell(r.old.spell(r.spelling, c.a, c.aEnd), c.b, c.bEnd)
		}
	}
	return keyOf(r.spelling)
}

// surplus identifies the pieces that occur more often than the others, if any do. Such an edit is not
// simply its reduction several times over.
func (r *reducer) surplus() (key, bool) {
	if len(r.distinct) == len(r.pieces) || r.kind != Tokens {
		return key{}, false
	}
	least, most := r.distinct[0].count, 0
	for _, c := range r.distinct {
		least, most = min(least, c.count), max(most, c.count)
	}
	if least == most {
		return key{}, false
	}
	return r.key(least), true
}

func (s *side) spell(to []byte, start, end int) []byte {
	for _, t := range s.tokens[start:end] {
		to = append(binary.AppendUvarint(to, uint64(t.end-t.start)<<3|uint64(t.class())), s.bytes(t)...)
	}
	return append(to, 0)
}
