package patterns

import (
	"errors"
	"fmt"
	"io"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/jsonout"
	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

const (
	maxItems      = 1000
	maxRemainders = 5000
	// minItems is how many items a list has before a failed read may end it early.
	minItems = 16
)

// Reader reads a stored analysis. It is not safe for concurrent use.
type Reader struct {
	patch    *diff.Patch
	summary  summary
	out      jsonout.Writer
	lastFile diff.File
	// err is the first failure of the current call, whose output is then worthless.
	err error

	edits                      *table.Table[edit]
	patterns                   *table.Table[pattern]
	places, near, unique, left *table.Table[int64]
	moves                      *table.Table[move]
	moveEnds                   *table.Table[moveEnd]
	hints, hintPlaces          *table.Table[hint]
	remainders                 *table.Table[remainder]
	folders                    *table.Table[folder]
	// These are empty in an analysis of the first rules.
	runs     *table.Table[run]
	findings *table.Table[finding]
	uses     *table.Table[use]
	indexes  *table.Table[int64]
}

// Open reads the totals and the heads of the tables in the section that an Analyser made of a patch.
func Open(stored *io.SectionReader, patch *diff.Patch) (*Reader, error) {
	r := &Reader{patch: patch}
	s, err := openSummary(stored, r.summary.code)
	if err != nil {
		return nil, err
	}
	r.edits, r.patterns, r.folders = open(r, s, editTable), open(r, s, patternTable), open(r, s, folderTable)
	r.places, r.near = open(r, s, placeTable), open(r, s, nearTable)
	r.unique, r.left = open(r, s, uniqueTable), open(r, s, leftTable)
	r.moves, r.moveEnds, r.remainders = open(r, s, moveTable), open(r, s, moveEndTable), open(r, s, remainderTable)
	r.hints, r.hintPlaces = open(r, s, hintTable), open(r, s, hintPlaceTable)
	if r.summary.rules == firstRules {
		r.openAsFirstRules()
	} else {
		r.runs, r.findings = open(r, s, runTable), open(r, s, findingTable)
		r.uses, r.indexes = open(r, s, useTable), open(r, s, indexTable)
	}
	if r.err != nil {
		return nil, explain(r.err)
	}
	if r.remainders.Len() != patch.Summary.Files {
		return nil, errDamaged
	}
	return r, nil
}

// RulesOf returns the number of the rules that made an analysis. It reads nothing else, which later rules may lay out
// in another way.
func RulesOf(stored *io.SectionReader) (number int64, err error) {
	_, err = openSummary(stored, func(c *wire.Codec) { c.Int(&number) })
	return number, err
}

func openSummary(stored *io.SectionReader, code func(*wire.Codec)) (*section, error) {
	s, err := openSection(stored)
	if err != nil {
		return nil, explain(err)
	}
	data, err := s.Whole(summaryTag)
	if err == nil && !wire.Decode(data, code) {
		return nil, errDamaged
	}
	return s, explain(err)
}

// Current reports whether the analysis says that it was made by this release's rules.
// Only then does an Analyser give it again.
func (r *Reader) Current() bool { return r.summary.rules == Rules }

func (r *Reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// open does nothing after a failure.
func open[T any](r *Reader, s *section, layout *table.Layout[T]) (opened *table.Table[T]) {
	if r.err == nil {
		opened, r.err = table.Open(layout, s)
	}
	return opened
}

// at returns a record, or an empty one after a failure.
func at[T any](r *Reader, t *table.Table[T], i int) (record *T) {
	if r.err == nil {
		record, r.err = t.At(i)
	}
	if r.err != nil {
		return new(T)
	}
	return record
}

// explain blames the analysis for its own tables, and for naming a file that the patch lacks.
func explain(err error) error {
	if errors.Is(err, diff.ErrCorrupt) || errors.Is(err, diff.ErrNotFound) {
		return errDamaged
	}
	return err
}

// object appends to dst the JSON object with what members writes.
func (r *Reader) object(dst []byte, members func()) ([]byte, error) {
	r.out, r.err = jsonout.Writer{Data: dst}, nil
	r.out.Object("", members)
	dst, r.out.Data = r.out.Data, nil
	return dst, explain(r.err)
}

// Page selects up to Limit items of a list, or as many as one call gives if that is 0.
type Page struct{ From, Limit int64 }

func (p Page) atMost(most int64) Page {
	if p.Limit == 0 || p.Limit > most {
		p.Limit = most
	}
	return p
}

// list ends early where a read fails, since starting again for each missing block would take quadratic time.
func (r *Reader) list(page Page, total int, item func(i int)) {
	short, i := false, page.From
	r.out.Array("items", func() {
		for ; i < min(page.From+page.Limit, int64(total)) && r.err == nil; i++ {
			before := r.out
			item(int(i))
			if r.err != nil && i-page.From >= minItems {
				r.out, r.err, short = before, nil, true
				return
			}
		}
	})
	r.out.Int("total", int64(total))
	r.out.Bool("short", short)
	r.out.Int("next", i)
}

func (r *Reader) appendList(dst []byte, page Page, total int, item func(i int)) ([]byte, error) {
	return r.object(dst, func() { r.list(page.atMost(maxItems), total, item) })
}

// AppendOverview appends the totals.
func (r *Reader) AppendOverview(dst []byte) ([]byte, error) {
	return r.object(dst, r.writeSummary)
}

// AppendPatterns appends a list of patterns, largest first.
func (r *Reader) AppendPatterns(dst []byte, page Page) ([]byte, error) {
	return r.appendList(dst, page, r.patterns.Len(), r.writePattern)
}

// AppendPlaces appends a list of the edits of one pattern.
func (r *Reader) AppendPlaces(dst []byte, index int64, page Page) ([]byte, error) {
	p, err := find(r.patterns, "pattern", index)
	if err != nil {
		return dst, err
	}
	return r.appendEdits(dst, page, r.places, p.firstPlace, p.count)
}

// AppendNear appends a list of the unique edits that nearly match one pattern.
func (r *Reader) AppendNear(dst []byte, index int64, page Page) ([]byte, error) {
	p, err := find(r.patterns, "pattern", index)
	if err != nil {
		return dst, err
	}
	return r.appendEdits(dst, page, r.near, p.firstNear, p.near)
}

func (r *Reader) appendEdits(dst []byte, page Page, positions *table.Table[int64], first, count int64) ([]byte, error) {
	if first+count > int64(positions.Len()) {
		return dst, errDamaged
	}
	return r.appendList(dst, page, int(count), func(i int) {
		e := at(r, r.edits, position(*at(r, positions, int(first)+i)))
		r.writeEdit("", e, r.path(e.file))
	})
}

// AppendUnique appends a list of the edits that are in no pattern, or only those with lines left to read.
func (r *Reader) AppendUnique(dst []byte, onlyLeft bool, page Page) ([]byte, error) {
	positions := r.unique
	if onlyLeft {
		positions = r.left
	}
	return r.appendEdits(dst, page, positions, 0, int64(positions.Len()))
}

// AppendUses appends a list of the places where one pattern applies, grouped by the name beside them.
func (r *Reader) AppendUses(dst []byte, index int64, page Page) ([]byte, error) {
	p, err := find(r.patterns, "pattern", index)
	if err != nil {
		return dst, err
	}
	first := position(p.firstUse)
	return r.appendList(dst, page, position(p.listed), func(i int) { r.writeUse(at(r, r.uses, first+i)) })
}

// AppendFindings appends a list of what is left to read, most pressing first, without the examples of patterns.
func (r *Reader) AppendFindings(dst []byte, page Page) ([]byte, error) {
	total := max(r.findings.Len()-position(r.summary.examples), 0)
	return r.appendList(dst, page, total, func(i int) {
		r.out.Object("", func() { r.writeFinding(at(r, r.findings, i)) })
	})
}

// AppendToRead appends a list of all lines that are left to read, most pressing first, one side at a time.
func (r *Reader) AppendToRead(dst []byte, page Page) ([]byte, error) {
	next := -1 // the finding that has the next item
	return r.appendList(dst, page, position(r.summary.spans), func(i int) {
		if next < 0 {
			_, next, r.err = r.findings.Floor(0, int64(i))
		}
		f := at(r, r.findings, next)
		if int64(i) == f.firstSpan+f.sides()-1 {
			next++
		}
		r.writeToRead(f, int64(i) == f.firstSpan && f.before.rows > 0)
	})
}

// AppendMoves appends a list of moved blocks.
func (r *Reader) AppendMoves(dst []byte, page Page) ([]byte, error) {
	return r.appendList(dst, page, r.moves.Len(), func(i int) { r.out.Object("", func() { r.writeMove(i) }) })
}

// AppendHints appends a list of what to read first.
func (r *Reader) AppendHints(dst []byte, page Page) ([]byte, error) {
	return r.appendList(dst, page, r.hints.Len(), func(i int) { r.writeHint(at(r, r.hints, i)) })
}

// AppendFolders appends a folder and a list of those in it.
func (r *Reader) AppendFolders(dst []byte, index int64, page Page) ([]byte, error) {
	f, err := find(r.folders, "folder", index)
	if err != nil {
		return dst, err
	}
	if f.firstChild+f.folders > int64(r.folders.Len()) {
		return dst, errDamaged
	}
	return r.object(dst, func() {
		r.writeFolder("folder", int(index))
		r.list(page.atMost(maxItems), int(f.folders), func(i int) { r.writeFolder("", int(f.firstChild)+i) })
	})
}

// AppendRemaining appends a list of what is left to read of each file.
func (r *Reader) AppendRemaining(dst []byte, page Page) ([]byte, error) {
	return r.object(dst, func() {
		r.list(page.atMost(maxRemainders), r.remainders.Len(), func(i int) { r.writeRemainder(at(r, r.remainders, i)) })
	})
}

// find returns the record that a caller has named.
func find[T any](t *table.Table[T], what string, index int64) (*T, error) {
	if index >= int64(t.Len()) {
		return nil, fmt.Errorf("%s %d is %w", what, index, diff.ErrNotFound)
	}
	record, err := t.At(int(index))
	return record, explain(err)
}
