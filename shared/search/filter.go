package search

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"

	"github.com/quire-review/quire/shared/diff"
)

// A filter says which frames of a patch may hold a text. Each gram, which is four adjacent bytes of a word, falls into a
// bucket, and each bucket lists the frames that have one of its grams. docs/reference/format.md is the specification.
const (
	bucketBits = 15
	buckets    = 1 << bucketBits
	gramBytes  = 4
	// maxGrams is how many buckets one search reads.
	maxGrams = 4 * maxNeedles
)

// Frames has a bit for each frame of a patch, from the lowest bit of its first byte on. Nil stands for all frames.
type Frames []byte

// Has reports whether the frame with a number is in the set.
func (f Frames) Has(frame int64) bool {
	return frame/8 >= int64(len(f)) || f[frame/8]>>(frame%8)&1 != 0
}

// AreFew reports whether the set has less than a third of all frames.
func (f Frames) AreFew() bool {
	count := 0
	for _, eight := range f {
		count += bits.OnesCount8(eight)
	}
	return 3*count < 8*len(f)
}

// wordBytes has each byte that words are made of, in lower case, and 0 for the others.
var wordBytes = func() (table [256]byte) {
	for i := range table {
		if b := lower(byte(i)); b-'a' < 26 || b-'0' < 10 || b == '_' || b >= 0x80 {
			table[i] = b
		}
	}
	return table
}()

// eachBucket visits the bucket of each gram in text.
func eachBucket(text []byte, visit func(bucket uint32)) {
	const multiplier = 0x9E3779B1
	var gram uint32
	length := 0
	for _, b := range text {
		b = wordBytes[b]
		gram, length = gram<<8|uint32(b), length+1
		if b == 0 {
			length = 0
		}
		if length >= gramBytes {
			visit(gram * multiplier >> (32 - bucketBits))
		}
	}
}

// MakeFilter reads a whole patch, and returns the frames of each bucket in turn.
func MakeFilter(patch *diff.Patch) ([][]byte, error) {
	frames := (patch.Summary.Bytes + diff.FrameSize - 1) / diff.FrameSize
	width := max(int(frames+7)/8, 1)
	filter := slices.Collect(slices.Chunk(make([]byte, buckets*width), width))
	var scratch []byte
	var column [buckets]byte // eight frames of each bucket, which fit the processor's cache as the filter does not
	for frame := range frames {
		lines, whole, err := linesTouching(patch, frame, &scratch)
		if err != nil {
			return nil, err
		}
		bit := byte(1) << (frame % 8)
		eachBucket(lines, func(bucket uint32) { column[bucket] |= bit })
		if !whole {
			for bucket := range column {
				column[bucket] |= bit
			}
		}
		if frame%8 == 7 || frame == frames-1 {
			for bucket := range column {
				filter[bucket][frame/8], column[bucket] = column[bucket], 0
			}
		}
	}
	return filter, nil
}

// linesTouching returns the lines that have a byte in a frame, unless one of them runs far out of it.
func linesTouching(patch *diff.Patch, frame int64, scratch *[]byte) (lines []byte, whole bool, err error) {
	const reach = 16 << 10
	start, size := frame*diff.FrameSize, patch.Summary.Bytes
	end := min(start+diff.FrameSize, size)
	from, to := max(start-reach, 0), min(end+reach, size)
	text, err := patch.Bytes(diff.Stretch{Position: from, Size: to - from}, scratch)
	if err != nil {
		return nil, false, err
	}
	rest, _, ends := bytes.Cut(text[end-from-1:], []byte{'\n'})
	first := bytes.LastIndexByte(text[:start-from], '\n') + 1
	return text[first : int(end-from-1)+len(rest)], (first > 0 || from == 0) && (ends || to == size), nil
}

// Frames returns the frames in which lines may match. It looks up all buckets even after an error, so that a host learns
// of all the bytes that it has yet to supply.
func (p *Pattern) Frames(lookUp func(bucket int) ([]byte, error)) (found Frames, failure error) {
	for i := range p.needles {
		var holding Frames
		for _, bucket := range p.needles[i].buckets(maxGrams / len(p.needles)) {
			frames, err := lookUp(bucket)
			failure = cmp.Or(failure, err)
			holding = combine(holding, frames, func(a, b byte) byte { return a & b })
		}
		if holding == nil && failure == nil {
			return nil, nil // it has no gram, so it may be anywhere
		}
		found = combine(found, holding, func(a, b byte) byte { return a | b })
	}
	return found, failure
}

// buckets returns up to limit of the buckets of a needle's grams.
func (n *needle) buckets(limit int) (found []int) {
	eachBucket([]byte(n.text), func(bucket uint32) { found = append(found, int(bucket)) })
	slices.Sort(found)
	found = slices.Compact(found)
	return found[:min(len(found), limit)]
}

// combine joins more into a set that may not have begun. The result is no longer than either.
func combine(into, more Frames, join func(a, b byte) byte) Frames {
	if into == nil {
		return slices.Clone(more)
	}
	into = into[:min(len(into), len(more))]
	for i := range into {
		into[i] = join(into[i], more[i])
	}
	return into
}
