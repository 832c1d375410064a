// Package compare lays the old tokens of some lines beside the new ones, and cuts them into segments that can each fold
// or stay open.
package compare

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/tokendiff"
	"github.com/quire-review/quire/shared/internal/tokens"
)

// Side is one side of a file, with what has been found out about each line.
type Side struct {
	tokens.Text
	// File is the position of its file in the patch, and Commit counts the commits up to it.
	File, Commit int
	// ByLayout says that nothing but indentation shows where a block ends.
	ByLayout bool
	// Segments has the segment of each line. It is nil for one without tokens, and for most that are unchanged.
	Segments []*Segment
	// LeftBlock lists the lines on which a statement starts that is in another block than before.
	LeftBlock []int

	lineStarts []bool // by token, with one more for the end
}

// Ready must be called once the side has its tokens.
func (s *Side) Ready() {
	s.Segments = make([]*Segment, len(s.Lines))
	s.lineStarts = make([]bool, len(s.IDs)+1)
	s.lineStarts[len(s.IDs)] = true
	for i := range s.Lines {
		s.lineStarts[s.Lines[i].First] = true
	}
}

// StartsLine reports whether a token is the first of its line, or the end.
func (s *Side) StartsLine(token int) bool { return s.lineStarts[token] }

// Segment is the fewest whole lines of both sides that share no token with any other lines.
type Segment struct {
	Old, New *Side
	// Piece is all its tokens, and Pieces are those that differ.
	tokendiff.Piece
	Pieces []tokendiff.Piece
	// Rows counts its deleted and added lines.
	Rows int
	// Reshaped says that its tokens stand in another tree than before.
	Reshaped bool

	// The rest is the verdict, which later passes give. Rules and findings count from 1.
	Open, Moved bool
	// Broken says that a move has taken some of its lines, so the others have lost their partners.
	Broken bool
	// Example keeps it in sight although it is explained.
	Example       bool
	Rules         []int32
	Near, Finding int32
}

// ChangesMoreThan reports whether any token differs that is not of some kind.
func (s *Segment) ChangesMoreThan(kind func(tokens.ID) bool) bool {
	return slices.ContainsFunc(s.Pieces, func(p tokendiff.Piece) bool { return !ChangesOnly(s.Old, s.New, p, kind) })
}

// ChangesOnly reports whether all tokens of a piece, on both sides, are of some kind.
func ChangesOnly(before, after *Side, p tokendiff.Piece, kind func(tokens.ID) bool) bool {
	isOther := func(id tokens.ID) bool { return !kind(id) }
	return !slices.ContainsFunc(before.IDs[p.A:p.AEnd], isOther) && !slices.ContainsFunc(after.IDs[p.B:p.BEnd], isOther)
}

// Comparer keeps its buffers from one comparison to the next. Its zero value is ready.
type Comparer struct {
	aligner             tokendiff.Aligner
	all, anchored, free []tokendiff.Piece
	anchorings          []tokendiff.Piece // the edits and unchanged lines of one group
}

// InPlace compares the two sides of a file.
func (c *Comparer) InPlace(before, after *Side) []Segment {
	c.aligner.Old, c.aligner.New = before.IDs, after.IDs
	all := tokendiff.Piece{AEnd: len(before.IDs), BEnd: len(after.IDs)}
	return finish(before, after, all, c.alignInPlace(before, after, all), true)
}

// Moved compares whole lines from two places. Their segments take the place of those that the lines had.
func (c *Comparer) Moved(before, after *Side, stretch tokendiff.Piece) []Segment {
	c.aligner.Old, c.aligner.New = before.IDs, after.IDs
	return finish(before, after, stretch, c.aligner.Align(nil, stretch), false)
}

func finish(before, after *Side, stretch tokendiff.Piece, pieces []tokendiff.Piece, inPlace bool) []Segment {
	for i := range pieces {
		slide(before, after, stretch, pieces, i)
	}
	pieces = splitNames(before, after, pieces)
	var reshaped reshaping
	if before.Parsed && after.Parsed {
		reshaped = compareTrees(before, after, stretch, pieces, inPlace)
	}
	segments := cut(before, after, stretch, pieces)
	reshaped.mark(before, after)
	return segments
}
