// Package hints picks, by fixed rules, the places of a patch that a reviewer should read first.
package hints

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
	"github.com/quire-review/quire/shared/internal/order"
)

// WholeFile is the offset of a hint that is about a file rather than a row.
const WholeFile = -1

// Spot is a row of a file, which is always in an edit, or the [WholeFile].
type Spot struct {
	File   int
	Offset int64
}

// A place is a spot with its line, which is 0 for a whole file. Before says that it is on the old side.
type place struct {
	Spot
	Line   int64
	Before bool
	edit   int64 // the first row of its edit
}

// Hint is one place to read. Its reason is a short phrase that never quotes the patch.
type Hint struct {
	place
	Rule, Reason string
}

// Result is what a [Finder] found.
type Result struct {
	Hints []Hint // by rule, the most pressing first, and then in patch order
	// Limits has a sentence for each limit that was reached, with the true count.
	Limits []string
}

type rule int

const (
	secret rule = iota
	invisible
	insecureSetting
	deletedTest
	skippedTest
	weakenedTest
	stub
	suppressedCheck
	exceptions
	automation
	executable
	dependencies
	editedMove
	ruleCount
)

var rules = [ruleCount]struct{ name, plural string }{
	secret:          {"secret", "keys, tokens and passwords"},
	invisible:       {"invisible", "invisible characters"},
	insecureSetting: {"insecure_setting", "insecure settings"},
	deletedTest:     {"deleted_test", "deleted tests"},
	skippedTest:     {"skipped_test", "skipped tests"},
	weakenedTest:    {"weakened_test", "weakened tests"},
	stub:            {"stub", "stubs"},
	suppressedCheck: {"suppressed_check", "suppressed checks"},
	exceptions:      {"exceptions", "the list of exceptions"},
	automation:      {"ci", "CI and hooks"},
	executable:      {"executable", "executables"},
	dependencies:    {"dependencies", "dependencies"},
	editedMove:      {"edited_move", "edits inside moved code"},
}

// Rules gives the name of each rule and what its hints are about, the most pressing first.
func Rules(yield func(name, about string) bool) {
	for _, r := range rules {
		if !yield(r.name, r.plural) {
			return
		}
	}
}

const (
	// MaxListed is how many hints of each rule are listed.
	MaxListed   = 5000
	maxUnlisted = 500_000
)

// finding is the first row of an edit that a rule has picked, and how many it has picked in all.
type finding struct {
	reason string
	first  place
	last   int64
	rows   int
}

func (f *finding) add(at place, reason string) {
	if reason == "" || f.rows > 0 && f.last == at.Offset {
		return
	}
	if f.rows == 0 {
		f.reason, f.first = reason, at
	}
	f.rows, f.last = f.rows+1, at.Offset
}

// Finder is given every file, edit and unchanged row of a walk. Its zero value is ready.
type Finder struct {
	listed [ruleCount][]Hint
	counts [ruleCount]int64
	// unlisted has the places past a rule's cap, so that they too stay unfolded.
	unlisted  []Spot
	forgotten int

	file            int
	secrets, unseen finding
	keys            keyFinder
	joined          []byte // a part of a long row, after the end of the part before
	around          surroundings
	marks           marks
	tests           tests
}

// File starts a file.
func (f *Finder) File(file *diff.File) {
	f.endHunk()
	f.tests.endFile(f)
	f.file, f.marks.phrases = file.Index, shortcuts()
	f.around = surroundings{
		family:     familyOf(file.Path),
		inTest:     isTestFile(file.Path),
		inTestData: testData.has(file.Path),
	}
	whole := place{Spot: Spot{file.Index, WholeFile}, Before: file.Status == diff.Deleted}
	f.tests.startFile(file, whole)
	f.add(deletedTest, whole, renamedTestFile(file))
	f.add(exceptions, whole, exceptionsFile(file))
	f.add(automation, whole, automationFile(file))
	f.add(executable, whole, executableFile(file))
	f.add(dependencies, whole, dependencyFile(file))
}

