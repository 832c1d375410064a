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
	s, err := openSection(stored)
	if err != nil {
		return nil, explain(err)
	}
	r := &Reader{patch: patch}
	data, err := s.Whole(summaryTag)
	if err == nil && !wire.Decode(data, r.summary.code) {
		err = errDamaged
	}
	r.edits, r.patterns, r.folders = open(editTable, s, &err), open(patternTable, s, &err), open(folderTable, s, &err)
	r.places, r.near = open(placeTable, s, &err), open(nearTable, s, &err)
	r.unique, r.left = open(uniqueTable, s, &err), open(leftTable, s, &err)
	r.moves, r.moveEnds, r.remainders = open(moveTable, s, &err), open(moveEndTable, s, &err), open(remainderTable, s, &err)
	r.hints, r.hintPlaces = open(hintTable, s, &err), open(hintPlaceTable, s, &err)
	if r.summary.rules == firstRules {
		r.openAsFirstRules()
	} else {
		r.runs, r.findings = open(runTable, s, &err), open(findingTable, s, &err)
		r.uses, r.indexes = open(useTable, s, &err), open(indexTable, s, &err)
	}
	if err == nil && r.remainders.Len() != patch.Summary.Files {
		err = errDamaged
	}
	if err != nil {
		return nil, explain(err)
	}
	return r, nil
}

// Current reports whether the analysis says that it was made by this release's rules. Only then does an Analyser give it again.
func (r *Reader) Current() bool { return r.summary.rules == rules }

// open does nothing after an error.
func open[T any](layout *table.Layout[T], s *section, err *error) (opened *table.Table[T]) {
	if *err == nil {
		opened, *err = table.Open(layout, s)
	}
	return opened
}

// explain blames the analysis for its own tables, and for naming a file that the patch lacks.
func explain(err error) error {
	if errors.Is(err, diff.ErrCorrupt) || errors.Is(err, diff.ErrNotFound) {
		return errDamaged
	}
	return err
}

// object appends to dst the JSON object with what members writes.
func (r *Reader) object(dst []byte, members func() error) (_ []byte, err error) {
	r.out = jsonout.Writer{Data: dst}
	r.out.Object("", func() { err = members() })
	dst, r.out.Data = r.out.Data, nil
	return dst, explain(err)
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
func (r *Reader) list(page Page, total int, item func(i int) error) (err error) {
	short, i := false, page.From
	r.out.Array("items", func() {
		for ; i < min(page.From+page.Limit, int64(total)) && err == nil; i++ {
			before := r.out
			if err = item(int(i)); err != nil && i-page.From >= minItems {
				r.out, err, short = before, nil, true
				return
			}
		}
	})
	r.out.Int("total", int64(total))
	r.out.Bool("short", short)
	r.out.Int("next", i)
	return err
}

func (r *Reader) appendList(dst []byte, page Page, total int, item func(i int) error) ([]byte, error) {
	return r.object(dst, func() error { return r.list(page.atMost(maxItems), total, item) })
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
	return r.appendList(dst, page, int(count), func(i int) error { return r.writeListedEdit(positions, int(first)+i) })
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
	return r.appendList(dst, page, position(p.listed), func(i int) error { return with(r.uses, position(p.firstUse)+i, r.writeUse) })
}

// AppendFindings appends a list of what is left to read, most pressing first, without the examples of patterns.
func (r *Reader) AppendFindings(dst []byte, page Page) ([]byte, error) {
	total := max(r.findings.Len()-position(r.summary.examples), 0)
	return r.appendList(dst, page, total, func(i int) error { return with(r.findings, i, r.writeFinding) })
}

// AppendToRead appends a list of all lines that are left to read, most pressing first, one side at a time.
func (r *Reader) AppendToRead(dst []byte, page Page) ([]byte, error) {
	at := -1 // the finding that has the next item
	return r.appendList(dst, page, position(r.summary.spans), func(i int) (err error) {
		if at < 0 {
			if _, at, err = r.findings.Floor(0, int64(i)); err != nil {
				return err
			}
		}
		return with(r.findings, at, func(f *finding) error {
			if int64(i) == f.firstSpan+f.sides()-1 {
				at++
			}
			return r.writeToRead(f, int64(i) == f.firstSpan && f.before.rows > 0)
		})
	})
}

// AppendMoves appends a list of moved blocks.
func (r *Reader) AppendMoves(dst []byte, page Page) ([]byte, error) {
	return r.appendList(dst, page, r.moves.Len(), func(i int) error { return r.writeMove(i, func() {}) })
}

// AppendHints appends a list of what to read first.
func (r *Reader) AppendHints(dst []byte, page Page) ([]byte, error) {
	return r.appendList(dst, page, r.hints.Len(), func(i int) error { return with(r.hints, i, r.writeHint) })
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
	return r.object(dst, func() error {
		if err := r.writeFolder("folder", int(index)); err != nil {
			return err
		}
		return r.list(page.atMost(maxItems), int(f.folders), func(i int) error { return r.writeFolder("", int(f.firstChild)+i) })
	})
}

// AppendRemaining appends a list of what is left to read of each file.
func (r *Reader) AppendRemaining(dst []byte, page Page) ([]byte, error) {
	return r.object(dst, func() error {
		return r.list(page.atMost(maxRemainders), r.remainders.Len(), func(i int) error { return with(r.remainders, i, r.writeRemainder) })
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

func with[T any](t *table.Table[T], i int, use func(*T) error) error {
	record, err := t.At(i)
	if err != nil {
		return err
	}
	return use(record)
}
