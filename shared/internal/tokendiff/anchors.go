package tokendiff

import (
	"math/bits"
	"slices"

	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/tokens"
)

const (
	// An anchor is this many equal tokens in a row.
	anchorTokens = 4
	// anchorDepth is how often a stretch is cut at unique anchors, which keeps the work linear.
	anchorDepth = 4
	// maxKeys is about how many anchors are tried at once, which bounds their memory.
	maxKeys = 16 << 10
	// anchorReach is how many changed tokens may lie before the nearest anchor.
	anchorReach = 96
)

type anchor struct{ a, b int }

type anchorKey [anchorTokens]tokens.ID

func (k *anchorKey) hash() (hash uint32) {
	for _, id := range k {
		hash = (hash + uint32(id)) * 0x9E3779B1
	}
	return hash >> 16
}

// uniqueAnchors returns the longest chain of anchors that each side has only once.
func (x *Aligner) uniqueAnchors(r Piece) []anchor {
	const absent, repeated = -1, -2
	// A long stretch tries only some keys, and the same ones on both sides.
	skipped := uint32(1)<<bits.Len(uint((r.AEnd-r.A)/maxKeys)) - 1
	places := make(map[anchorKey]anchor, min(r.AEnd-r.A, maxKeys))
	for a := r.A; a+anchorTokens <= r.AEnd; a++ {
		key := anchorKey(x.Old[a:])
		if key.hash()&skipped != 0 {
			continue
		}
		if _, seen := places[key]; seen {
			places[key] = anchor{a, repeated}
		} else {
			places[key] = anchor{a, absent}
		}
	}
	var found []anchor
	for b := r.B; b+anchorTokens <= r.BEnd; b++ {
		key := anchorKey(x.New[b:])
		if key.hash()&skipped != 0 {
			continue
		}
		if place, seen := places[key]; seen && place.b == absent {
			places[key] = anchor{place.a, len(found)}
			found = append(found, anchor{place.a, b})
		} else if seen && place.b != repeated {
			found[place.b].a = repeated
		}
	}
	found = slices.DeleteFunc(found, func(at anchor) bool { return at.a == repeated })
	return order.LongestRising(found, func(at anchor) int { return at.a })
}

func (x *Aligner) nearestAnchor(r Piece) (_ anchor, found bool) {
	for reach := 1; reach <= anchorReach; reach++ {
		for a, b := r.A, r.B+reach; b >= r.B && a+anchorTokens <= r.AEnd; a, b = a+1, b-1 {
			if b+anchorTokens <= r.BEnd && anchorKey(x.Old[a:]) == anchorKey(x.New[b:]) {
				return anchor{a, b}, true
			}
		}
	}
	return anchor{}, false
}

// denseAnchor is for code in which so much is replaced that no anchor is whole. It aligns the start of a stretch and,
// if much of that is kept, returns the end of a piece near its middle.
func (x *Aligner) denseAnchor(r Piece) (at anchor, found bool) {
	const side = 128
	window := Piece{r.A, min(r.AEnd, r.A+side), r.B, min(r.BEnd, r.B+side)}
	if 3*x.LeastChange(window) > 2*window.Size() {
		return at, false
	}
	done := x.pieces
	x.pieces = nil
	x.alignExactly(window)
	changed := 0
	for _, p := range x.pieces {
		if changed += p.Size(); p.AEnd-r.A <= side/2 && p.BEnd-r.B <= side/2 {
			at, found = anchor{p.AEnd, p.BEnd}, true
		}
	}
	x.pieces = done
	return at, found && 3*changed <= 2*window.Size() && at.a-r.A+at.b-r.B >= side/4
}
