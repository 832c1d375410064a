package diff

import (
	"unicode/utf8"

	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/units"
	"github.com/quire-review/quire/shared/internal/word"
)

const (
	// longLine is the most bytes of one line that are ever held. Longer lines are read through marks.
	longLine = 64 << 10
	// markBytes is the distance between marks.
	markBytes = 32 << 10
)

// A line ends only at LF. Its text lacks the LF, and is cut to longLine bytes.
type line struct {
	text     []byte
	position int64
	length   int64
	number   int64 // from 1
}

// splitter cuts a stream into lines, whatever its chunks, and marks the long ones.
type splitter struct {
	line    line   // the line being read; its text is a copy once it spans chunks
	unsized []byte // the bytes of a long line after its last mark
	pending []mark // the marks of that line
	units   int64
	marks   *table.Builder[mark]
}

// next takes bytes from chunk. If they end a line it returns that, valid until the next call.
func (s *splitter) next(chunk []byte) (l line, complete bool, rest []byte) {
	end := word.IndexByte(chunk, '\n')
	switch {
	case end < 0:
		s.extend(chunk)
		return l, false, nil
	case s.line.length == 0 && end <= longLine:
		s.line.number++
		l = line{chunk[:end], s.line.position, int64(end), s.line.number}
		s.line.position += int64(end) + 1
	default:
		s.extend(chunk[:end])
		l = s.endLine()
	}
	return l, true, chunk[end+1:]
}

func (s *splitter) extend(text []byte) {
	kept := min(len(text), longLine-len(s.line.text))
	s.line.text = append(s.line.text, text[:kept]...)
	s.line.length += int64(kept)
	if kept == len(text) {
		return
	}
	if s.line.length == longLine {
		s.pending = append(s.pending, mark{position: s.line.position, units: s.units})
		s.measure(s.line.text)
	}
	s.line.length += int64(len(text) - kept)
	s.measure(text[kept:])
}

func (s *splitter) measure(text []byte) {
	const full = markBytes + utf8.UTFMax
	for len(text) > 0 {
		n := min(len(text), full-len(s.unsized))
		s.unsized, text = append(s.unsized, text[:n]...), text[n:]
		if len(s.unsized) == full {
			cut := units.Boundary(s.unsized, markBytes)
			s.units += units.Count(s.unsized[:cut])
			position := s.pending[len(s.pending)-1].position + int64(cut)
			s.pending = append(s.pending, mark{position: position, units: s.units})
			s.unsized = append(s.unsized[:0], s.unsized[cut:]...)
		}
	}
}

func (s *splitter) endLine() line {
	s.line.number++
	l := s.line
	s.units += units.Count(s.unsized)
	for _, m := range s.pending {
		m.restBytes, m.restUnits = l.position+l.length-m.position, s.units-m.units
		s.marks.Add(m)
	}
	s.unsized, s.pending = s.unsized[:0], s.pending[:0]
	s.line = line{text: l.text[:0], position: l.position + l.length + 1, number: l.number}
	return l
}
