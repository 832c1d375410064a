package moves

import (
	"bytes"
	"sort"

	"github.com/quire-review/quire/shared/internal/edits"
)

const (
	// sideBytes caps what is kept of the deleted lines, and of the added ones: about three million each.
	sideBytes           = 24 << 20
	lineBytes, runBytes = 8, 48
	chunkLines          = 1 << 12
	// headerLines is how far down a file's opening comment may start.
	headerLines = 3
)

// run is adjacent rows of one side of an edit.
type run struct {
	first, file    int32
	offset, number int64
	// unchanged is how many unchanged lines the file has above the run, plus one.
	unchanged int64
	strict    bool // indentation matters
}

// side is the deleted or the added lines in patch order, with a fence before each run.
type side struct {
	chunks []*[chunkLines]line // so that growing copies nothing
	count  int
	runs   []run
	missed int64

	inFile   int64 // the changed lines so far
	next     int64 // the row that would continue the last run
	inHeader bool
}

func (s *side) startFile() { s.inFile, s.next, s.inHeader = 0, -1, false }

// at returns a fence for the position after the last line.
func (s *side) at(i int) line {
	if i >= s.count {
		return taken
	}
	return *s.slot(i)
}

func (s *side) slot(i int) *line { return &s.chunks[uint(i)/chunkLines][uint(i)%chunkLines] }

func (s *side) push(l line) {
	if s.count%chunkLines == 0 {
		s.chunks = append(s.chunks, new([chunkLines]line))
	}
	*s.slot(s.count) = l
	s.count++
}

func (s *side) runOf(i int) *run {
	return &s.runs[sort.Search(len(s.runs), func(r int) bool { return int(s.runs[r].first) > i })-1]
}

// fileStart returns where the lines of a file, or else of the next file that has some, start.
func (s *side) fileStart(file int32) int {
	if r := sort.Search(len(s.runs), func(r int) bool { return s.runs[r].file >= file }); r < len(s.runs) {
		return int(s.runs[r].first)
	}
	return s.count
}

func (f *Finder) take(s *side, lines []edits.Line, countOnly bool) {
	for i := range lines {
		row := &lines[i]
		if row.From > 0 {
			if s.next == row.Offset+1 {
				last := s.slot(s.count - 1)
				*last = f.continued(*last, row.Text)
			}
			continue
		}
		switch {
		case countOnly:
		case s.count*lineBytes+len(s.runs)*runBytes >= sideBytes:
			s.missed++
		default:
			f.keep(s, row)
		}
		s.inFile++
	}
}

func (f *Finder) keep(s *side, row *edits.Line) {
	if row.Offset != s.next {
		s.push(taken)
		s.runs = append(s.runs, run{int32(s.count), f.file, row.Offset, row.Number, row.Number - s.inFile, f.strict})
		s.inHeader = false
	}
	l, body := f.lineOf(row.Text)
	if s.isHeader(row.Number, body) || isFiller(body) {
		l |= filler
	}
	s.push(l)
	s.next = row.Offset + 1
}

// isHeader follows the block comment that opens a file: mostly a licence, whose lines need not look like comments.
func (s *side) isHeader(number int64, body []byte) bool {
	if !s.inHeader && (number > headerLines || !bytes.HasPrefix(body, []byte("/*")) && !bytes.HasPrefix(body, []byte("<!--"))) {
		return false
	}
	s.inHeader = !bytes.Contains(body, []byte("*/")) && !bytes.Contains(body, []byte("-->"))
	return true
}
