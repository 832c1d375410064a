package patterns

import (
	"slices"

	"github.com/quire-review/quire/shared/internal/folding"
)

// maxFilePatterns keeps a block of remainders small. Ticks do not cover a file with more.
const maxFilePatterns = 256

type fileTally struct {
	lines                lineTotals
	unchanged, formatted int64 // lines
	importsSorted        bool
	loose                bool // it has a line that no tick covers
	patterns             []int64
}

func (t *tally) addPart(p *folding.Part) {
	unchanged := p.Unchanged
	addUnchanged := func(before int64) {
		for ; len(unchanged) > 0 && unchanged[0].Offset < before; unchanged = unchanged[1:] {
			t.addRun(&unchanged[0], true)
			t.file.unchanged += unchanged[0].Rows
			t.file.lines.left += unchanged[0].Rows
		}
	}
	for i := range p.Edits {
		addUnchanged(p.Edits[i].Offset)
		t.addEdit(p, &p.Edits[i])
	}
	addUnchanged(p.File.Rows)
	if p.Last {
		t.endFile(p)
	}
}

// addRun stores a run, unless all there is to say of it is that it changed.
func (t *tally) addRun(r *folding.Run, unchanged bool) {
	stored := run{spot: spot{int64(r.File), r.Offset}, rows: r.Rows, moved: r.Moved, unchanged: unchanged}
	for _, rule := range r.Rules {
		stored.patterns = append(stored.patterns, t.rules[rule].number)
	}
	if f := r.Finding; f != nil {
		if !r.Explained() && (f.Reason == folding.Changed || f.Reason > folding.InHintedFile) {
			return
		}
		stored.reason, stored.pattern, stored.sides = int64(f.Reason), t.patternOf(f), excerptOf(f.Excerpt)
	}
	t.runs.Add(stored)
}

func (t *tally) addEdit(p *folding.Part, found *folding.Edit) {
	e := edit{spot: spot{int64(p.File.Index), found.Offset}, rows: found.Rows}
	e.deleted, e.added = found.Deleted.Rows, found.Added.Rows
	e.line = (&folding.Excerpt{Before: found.Deleted, After: found.Added}).Start().Line
	lines, own := t.addRuns(p, found)
	if p.Generated {
		e.flags |= isGenerated
		lines = lineTotals{generated: e.lines(), left: lines.left}
	}
	if found.Hinted {
		e.flags |= isHinted
	}
	if lines.left == e.lines() {
		e.flags |= staysOpen
	}
	if found.Uncompared && !p.Generated {
		t.uncompared++
	}
	e.moved, e.folded = lines.moved, e.lines()-lines.left
	t.placeEdit(&e, found, own, lines)
	t.markExample(&e, p, found)
	t.file.loose = t.file.loose || !e.is(inPattern) || e.is(isHinted)
	t.file.lines.add(&lines)
	t.edits.Add(e)
	t.summary.edits++
}

// addRuns totals an edit, and returns the pattern that it counts for if rules explain it: the rarest, and formatting
// last.
func (t *tally) addRuns(p *folding.Part, e *folding.Edit) (lines lineTotals, own *patternTally) {
	for i := range e.Runs {
		r := &e.Runs[i]
		if !p.Generated {
			t.addRun(r, false)
		}
		switch {
		case r.Moved:
			lines.moved += r.Rows
		case r.Explained():
			lines.patterns += r.Rows
		default:
			lines.unique += r.Rows
		}
		if r.Finding != nil {
			lines.left += r.Rows
		}
		for _, rule := range r.Rules {
			pattern := t.rules[rule]
			t.addToPattern(pattern, r)
			if own == nil || own.kind == whitespaceKind || pattern.kind != whitespaceKind && pattern.uses < own.uses {
				own = pattern
			}
		}
	}
	return lines, own
}

func (t *tally) addToPattern(p *patternTally, r *folding.Run) {
	f := &t.file
	p.lines += r.Rows
	if p.lastFile != r.File {
		p.files, p.lastFile = p.files+1, r.File
	}
	switch folding.Kind(p.rule) {
	case folding.Formatting:
		f.formatted += r.Rows
	case folding.ImportOrder:
		f.importsSorted = true
	default:
	}
	if at, known := slices.BinarySearch(f.patterns, p.number-1); !known && !f.loose {
		f.patterns = slices.Insert(f.patterns, at, p.number-1)
		f.loose = len(f.patterns) > maxFilePatterns
	}
}

// placeEdit lists an edit with one pattern, or as unique.
func (t *tally) placeEdit(e *edit, found *folding.Edit, own *patternTally, lines lineTotals) {
	position := t.summary.edits
	if own != nil && lines.patterns == e.lines() {
		e.flags, e.pattern = e.flags|inPattern, own.number
		own.places = append(own.places, int32(position))
		return
	}
	t.summary.unique++
	t.unique.Add(position)
	if lines.left > 0 {
		t.left.Add(position)
	}
	if found.Near > 0 && t.rules[found.Near-1] != nil {
		near := t.rules[found.Near-1]
		e.pattern = near.number
		near.nearby = append(near.nearby, int32(position))
	}
}

// markExample gives an edit to the patterns whose shown rows start in it.
func (t *tally) markExample(e *edit, p *folding.Part, found *folding.Edit) {
	for i := range found.Runs {
		for _, rule := range found.Runs[i].Rules {
			pattern := t.rules[rule]
			start := pattern.shown.after
			if start.rows == 0 {
				start = pattern.shown.before
			}
			if start.file == e.file && e.offset <= start.offset && start.offset < e.offset+e.rows {
				e.flags |= isExample
				pattern.example, pattern.path = *e, p.File.Path
			}
		}
	}
}

func (t *tally) endFile(p *folding.Part) {
	f, file := &t.file, &p.File
	changed := f.lines.all()
	// No example shows these, so the file is never wholly folded or ticked.
	modeChanged := file.OldMode != file.NewMode && file.OldMode != "" && file.NewMode != ""
	beyondEdits := p.Hinted || changed == 0 || f.unchanged > 0 || file.PreviousPath != "" || file.Warning != "" ||
		file.Binary || modeChanged
	r := remainder{read: beyondEdits || f.lines.left > 0, left: f.lines.left}
	r.folded = changed + f.unchanged - f.lines.left
	if !beyondEdits && !f.loose {
		r.patterns = f.patterns
	}
	if r.read {
		t.summary.filesLeft++
	}
	t.countFile(p, beyondEdits)
	t.remainders.Add(r)
	t.summary.lines.add(&f.lines)
	t.summary.unchanged += f.unchanged
	t.folders.add(file.Path, file.Index, &f.lines)
	t.file = fileTally{}
}

func (t *tally) countFile(p *folding.Part, beyondEdits bool) {
	f := &t.file
	if f.importsSorted {
		t.counts.importsSorted++
	}
	switch {
	case f.lines.all() == 0:
		return
	case p.Generated:
		t.counts.generated++
		return
	case f.formatted == f.lines.all() && !beyondEdits:
		t.counts.onlyFormatted++
	default:
		t.counts.formattedLines += f.formatted
	}
	t.summary.unparsed[p.Unparsed]++
}
