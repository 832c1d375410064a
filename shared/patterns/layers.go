package patterns

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/hints"
	"github.com/quire-review/quire/shared/internal/moves"
	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/table"
)

// layers holds, in patch order, the moves and hints that the tally has yet to reach.
type layers struct {
	ends   []moveEnd
	hinted []spot // with offsets as a hint has them
}

// takeMoved passes the ends that start up to a row, and counts their unchanged lines.
func (l *layers) takeMoved(last spot) (lines int64) {
	for ; len(l.ends) > 0 && l.ends[0].compare(last) <= 0; l.ends = l.ends[1:] {
		lines += l.ends[0].rows - int64(len(l.ends[0].changed))
	}
	return lines
}

// takeHints passes the hints up to a spot, and reports whether there were any.
func (l *layers) takeHints(last spot) (found bool) {
	for ; len(l.hinted) > 0 && l.hinted[0].compare(last) <= 0; l.hinted = l.hinted[1:] {
		found = true
	}
	return found
}

func (t *tally) storeLayers(moved moves.Result, hinted hints.Result) {
	t.summary.moves, t.summary.hints = int64(len(moved.Moves)), int64(len(hinted.Hints))
	t.summary.limits = slices.Concat(t.summary.limits, moved.Limits, hinted.Limits)
	t.layers = layers{storeMoves(moved.Moves, t.emit), storeHints(hinted, t.emit)}
}

func storeMoves(found []moves.Move, emit func(string, []byte)) []moveEnd {
	list, ends := table.NewBuilder(moveTable), make([]moveEnd, 0, 2*len(found))
	for i := range found {
		m := &found[i]
		from, to := extentOf(&m.From), extentOf(&m.To)
		list.Add(move{from, to, int64(m.Edited())})
		ends = append(ends, moveEnd{from, int64(i), false, m.From.Changed}, moveEnd{to, int64(i), true, m.To.Changed})
	}
	list.Finish(emit)
	order.Sort(ends, func(a, b moveEnd) int { return a.compare(b.spot) })
	store(moveEndTable, ends, emit)
	return ends
}

func extentOf(end *moves.End) extent {
	return extent{spot{int64(end.File), end.Offset}, end.Rows, end.Line}
}

func storeHints(found hints.Result, emit func(string, []byte)) (hinted []spot) {
	spotOf := func(p hints.Place) spot { return spot{int64(p.File), p.Offset - hints.WholeFile} }
	list := make([]hint, len(found.Hints))
	for i, h := range found.Hints {
		list[i] = hint{spotOf(h.Place), h.Rule, h.Reason}
		hinted = append(hinted, list[i].spot)
	}
	store(hintTable, list, emit)
	order.Stable(list, func(a, b hint) int { return a.compare(b.spot) })
	store(hintPlaceTable, list, emit)
	for _, place := range found.Unlisted {
		hinted = append(hinted, spotOf(place))
	}
	order.Sort(hinted, spot.compare)
	return hinted
}
