package anchor

import (
	"context"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/shared/diff"
)

const (
	// Code is followed into another file only in a view whose files with added lines are within these bounds.
	maxMovedFiles = 200
	maxMovedLines = 200_000
	// movedEvidence is how many lines with words must have moved together, and rareEvidence how many of those may occur
	// nowhere else, which tells a move from boilerplate.
	movedEvidence = 4
	rareEvidence  = 2
)

// orMoved returns the one place in another file to which lines have moved, or else gone. Where they were replaced their
// surroundings have stayed behind, so those prove nothing elsewhere.
func (f *finder) orMoved(ctx context.Context, a *Anchor, from *diff.File, gone Result, replaced bool) (Result, error) {
	p := &a.Pattern
	own := withWords(p.Lines)
	if len(own) == 0 || replaced && len(own) < movedEvidence {
		return gone, nil
	}
	files, err := f.grownFiles(ctx)
	var places []*model.Place
	for _, t := range files {
		if from != nil && t.file.Index == from.Index {
			continue
		}
		for _, s := range p.occurrences(t) {
			around := p.adjoining(t, s)
			standsOut := p.Distinct || len(around) > p.Rival
			if t.has(diff.KindAdded, s) && standsOut && convincing(files, append(around, own...)) {
				places = append(places, t.place(s))
			}
		}
	}
	if len(places) == 1 {
		return Result{Place: places[0]}, err
	}
	return gone, err
}

func convincing(files []*fileLines, moved []key) bool {
	rare := 0
	for _, k := range moved {
		count := 0
		for _, t := range files {
			count += len(t.numbers[k])
		}
		if count == 1 && k != fileStart && k != fileEnd {
			rare++
		}
	}
	return len(moved) >= movedEvidence && rare >= rareEvidence
}

// grownFiles returns none past the bounds, since a match in a part could not be known to be the only one.
func (f *finder) grownFiles(ctx context.Context) ([]*fileLines, error) {
	if f.movedInto != nil || f.view.Totals.Additions > maxMovedLines {
		return f.movedInto, nil
	}
	f.movedInto = []*fileLines{}
	if err := f.list(ctx); err != nil || len(f.grown) > maxMovedFiles {
		return nil, err
	}
	var files []*fileLines
	linesLeft, bytesLeft := int64(maxMovedLines), maxTextBytes
	for _, file := range f.grown {
		t, err := readLines(ctx, f.review, f.view.Name, *file, model.SideAfter, 1, linesLeft)
		if err != nil {
			return nil, err
		}
		linesLeft -= int64(len(t.lines))
		bytesLeft -= t.bytes
		if !t.all || bytesLeft < 0 {
			return nil, nil
		}
		files = append(files, t)
	}
	f.movedInto = append(f.movedInto, files...)
	return files, nil
}