// Generated says that a file folds as generated or vendored. It may come late, but before the file's places are used.
func (f *Finder) Generated(file int) {
	if f.marks.generated == nil {
		f.marks.generated = map[int]bool{}
	}
	f.marks.generated[file] = true
}

// Context takes a row outside edits.
func (f *Finder) Context(row *diff.Row) {
	switch row.Kind {
	case diff.KindHunk:
		f.endHunk()
		f.tests.startHunk(row.Text, &f.around)
	case diff.KindContext:
		if code, isCode := f.enter(row.Text); isCode {
			f.tests.takeUnchanged(code, &f.around)
			f.around.leave(code)
		}
	default:
	}
}

// enter moves to a line of the new side. It returns the line without blanks at its ends.
func (f *Finder) enter(line []byte) (text []byte, isCode bool) {
	text = unindented(line)
	indentation := len(line) - len(text)
	text = withoutBlankEnd(text)
	if len(text) == 0 || f.around.family&anyCode == 0 {
		return text, false
	}
	if f.around.family.isComment(text) {
		f.around.comments++
		return text, false
	}
	if f.marks.waiting.reason != "" {
		f.marks.follow(text)
	}
	f.around.enter(text, indentation)
	return text, true
}

func (f *Finder) endHunk() {
	f.marks.endHunk()
	f.around.startHunk()
	if len(f.marks.open) > 2*maxMarks {
		f.reportMarks()
	}
}

// Edit takes an edit, or a piece of one.
func (f *Finder) Edit(edit *edits.Edit) {
	for i := range edit.Deleted {
		line := &edit.Deleted[i]
		at := place{Spot{f.file, line.Offset}, line.Number, true, edit.Offset}
		text := withoutBlankEnd(unindented(f.textOf(line)))
		f.marks.take(text, at, &f.around)
		if f.tests.language != nil {
			f.tests.takeDeleted(text, at, edit.Deleted[i+1:], &f.around)
		}
	}
	for i := range edit.Added {
		f.takeAdded(edit.Offset, &edit.Added[i], edit.Added[i+1:])
	}
	if edit.Last {
		f.report(secret, f.secrets)
		f.report(invisible, f.unseen)
		f.secrets, f.unseen, f.keys = finding{}, finding{}, keyFinder{}
		f.tests.endEdit(f)
	}
	if len(f.marks.added)+len(f.marks.deleted) > maxMarks {
		f.endHunk()
	}
}

func (f *Finder) takeAdded(edit int64, line *edits.Line, following []edits.Line) {
	at, text := place{Spot{f.file, line.Offset}, line.Number, false, edit}, f.textOf(line)
	f.unseen.add(at, invisibleIn(text))
	text, isCode := f.enter(text)
	if len(text) >= shortestToken {
		f.secrets.add(f.keys.find(text, at))
		f.secrets.add(at, tokenIn(text))
	}
	f.marks.take(text, at, &f.around)
	if f.tests.language != nil && len(text) > 0 {
		f.tests.takeAdded(text, at, following, &f.around)
	}
	if isCode {
		f.around.leave(text)
	}
}

// textOf leaves out a file's byte order mark, and lets nothing slip between two parts of a long row.
func (f *Finder) textOf(line *edits.Line) []byte {
	const overlap = 256
	text := line.Text
	if line.Number == 1 && line.From == 0 {
		text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	}
	if line.Whole() {
		return text
	}
	kept := f.joined[len(f.joined)-int(min(overlap, line.From, int64(len(f.joined)))):]
	f.joined = append(f.joined[:0], kept...)
	f.joined = append(f.joined, text...)
	return f.joined
}

func (f *Finder) report(r rule, found finding) {
	if found.rows > 1 && found.first.Offset != WholeFile {
		found.reason = fmt.Sprintf("%s (first of %d in this edit)", found.reason, found.rows)
	}
	f.add(r, found.first, found.reason)
}

