package since

import (
	"bytes"
	"slices"

	"github.com/quire-review/quire/internal/linediff"
)

// A merged text is an earlier change to one file, replayed on the new base revision.
type merged struct {
	text []byte
	// conflicts says that the base changed some of the same lines, or the ones next to them, in another way.
	conflicts bool
	// absorbed says that the base has some of the change already.
	absorbed bool
}

// A branch walks through a text along its edits of the old base.
type branch struct {
	lines [][]byte
	edits []linediff.Edit // those not yet passed
	// shift is how many lines the edits so far have added.
	shift int
}

func newBranch(oldBase, text []byte) *branch {
	return &branch{lines: slices.Collect(bytes.Lines(text)), edits: linediff.Edits(oldBase, text)}
}

// pass takes the next edit if it starts by the line end, and returns the later of the two ends.
func (b *branch) pass(end int) (newEnd int, ok bool) {
	if len(b.edits) == 0 || b.edits[0].From > end {
		return end, false
	}
	e := b.edits[0]
	b.edits, b.shift = b.edits[1:], e.NewTo-e.To
	return max(end, e.To), true
}

// A region is a stretch of the old base in which edits touch each other, as the two branches have it.
type region struct {
	seen, base     []byte
	inSeen, inBase bool // which of them edited it
	from, to       int  // its lines in the new base
}

// nextRegion needs an edit to be left in one of the branches.
func nextRegion(seen, base *branch) (r region) {
	first := seen
	if len(seen.edits) == 0 || len(base.edits) > 0 && base.edits[0].From < seen.edits[0].From {
		first = base
	}
	start := first.edits[0].From
	seenFrom, end := start+seen.shift, start
	r.from = start + base.shift
	for grew := true; grew; {
		var inSeen, inBase bool
		end, inSeen = seen.pass(end)
		end, inBase = base.pass(end)
		r.inSeen, r.inBase, grew = r.inSeen || inSeen, r.inBase || inBase, inSeen || inBase
	}
	r.to = end + base.shift
	r.seen = bytes.Join(seen.lines[seenFrom:end+seen.shift], nil)
	r.base = bytes.Join(base.lines[r.from:r.to], nil)
	return r
}

// merge replays the change from oldBase to seen on newBase, as git would.
//
// A conflict keeps the base's lines, so that comparing the result with latest shows the whole change there. If latest
// has no change there, it keeps the seen lines instead, so that their loss shows.
func merge(oldBase, seen, newBase, latest []byte) (m merged) {
	seenBranch, baseBranch := newBranch(oldBase, seen), newBranch(oldBase, newBase)
	var latestEdits []linediff.Edit
	copied := 0
	for len(seenBranch.edits) > 0 {
		r := nextRegion(seenBranch, baseBranch)
		switch {
		case !r.inSeen:
			continue
		case r.inBase && bytes.Equal(r.seen, r.base):
			m.absorbed = true
			continue
		case r.inBase:
			if !m.conflicts {
				m.conflicts, latestEdits = true, linediff.Edits(newBase, latest)
			}
			for len(latestEdits) > 0 && latestEdits[0].To < r.from {
				latestEdits = latestEdits[1:]
			}
			if len(latestEdits) > 0 && latestEdits[0].From <= r.to {
				continue
			}
		}
		m.text = append(m.text, bytes.Join(baseBranch.lines[copied:r.from], nil)...)
		m.text = append(m.text, r.seen...)
		copied = r.to
	}
	m.text = append(m.text, bytes.Join(baseBranch.lines[copied:], nil)...)
	return m
}
