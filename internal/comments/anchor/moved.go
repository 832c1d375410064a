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
func (v *view) orMoved(ctx context.Context, a *Anchor, from *diff.File, gone Result, replaced bool) (Result, error) {
	p := &a.Pattern
	own := wordy(p.Lines)
	if len(own) == 0 || replaced && len(own) < movedEvidence {
		return gone, nil
	}
	texts, err := v.grownTexts(ctx)
	var places []*model.Place
	for _, t := range texts {
		if from != nil && t.file.Index == from.Index {
			continue
		}
		for _, s := range p.occurrences(t) {
			around := p.adjoining(t, s)
			if t.has(diff.KindAdded, s) && (p.Distinct || len(around) > p.Rival) && convincing(texts, append(around, own...)) {
				places = append(places, t.place(s))
			}
		}
	}
	if len(places) == 1 {
		return Result{Place: places[0]}, err
	}
	return gone, err
}

func convincing(texts []*text, moved []key) bool {
	rare := 0
	for _, k := range moved {
		count := 0
		for _, t := range texts {
			count += len(t.numbers[k])
		}
		if count == 1 && k != fileStart && k != fileEnd {
			rare++
		}
	}
	return len(moved) >= movedEvidence && rare >= rareEvidence
}

// grownTexts returns none past the bounds, since a match in a part could not be known to be the only one.
func (v *view) grownTexts(ctx context.Context) ([]*text, error) {
	if v.movedInto != nil || v.Totals.Additions > maxMovedLines {
		return v.movedInto, nil
	}
	v.movedInto = []*text{}
	if err := v.list(ctx); err != nil || len(v.grown) > maxMovedFiles {
		return nil, err
	}
	var texts []*text
	lines, bytes := int64(maxMovedLines), 0
	for _, file := range v.grown {
		t, err := readText(ctx, v.review, v.Name, *file, model.SideAfter, 1, lines)
		if err != nil {
			return nil, err
		}
		if lines, bytes = lines-int64(len(t.lines)), bytes+t.bytes; !t.all || bytes > maxTextBytes {
			return nil, nil
		}
		texts = append(texts, t)
	}
	v.movedInto = append(v.movedInto, texts...)
	return texts, nil
}