func (f *Finder) reportMarks() {
	f.marks.settle()
	sameRule := func(a, b mark) bool { return a.Spot == b.Spot && a.rule == b.rule }
	for _, m := range slices.CompactFunc(f.marks.open, sameRule) {
		f.add(m.rule, m.place, m.reason)
	}
	f.marks.open = nil
}

func (f *Finder) add(r rule, at place, reason string) {
	if reason == "" {
		return
	}
	if f.counts[r]++; f.counts[r] <= MaxListed {
		f.listed[r] = append(f.listed[r], Hint{at, rules[r].name, reason})
	} else if len(f.unlisted) < maxUnlisted {
		f.unlisted = append(f.unlisted, at.Spot)
	} else {
		f.forgotten++
	}
}

// SoFar is the hints of a walk that may go on.
type SoFar struct {
	// Places also has those past a rule's cap.
	Places map[Spot]bool
	// LostTests has, edit by edit, the deleted tests and assertions that have not been added again yet.
	LostTests [][]Spot
}

// SoFar returns a copy of what has been found, with the places from a file on.
func (f *Finder) SoFar(from int) SoFar {
	found := SoFar{Places: map[Spot]bool{}}
	keep := func(spot Spot) {
		if spot.File >= from {
			found.Places[spot] = true
		}
	}
	for _, listed := range f.listed[:editedMove] {
		for _, hint := range listed {
			keep(hint.Spot)
		}
	}
	for _, spot := range f.unlisted {
		keep(spot)
	}
	f.marks.settle()
	for _, m := range slices.Concat(f.marks.open, f.marks.added, f.tests.assertions.lost) {
		keep(m.Spot)
	}
	for _, lost := range f.tests.losses() {
		spots := make([]Spot, len(lost))
		for i := range lost {
			spots[i] = lost[i].Spot
		}
		found.LostTests = append(found.LostTests, spots)
	}
	return found
}

// Survives says that a deleted test or assertion lives on in another form, which its line alone does not show.
func (f *Finder) Survives(test Spot) {
	if f.tests.survivors == nil {
		f.tests.survivors = map[Spot]bool{}
	}
	f.tests.survivors[test] = true
}

// End comes after the last row.
func (f *Finder) End() {
	f.endHunk()
	f.tests.endFile(f)
}

// Result ends the search. It is called once, after End.
func (f *Finder) Result() (result Result) {
	limit := func(format string, args ...any) { result.Limits = append(result.Limits, fmt.Sprintf(format, args...)) }
	f.reportMarks()
	for _, lost := range f.tests.losses() {
		f.report(lost[0].rule, finding{reason: lost[0].reason, first: lost[0].place, rows: len(lost)})
	}
	for r, listed := range f.listed {
		order.Stable(listed, func(a, b Hint) int { return cmp.Or(a.File-b.File, cmp.Compare(a.Offset, b.Offset)) })
		result.Hints = append(result.Hints, listed...)
		if f.counts[r] > MaxListed {
			limit("Only %d of %d hints about %s are listed.", MaxListed, f.counts[r], rules[r].plural)
		}
	}
	if f.forgotten > 0 {
		limit("The places of %d hints were not kept, so they can be folded.", f.forgotten)
	}
	return result
}

// EditedMove takes the first of some lines that differ inside moved code, and its number.
// dropped says that they are only at its old end.
func (f *Finder) EditedMove(first Spot, line int64, lines int, dropped bool) {
	noun, verb := "lines", "changed in"
	if lines == 1 {
		noun = "line"
	}
	if dropped {
		verb = "dropped from"
	}
	f.add(
		editedMove,
		place{Spot: first, Line: line, Before: dropped},
		fmt.Sprintf("%d %s %s moved code", lines, noun, verb),
	)
}
