package patterns

import (
	"fmt"
	"io"
	"slices"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/folding"
	"github.com/quire-review/quire/shared/internal/hints"
	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

// A tally writes the tables, from one batch after another.
type tally struct {
	summary  summary
	counts   counts
	patterns patternList
	folders  folderTree
	file     fileTally
	// rules has the pattern of each rule of the current batch.
	rules []*patternTally

	batches, uncompared int64
	movesCut            bool

	edits        *table.Builder[edit]
	runs         *table.Builder[run]
	unique, left *table.Builder[int64]
	remainders   *table.Builder[remainder]
	moves        *table.Builder[move]
	moveEnds     *table.Builder[moveEnd]
	// findings has a list for each reason, since they are stored in that order.
	findings [folding.Reasons]*table.Builder[finding]
	parts    diff.Parts
}

func newTally() *tally {
	t := &tally{
		summary: summary{rules: Rules, unparsed: make([]int64, folding.UnparsedReasons)},
		edits:   table.NewBuilder(editTable), runs: table.NewBuilder(runTable), unique: table.NewBuilder(uniqueTable),
		left: table.NewBuilder(leftTable), remainders: table.NewBuilder(remainderTable),
		moves: table.NewBuilder(moveTable), moveEnds: table.NewBuilder(moveEndTable),
	}
	for reason := range t.findings {
		t.findings[reason] = table.NewBuilder(unnumberedFindings)
	}
	return t
}

var unnumberedFindings = listed("read", 512, func(f, previous *finding, c *wire.Codec) {
	f.excerpt.code(&previous.excerpt, c)
	c.Int(&f.pattern)
})

func (t *tally) add(parts []*folding.Part, outcome *folding.Outcome) {
	t.batches++
	t.rules = t.rules[:0]
	for i := range outcome.Rules {
		t.rules = append(t.rules, t.patterns.add(&outcome.Rules[i]))
	}
	for _, p := range parts {
		t.addPart(p)
	}
	for _, f := range outcome.Findings {
		t.findings[f.Reason].Add(finding{excerpt: excerptOf(f.Excerpt), pattern: t.patternOf(f)})
	}
	t.addMoves(outcome.Moves)
	// A table that grew in one piece would leave holes in the engine's memory that nothing later fits.
	t.edits.Drain(t.emit)
	t.runs.Drain(t.emit)
	t.unique.Drain(t.emit)
	t.left.Drain(t.emit)
	t.remainders.Drain(t.emit)
	t.moves.Drain(t.emit)
	t.moveEnds.Drain(t.emit)
}

// patternOf returns the number of the pattern that a finding's reason names, or 0.
func (t *tally) patternOf(f *folding.Finding) int64 {
	if p := t.rules[f.Rule]; p != nil && (f.Reason == folding.Departs || f.Reason == folding.Example) {
		return p.number
	}
	return 0
}

func (t *tally) addMoves(found []folding.Move) {
	ends := make([]moveEnd, 0, 2*len(found))
	for _, m := range found {
		from, to := extentOf(m.From.Span), extentOf(m.To.Span)
		t.moves.Add(move{from, to, int64(max(len(m.From.Changed), len(m.To.Changed)))})
		ends = append(ends, moveEnd{from, t.summary.moves, false, m.From.Changed})
		ends = append(ends, moveEnd{to, t.summary.moves, true, m.To.Changed})
		t.summary.moves++
	}
	order.Sort(ends, func(a, b moveEnd) int { return a.compare(b.spot) })
	for _, end := range ends {
		t.moveEnds.Add(end)
	}
}

func (t *tally) finish(hinted hints.Result) *io.SectionReader {
	t.edits.Finish(t.emit)
	t.runs.Finish(t.emit)
	t.unique.Finish(t.emit)
	t.left.Finish(t.emit)
	t.remainders.Finish(t.emit)
	t.moves.Finish(t.emit)
	t.moveEnds.Finish(t.emit)
	t.storeFindings()
	t.storeHints(hinted.Hints)
	t.patterns.store(t.emit)
	table.Store(folderTable, t.folders.list(), t.emit)
	t.summary.patterns, t.summary.sentence = int64(len(t.patterns.all)), t.sentence()
	t.summary.limits = slices.Concat(t.limits(), hinted.Limits)
	t.emit(summaryTag, wire.Encode(nil, t.summary.code))
	return join(t.parts)
}

func (t *tally) storeFindings() {
	list := table.NewBuilder(findingTable)
	for reason, builder := range t.findings {
		gathered := builder.Snapshot()
		for i := range gathered.Len() {
			f, _ := gathered.At(i) // it lies in memory
			list.Add(finding{f.excerpt, int64(reason), f.pattern, t.summary.spans})
			list.Drain(t.emit)
			t.summary.spans += f.sides()
		}
		if reason == int(folding.Example) {
			t.summary.examples = int64(gathered.Len())
		} else {
			t.counts.findings += int64(gathered.Len())
		}
		t.findings[reason] = nil
	}
	list.Finish(t.emit)
}

func (t *tally) storeHints(found []hints.Hint) {
	list := make([]hint, len(found))
	for i, h := range found {
		list[i] = hint{spot{int64(h.File), h.Offset - hints.WholeFile}, h.Rule, h.Reason, afterSide, h.Line}
		if h.Before {
			list[i].side = beforeSide
		}
	}
	t.summary.hints = int64(len(list))
	table.Store(hintTable, list, t.emit)
	order.Stable(list, func(a, b hint) int { return a.compare(b.spot) })
	table.Store(hintPlaceTable, list, t.emit)
}

func (t *tally) limits() (limits []string) {
	say := func(format string, args ...any) { limits = append(limits, fmt.Sprintf(format, args...)) }
	if t.uncompared > 0 {
		say("Edits that are left to read because they are larger than 4 MiB: %s.", withCommas(t.uncompared))
	}
	if t.batches > 1 {
		say("This change was analysed in %s parts. Code that moved from one to another is not marked as moved.",
			withCommas(t.batches))
	}
	if t.movesCut {
		say("The search for moved code was given up, since too much of the code is alike. " +
			"The rest is not marked as moved.")
	}
	if t.folders.full {
		say("The map has %d folders at most. The others count in a folder above them.", maxFolders)
	}
	return limits
}

func (t *tally) emit(tag string, data []byte) {
	t.parts = append(t.parts, diff.Part{Tag: tag, Data: data})
}
