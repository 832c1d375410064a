package align

import "math/bits"

const (
	// Likeness runs from 0 to same. Below minLikeness it counts as 0.
	same        = 100
	minLikeness = 40
	// steadyLikeness is the least of a steady row, and startLikeness the least of a line and its own start.
	steadyLikeness = 60
	startLikeness  = 80

	sketchBits = 256
	// sketchedBytes keeps the sketch of a long line from filling up.
	sketchedBytes = 192
)

// A summary stands for a line without its white space.
type summary struct {
	text []byte
	key  uint64
	size int

	// The rest is made on demand. sketch has a bit for each three bytes in a row, which needs no notion of a word.
	sketched   bool
	sketch     [sketchBits / 64]uint64
	bits       int
	head, tail uint32 // the first and last four bytes
}

// isBlank takes in control characters, which is quicker and matters little to likeness.
func isBlank(b byte) bool { return b <= ' ' }

func keyOf(text []byte) (key uint64, size int) {
	for _, b := range text {
		if !isBlank(b) {
			key = key*1021 + uint64(b)
			size++
		}
	}
	return key * 0x9E3779B97F4A7C15, size
}

func (s *summary) makeSketch() {
	if s.sketched {
		return
	}
	var last uint32
	for _, b := range s.text[:min(len(s.text), sketchedBytes)] {
		if isBlank(b) {
			continue
		}
		last = last<<8 | uint32(b)
		bit := (last << 8) * 0x9E3779B1 >> 24
		s.sketch[bit/64] |= 1 << (bit % 64)
	}
	for _, word := range s.sketch {
		s.bits += bits.OnesCount64(word)
	}
	for i, taken := 0, 0; i < len(s.text) && taken < 4; i++ {
		if b := s.text[i]; !isBlank(b) {
			s.head = s.head<<8 | uint32(b)
			taken++
		}
	}
	for i, taken := len(s.text)-1, 0; i >= 0 && taken < 4; i-- {
		if b := s.text[i]; !isBlank(b) {
			s.tail = s.tail<<8 | uint32(b)
			taken++
		}
	}
	s.sketched = true
}

// likeness is Dice's coefficient of two sketches, less what they share by chance. Both must have been made.
func likeness(a, b *summary) int {
	if a.key == b.key {
		return same
	}
	common := bits.OnesCount64(a.sketch[0]&b.sketch[0]) + bits.OnesCount64(a.sketch[1]&b.sketch[1]) +
		bits.OnesCount64(a.sketch[2]&b.sketch[2]) + bits.OnesCount64(a.sketch[3]&b.sketch[3])
	least := 0
	if a.head == b.head && common == min(a.bits, b.bits) { // as when a call is split over lines
		least = startLikeness
	}
	chance := a.bits * b.bits
	shared := sketchBits*common - chance
	possible := sketchBits/2*(a.bits+b.bits) - chance
	if shared <= 0 || same*shared < minLikeness*possible {
		return least
	}
	return max(least, min(same*shared/possible, same-1))
}

// sameEnds reports whether two alike lines seem to start and end at the same words.
func sameEnds(a, b *summary) bool {
	return a.key == b.key || a.head == b.head && a.tail == b.tail && likeness(a, b) >= steadyLikeness
}
