// Package hints picks, by fixed rules, the places of a patch that a reviewer should read first.
package hints

import (
	"cmp"
	"fmt"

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

// Hint is one place to read. Its reason is a short phrase that never quotes the patch.
type Hint struct {
	Spot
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
	deletedTest
	skippedTest
	automation
	executable
	dependencies
	editedMove
	ruleCount
)

var rules = [ruleCount]struct{ name, plural string }{
	secret:       {"secret", "keys and tokens"},
	invisible:    {"invisible", "invisible characters"},
	deletedTest:  {"deleted_test", "deleted tests"},
	skippedTest:  {"skipped_test", "skipped tests"},
	automation:   {"ci", "CI and hooks"},
	executable:   {"executable", "executables"},
	dependencies: {"dependencies", "dependencies"},
	editedMove:   {"edited_move", "edits inside moved code"},
}

const (
	maxListed   = 200 // for each rule
	maxUnlisted = 500_000
)

// finding is the first row of an edit that a rule has picked, and how many it has picked in all.
type finding struct {
	reason       string
	offset, last int64
	rows         int
}

func (f *finding) add(offset int64, reason string) {
	if reason == "" || f.rows > 0 && f.last == offset {
		return
	}
	if f.rows == 0 {
		f.reason, f.offset = reason, offset
	}
	f.rows, f.last = f.rows+1, offset
}

// Finder is given every file and edit of a walk. Its zero value is ready.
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
	tests           tests
}

// File starts a file.
func (f *Finder) File(file *diff.File) {
	f.file = file.Index
	f.tests.startFile(file)
	whole := Spot{file.Index, WholeFile}
	f.add(deletedTest, whole, deletedTestFile(file))
	f.add(automation, whole, automationFile(file))
	f.add(executable, whole, executableFile(file))
	f.add(dependencies, whole, dependencyFile(file))
}

// Edit takes an edit, or a piece of one. A rule gives an edit at most one hint.
func (f *Finder) Edit(edit *edits.Edit) {
	for i := range edit.Added {
		line := &edit.Added[i]
		text := f.withOverlap(line)
		f.unseen.add(line.Offset, invisibleIn(text, line.Number == 1 && line.From == 0))
		f.secrets.add(f.keys.find(text, line.Offset))
		f.secrets.add(line.Offset, tokenIn(text))
	}
	f.tests.take(edit)
	if edit.Last {
		f.report(secret, f.file, f.secrets)
		f.report(invisible, f.file, f.unseen)
		f.report(skippedTest, f.file, f.tests.endEdit())
		f.secrets, f.unseen, f.keys = finding{}, finding{}, keyFinder{}
	}
}

// withOverlap lets nothing slip between two parts of a long row.
func (f *Finder) withOverlap(line *edits.Line) []byte {
	const overlap = 256
	if line.Whole() {
		return line.Text
	}
	kept := f.joined[len(f.joined)-int(min(overlap, line.From, int64(len(f.joined)))):]
	f.joined = append(f.joined[:0], kept...)
	f.joined = append(f.joined, line.Text...)
	return f.joined
}

func (f *Finder) report(r rule, file int, found finding) {
	if found.rows > 1 {
		found.reason = fmt.Sprintf("%s (first of %d in this edit)", found.reason, found.rows)
	}
	f.add(r, Spot{file, found.offset}, found.reason)
}

func (f *Finder) add(r rule, place Spot, reason string) {
	if reason == "" {
		return
	}
	if f.counts[r]++; f.counts[r] <= maxListed {
		f.listed[r] = append(f.listed[r], Hint{place, rules[r].name, reason})
	} else if len(f.unlisted) < maxUnlisted {
		f.unlisted = append(f.unlisted, place)
	} else {
		f.forgotten++
	}
}

// SoFar is the hints of a walk that may go on.
type SoFar struct {
	// Places also has those past a rule's cap.
	Places map[Spot]bool
	// LostTests has, edit by edit, the deleted tests that have not been added again yet.
	LostTests [][]Spot
}

// SoFar returns a copy of what has been found, with the places from a file on.
func (f *Finder) SoFar(from int) SoFar {
	found := SoFar{Places: map[Spot]bool{}, LostTests: f.tests.losses()}
	keep := func(place Spot) {
		if place.File >= from {
			found.Places[place] = true
		}
	}
	for _, listed := range f.listed[:editedMove] {
		for _, hint := range listed {
			keep(hint.Spot)
		}
	}
	for _, place := range f.unlisted {
		keep(place)
	}
	return found
}

// Survives says that a deleted test lives on in another form, which its name alone does not show.
func (f *Finder) Survives(test Spot) {
	if f.tests.survivors == nil {
		f.tests.survivors = map[Spot]bool{}
	}
	f.tests.survivors[test] = true
}

// Result ends the search. It is called once.
func (f *Finder) Result() (result Result) {
	limit := func(format string, args ...any) { result.Limits = append(result.Limits, fmt.Sprintf(format, args...)) }
	for _, lost := range f.tests.losses() {
		f.report(deletedTest, lost[0].File, finding{reason: "Test deleted", offset: lost[0].Offset, rows: len(lost)})
	}
	for r, listed := range f.listed {
		order.Stable(listed, func(a, b Hint) int { return cmp.Or(a.File-b.File, cmp.Compare(a.Offset, b.Offset)) })
		result.Hints = append(result.Hints, listed...)
		if f.counts[r] > maxListed {
			limit("Only %d of %d hints about %s are listed.", maxListed, f.counts[r], rules[r].plural)
		}
	}
	if f.forgotten > 0 {
		limit("The places of %d hints were not kept, so they can be folded.", f.forgotten)
	}
	if f.tests.full {
		limit("Only the first %d deleted and added tests were compared.", maxTests)
	}
	return result
}

// EditedMove takes the first of some lines that differ inside moved code.
// dropped says that they are only at its old end.
func (f *Finder) EditedMove(first Spot, lines int, dropped bool) {
	noun, verb := "lines", "changed in"
	if lines == 1 {
		noun = "line"
	}
	if dropped {
		verb = "dropped from"
	}
	f.add(editedMove, first, fmt.Sprintf("%d %s %s moved code", lines, noun, verb))
}
