package diff

import (
	"fmt"
	"math"

	"github.com/quire-review/quire/shared/internal/units"
	"github.com/quire-review/quire/shared/internal/word"
)

// Text gives the bytes of a patch.
type Text interface {
	// Chunk returns at least one byte from position on. The bytes are valid until the next call.
	Chunk(position int64) ([]byte, error)
}

// Patch is a patch with its index.
type Patch struct {
	*Index
	Text Text
}

// Row is one line of a file's change.
type Row struct {
	Kind   Kind
	Before int64 // the line number in the old file, if Kind.HasBefore
	After  int64 // the line number in the new file, if Kind.HasAfter
	// Text lacks the marker and the LF. It is only the start of a row of more than 64 KiB.
	Text []byte
	// Size is the length of the whole text in bytes.
	Size int64

	// SplitRow is its side-by-side row in the whole patch.
	SplitRow int64
	Side     Side
	// Skipped is how many unchanged lines stand above a hunk's header, from line After on.
	Skipped int64

	position int64 // of Text in the patch
	marker   int64
	start    *mark // set for a long row
}

// Units returns the length of the row's whole text in UTF-16 units.
func (r *Row) Units() int64 {
	if r.start != nil {
		return r.start.restUnits - r.marker
	}
	return units.Count(r.Text)
}

// Scanner reads rows in order, across files. No other reader may use its patch meanwhile.
type Scanner struct {
	patch *Patch
	at    cursor
	// ahead is the checkpoint that the scanner takes over when it gets there: rows may not be adjacent.
	ahead      cursor
	checkpoint int
	chunk      []byte // the patch from at.position on
	joined     []byte
	row        Row
}

var errIndexMismatch = fmt.Errorf("%w: its index does not fit its patch", ErrCorrupt)

// Scan starts at a row of the whole patch, which must exist.
func (p *Patch) Scan(row int64) (*Scanner, error) {
	at, i, err := p.checkpoints.Floor(byRow, row)
	if err != nil {
		return nil, err
	}
	if row-at.row > checkpointRows {
		return nil, errIndexMismatch
	}
	s := &Scanner{patch: p, at: *at, ahead: *at, checkpoint: i}
	for s.at.row < row {
		if _, err := s.Next(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// Next returns the next row, which is valid until the scanner is used again.
func (s *Scanner) Next() (*Row, error) {
	if s.at.row >= s.ahead.row {
		if err := s.takeCheckpoint(); err != nil {
			return nil, err
		}
	}
	position := s.at.position
	text, start, err := s.readLine()
	if err != nil {
		return nil, err
	}
	length := int64(len(text))
	if start != nil {
		length = start.restBytes
	}
	before, after := s.at.before, s.at.after
	kind, marker := s.at.step(text, length)
	s.row = Row{
		Kind: kind, Before: before, After: after, Text: text[marker:], Size: length - int64(marker),
		position: position + int64(marker), marker: int64(marker), start: start,
	}
	s.row.SplitRow, s.row.Side = s.at.place()
	if kind == KindHunk {
		s.row.Skipped = max(s.at.after-after, 0)
	}
	return &s.row, nil
}

func (s *Scanner) takeCheckpoint() error {
	if skip := s.ahead.position - s.at.position; 0 <= skip && skip <= int64(len(s.chunk)) {
		s.chunk = s.chunk[skip:]
	} else {
		s.chunk = nil
	}
	s.at, s.ahead.row = s.ahead, math.MaxInt64
	if s.checkpoint++; s.checkpoint == s.patch.checkpoints.Len() {
		return nil
	}
	next, err := s.patch.checkpoints.At(s.checkpoint)
	if err != nil {
		return err
	}
	if s.ahead = *next; next.row <= s.at.row {
		return errIndexMismatch
	}
	return nil
}

// readLine returns the line at the cursor, or the start and first mark of a long one.
func (s *Scanner) readLine() ([]byte, *mark, error) {
	if s.at.position >= s.patch.Summary.Bytes {
		return nil, nil, errIndexMismatch
	}
	s.joined = s.joined[:0]
	for {
		window := s.chunk[:min(len(s.chunk), longLine+1-len(s.joined))]
		if end := word.IndexByte(window, '\n'); end >= 0 {
			s.chunk = s.chunk[end+1:]
			if len(s.joined) == 0 {
				return window[:end], nil, nil
			}
			s.joined = append(s.joined, window[:end]...)
			return s.joined, nil, nil
		}
		s.joined, s.chunk = append(s.joined, window...), nil
		next := s.at.position + int64(len(s.joined))
		if len(s.joined) > longLine {
			start, err := s.firstMark()
			return s.joined[:longLine], start, err
		}
		if next >= s.patch.Summary.Bytes {
			return s.joined, nil, nil
		}
		var err error
		if s.chunk, err = s.patch.Text.Chunk(next); err != nil {
			return nil, nil, err
		}
	}
}

func (s *Scanner) firstMark() (*mark, error) {
	start, _, err := s.patch.marks.Floor(byPosition, s.at.position)
	if err != nil {
		return nil, err
	}
	if start.position != s.at.position || start.restBytes <= longLine || start.restUnits < start.restBytes/3 {
		return nil, errIndexMismatch
	}
	return start, nil
}

// Part returns a stretch of the last row's text that holds its UTF-16 units from offset to offset+count,
// or as many as there are, and the number of units before that stretch.
func (s *Scanner) Part(offset, count int64) (text []byte, skipped int64, err error) {
	const unitBytes = 3 // at most
	row := &s.row
	if row.start == nil || (offset+count+2)*unitBytes <= int64(len(row.Text)) {
		return row.Text, 0, nil
	}
	first := row.start.units + row.marker
	from, _, err := s.patch.marks.Floor(byUnits, first+min(offset, row.Units()-1))
	if err != nil {
		return nil, 0, err
	}
	position := max(from.position, row.position)
	size := min(row.position+row.Size-position, markBytes+(count+4)*unitBytes)
	text, err = s.read(position, size)
	return text, max(from.units-first, 0), err
}

// Bytes returns size bytes of the last row's text from offset on, however long the row is.
func (s *Scanner) Bytes(offset, size int64) ([]byte, error) {
	if offset+size <= int64(len(s.row.Text)) {
		return s.row.Text[offset : offset+size], nil
	}
	return s.read(s.row.position+offset, size)
}

func (s *Scanner) read(position, size int64) ([]byte, error) {
	if size < 0 || position+size > s.patch.Summary.Bytes {
		return nil, errIndexMismatch
	}
	s.chunk = nil
	text := make([]byte, 0, size)
	for int64(len(text)) < size {
		chunk, err := s.patch.Text.Chunk(position + int64(len(text)))
		if err != nil {
			return nil, err
		}
		text = append(text, chunk[:min(len(chunk), int(size)-len(text))]...)
	}
	return text, nil
}
