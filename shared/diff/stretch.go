package diff

import (
	"bytes"

	"github.com/quire-review/quire/shared/internal/word"
)

// A Stretch is the rows from one checkpoint up to the next. They are adjacent in the patch, and its bytes
// may go on with headers that are no rows.
type Stretch struct {
	Row, EndRow    int64
	Position, Size int64
	columns        int64
}

// StretchAt returns the stretch that holds a row of the whole patch, which must exist.
func (p *Patch) StretchAt(row int64) (Stretch, error) {
	at, i, err := p.checkpoints.Floor(byRow, row)
	if err != nil {
		return Stretch{}, err
	}
	start, end := *at, &cursor{row: p.Summary.Rows, position: p.Summary.Bytes}
	if i+1 < p.checkpoints.Len() {
		if end, err = p.checkpoints.At(i + 1); err != nil {
			return Stretch{}, err
		}
	}
	if end.row <= row || end.position < start.position {
		return Stretch{}, errIndexMismatch
	}
	return Stretch{start.row, end.row, start.position, end.position - start.position, start.columns}, nil
}

// Bytes returns the bytes of a stretch, valid until the patch is read again. One that crosses frames is
// joined in scratch.
func (p *Patch) Bytes(s Stretch, scratch *[]byte) ([]byte, error) {
	*scratch = (*scratch)[:0]
	for left := s.Size; left > 0; {
		chunk, err := p.Text.Chunk(s.Position + s.Size - left)
		if err != nil {
			return nil, err
		}
		if chunk = chunk[:min(int64(len(chunk)), left)]; int64(len(chunk)) == s.Size {
			return chunk, nil
		}
		*scratch, left = append(*scratch, chunk...), left-int64(len(chunk))
	}
	return *scratch, nil
}

// Sample visits the rows at some positions of the patch, in rising order, without reading the rows between
// them. text is the stretch's bytes. It returns false, having visited none, where a row's kind depends on
// the rows before it.
func (s Stretch) Sample(text []byte, positions []int64, visit func(kind Kind, text []byte)) bool {
	text = bytes.TrimSuffix(text, []byte{'\n'})
	headers := int64(word.Count(text, '\n')) + 1 - (s.EndRow - s.Row)
	if s.columns != 1 || headers < 0 || mayCombine(text) {
		return false
	}
	for range headers {
		text = text[:bytes.LastIndexByte(text, '\n')]
	}
	plain := cursor{columns: 1}
	for _, position := range positions {
		at := int(position - s.Position)
		if at >= len(text) {
			break
		}
		line := text[bytes.LastIndexByte(text[:at], '\n')+1:]
		if end := word.IndexByte(line, '\n'); end >= 0 {
			line = line[:end]
		}
		kind, marker := plain.classify(line)
		visit(kind, line[marker:])
	}
	return true
}

// mayCombine reports whether text could hold the header of a merge's hunk, which widens the markers.
func mayCombine(text []byte) bool {
	for {
		at := word.IndexByte(text, '@')
		if at < 0 {
			return false
		}
		if hasPrefix(text[at:], "@@@") {
			return true
		}
		text = text[at+1:]
	}
}

// End returns the position in the patch at which the row's text ends.
func (r *Row) End() int64 { return r.position + r.Size }
