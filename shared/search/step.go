package search

import (
	"slices"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/word"
)

// Work is counted in bytes that a needle passes over.
const (
	stepWork  = 2 << 20
	rowWork   = 40
	matchWork = 1000
	// maxSifted is the largest stretch that is held whole. A larger one has a very long line or header.
	maxSifted = 4 * diff.FrameSize
)

// Cursor is where a search goes on: a row of the whole patch, and the UTF-16 units of it that are done.
type Cursor struct{ Row, Units int64 }

// Range says which part of a search one step is for.
type Range struct {
	From Cursor
	// To is the row before which the search ends.
	To int64
	// Skip matches are counted before any is listed. The step ends once Limit are listed; 0 lists none.
	Skip, Limit int64
}

// Result is what one step found before Next.
type Result struct {
	Count   int64
	Matches []Match
	Next    Cursor
}

// Searcher holds the buffers that steps share. Its zero value is ready, for one caller at a time.
type Searcher struct {
	joined     []byte
	candidates []int64
}

type step struct {
	*Searcher
	Range
	Result
	pattern *Pattern
	patch   *diff.Patch
	frames  Frames
	work    int64
}

// Step searches for a few milliseconds. The search is over when Next.Row reaches r.To or the patch's rows.
// With an error, the result still holds all that came before it.
func (s *Searcher) Step(patch *diff.Patch, pattern *Pattern, r Range) (Result, error) {
	return s.StepIn(nil, patch, pattern, r)
}

// StepIn is Step with the result of Pattern.Frames, which spares it the reading of other frames.
func (s *Searcher) StepIn(frames Frames, patch *diff.Patch, pattern *Pattern, r Range) (Result, error) {
	r.To = min(r.To, patch.Summary.Rows)
	st := step{Searcher: s, Range: r, Result: Result{Next: r.From}, pattern: pattern, patch: patch, frames: frames}
	for st.Next.Row < st.To && !st.spent() {
		if err := st.searchStretch(); err != nil {
			return st.Result, err
		}
	}
	return st.Result, nil
}

func (s *step) spent() bool {
	return s.work >= stepWork || s.Limit > 0 && int64(len(s.Matches)) >= s.Limit
}

func (s *step) searchStretch() error {
	stretch, err := s.patch.StretchAt(s.Next.Row)
	if err != nil {
		return err
	}
	end, frame := min(stretch.EndRow, s.To), stretch.Position/diff.FrameSize // all its rows start in that frame
	if !s.frames.Has(frame) {
		s.Next, s.work = Cursor{Row: end}, s.work+rowWork
		return nil
	}
	if !s.frames.Has(frame + 1) { // so the line that runs on into it is no match
		stretch.Size = min(stretch.Size, (frame+1)*diff.FrameSize-stretch.Position)
	}
	if s.pattern.needles == nil || stretch.Size > maxSifted {
		return s.searchRows(end, nil)
	}
	text, err := s.patch.Bytes(stretch, &s.joined)
	if err != nil {
		return err
	}
	s.sift(text, stretch.Position)
	if len(s.candidates) > 0 && !s.countCandidates(stretch, text) {
		err = s.searchRows(end, s.candidates)
	} else {
		s.Next = Cursor{Row: end}
	}
	s.work += stretch.Size * int64(len(s.pattern.needles))
	return err
}

// sift lists, in order, a position in each line of a stretch that holds a needle.
func (s *step) sift(text []byte, position int64) {
	s.candidates = s.candidates[:0]
	for i := range s.pattern.needles {
		for at := 0; ; at++ {
			found := s.pattern.needles[i].index(text[at:])
			if found < 0 {
				break
			}
			at += found
			s.candidates = append(s.candidates, position+int64(at))
			rest := word.IndexByte(text[at:], '\n')
			if rest < 0 {
				break
			}
			at += rest
		}
	}
	if len(s.pattern.needles) > 1 {
		slices.Sort(s.candidates)
	}
}

// countCandidates is the short way for a plain text that is only counted, which needs no line numbers.
// It reports whether it has dealt with the stretch.
func (s *step) countCandidates(stretch diff.Stretch, text []byte) bool {
	if s.Limit > 0 || s.pattern.regexps[0] != nil || s.Next != (Cursor{Row: stretch.Row}) || stretch.EndRow > s.To {
		return false
	}
	return stretch.Sample(text, s.candidates, func(kind diff.Kind, line []byte) {
		if s.work += rowWork; s.pattern.wants(kind) && s.pattern.find(line, 0) >= 0 {
			s.Count++
		}
	})
}

// searchRows reads rows up to end, and tries those with a candidate, or all if candidates is nil.
func (s *step) searchRows(end int64, candidates []int64) error {
	scanner, err := s.patch.Scan(s.Next.Row)
	if err != nil {
		return err
	}
	sifted := candidates != nil
	for s.Next.Row < end && !s.spent() {
		if sifted && len(candidates) == 0 {
			s.Next = Cursor{Row: end}
			break
		}
		row, err := scanner.Next()
		if err != nil {
			return err
		}
		s.work += rowWork
		likely := !sifted
		for len(candidates) > 0 && candidates[0] <= row.End() {
			likely, candidates = true, candidates[1:]
		}
		if !likely || !s.pattern.wants(row.Kind) {
			s.Next = Cursor{Row: s.Next.Row + 1}
		} else if err := s.searchRow(scanner, row); err != nil {
			return err
		}
	}
	return nil
}
