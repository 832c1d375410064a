package hints

import (
	"bytes"
	"hash/fnv"
	"path"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
)

// maxTests is how many deleted tests are remembered, and how many added ones. Past it, a deleted one is a hint even if
// it has only moved.
const maxTests = 200_000

// tests finds those that are skipped or weakened, and those that are deleted and not added elsewhere.
type tests struct {
	language   *language // nil in a file without tests
	isNew      bool
	lost       []mark // tests, whose far key is their name, and assertions
	added      []uint64
	assertions assertions
	// survivors has the lost ones whose lines were only reformatted, renamed or moved.
	survivors map[Spot]bool
	// goesOn says that the deleted lines may still be those of a deleted function.
	goesOn bool
	// atStart says that the last line declared a test.
	atStart bool
	// deletedFile is the hint for a test file that is deleted, and namesTests says that its tests now stand for it.
	deletedFile mark
	namesTests  bool

	edit testEdit
}

// A testEdit is what the current edit does to tests.
type testEdit struct {
	deleted            []mark
	added              []uint64
	functions          int // how many more it deletes than it adds
	skips, formerSkips []skip
}

type skip struct {
	mark
	conditional bool
}

func (t *tests) startFile(file *diff.File, whole place) {
	t.language, t.isNew = languages[path.Ext(file.Path)], file.Status == diff.Added
	if t.language == nil {
		return
	}
	if !t.language.anywhere && !isTestFile(file.Path) || isVendored(file.Path) || renamedTestFile(file) != "" {
		t.language = nil
	} else if file.Status == diff.Deleted && isTestFile(file.Path) {
		t.deletedFile = mark{place: whole, rule: deletedTest, reason: "Test file deleted"}
	}
}

func (t *tests) endFile(f *Finder) {
	t.lose(f, t.assertions.endFile())
	if !t.namesTests {
		f.add(deletedTest, t.deletedFile.place, t.deletedFile.reason)
	}
	t.deletedFile, t.namesTests = mark{}, false
}

// startHunk is given the header, in which git repeats the last line above that is not indented.
func (t *tests) startHunk(header []byte, s *surroundings) {
	t.goesOn, t.atStart = false, false
	t.assertions.hunk++
	s.inTest = s.inTest || s.family == rust && bytes.Contains(header, []byte("mod test"))
}

var (
	rustTests = list("#[cfg(test)]|#[test]|#[tokio::test|mod test")
	functions = list("func |def |async def |function |async function |fn |private |static ")
)

func (t *tests) takeUnchanged(code []byte, s *surroundings) {
	if t.language != nil {
		t.follow(code, s)
		t.goesOn = t.goesOn && !t.atStart && !startsWith(code, t.language.marks)
	}
}

func (t *tests) follow(line []byte, s *surroundings) {
	s.inTest = s.inTest || s.family == rust && startsWith(line, rustTests)
	t.atStart = startsWith(line, t.language.tests)
}

func skipOf(line []byte, at place, reason string, conditional bool) skip {
	return skip{mark{place: at, rule: skippedTest, reason: reason, far: digest(1, line, true)}, conditional}
}

func (t *tests) takeDeleted(line []byte, at place, following []edits.Line, s *surroundings) {
	l, e := t.language, &t.edit
	if l.isSkip(line) || startsWith(line, l.focuses) || isReturn(line) {
		e.formerSkips = appendUpTo(e.formerSkips, skipOf(line, at, "", false))
	} else if name, ok := l.declared(line, following); ok {
		gone := mark{place: at, rule: deletedTest, reason: "Test deleted"}
		if t.deletedFile.reason != "" {
			gone, t.namesTests = t.deletedFile, true
		}
		gone.far = name
		e.deleted = appendUpTo(e.deleted, gone)
		e.functions++
	} else if startsWith(line, functions) {
		e.functions++
	}
	if s.inTest && t.deletedFile.reason == "" {
		t.assertions.take(line, at, s)
	}
}

func (t *tests) takeAdded(line []byte, at place, following []edits.Line, s *surroundings) {
	l, e := t.language, &t.edit
	if startsWith(line, l.focuses) {
		e.skips = appendUpTo(e.skips, skipOf(line, at, "Test focused, so that others do not run", false))
	} else if l.isSkip(line) {
		e.skips = appendUpTo(e.skips, skipOf(line, at, "Test skipped", s.conditional || namesCondition(line)))
	} else if t.atStart && isReturn(line) {
		e.skips = appendUpTo(e.skips, skipOf(line, at, "Test returns before it checks anything", false))
	} else if name, ok := l.declared(line, following); ok {
		e.added = appendUpTo(e.added, name)
		e.functions--
	} else if startsWith(line, functions) {
		e.functions--
	}
	t.follow(line, s)
	if s.inTest && !t.isNew {
		t.assertions.take(line, at, s)
	}
}

func isReturn(line []byte) bool { return string(line) == "return" || string(line) == "return;" }

func appendUpTo[T any](list []T, item T) []T {
	if len(list) >= maxTests {
		return list
	}
	return append(list, item)
}

// declared returns the hash of the name of the test that a line declares.
func (l *language) declared(text []byte, following []edits.Line) (name uint64, ok bool) {
	rest, ok := after(text, l.tests)
	if !ok {
		if !startsWith(text, l.marks) {
			return 0, false
		}
		if rest = text; len(following) > 0 {
			rest = unindented(following[0].Text)
		}
	}
	hash := fnv.New64a()
	hash.Write(testName(rest))
	return hash.Sum64(), true
}

// endEdit takes an edit that replaces each test with another to have renamed them.
func (t *tests) endEdit(f *Finder) {
	if t.language == nil {
		return
	}
	e := &t.edit
	t.goesOn = t.goesOn || e.functions > 0
	at, reason := t.assertions.endEdit(t.goesOn)
	f.add(weakenedTest, at, reason)
	if newSkips := t.takeSkips(f); len(e.deleted) > len(e.added)+newSkips {
		t.lose(f, e.deleted)
	}
	if len(e.deleted) != len(e.added) {
		t.added = append(t.added, e.added[:min(len(e.added), maxTests-len(t.added))]...)
	}
	*e = testEdit{deleted: e.deleted[:0], added: e.added[:0]}
}

func (t *tests) lose(f *Finder, gone []mark) {
	for _, m := range gone {
		if len(t.lost) < maxTests {
			t.lost = append(t.lost, m)
		} else {
			f.add(m.rule, m.place, m.reason)
		}
	}
}

// takeSkips returns how many more skips the edit has than before. One that has no more has reworded them. A skip can
// move, but only with its test.
func (t *tests) takeSkips(f *Finder) (more int) {
	e := &t.edit
	more = len(e.skips) - len(e.formerSkips)
	if more < 0 && e.functions > 0 {
		for _, s := range e.formerSkips {
			f.marks.addSpare(s.far)
		}
	}
	if more <= 0 {
		return 0
	}
	addsTests := t.isNew || e.functions < 0
	for _, s := range e.skips {
		if !addsTests {
			f.add(s.rule, s.place, s.reason)
		} else if !s.conditional { // a new test may well need a network, or one system
			f.marks.added = append(f.marks.added, s.mark)
		}
	}
	return more
}

// losses returns, edit by edit, the lost assertions, and the deleted tests whose names no added test has.
func (t *tests) losses() (byEdit [][]mark) {
	added := map[uint64]int{}
	for _, name := range t.added {
		added[name]++
	}
	var last mark
	for _, gone := range t.lost {
		if gone.rule == deletedTest && takeOne(added, gone.far) || t.survivors[gone.Spot] {
			continue
		}
		if last.File != gone.File || last.edit != gone.edit || last.rule != gone.rule {
			byEdit = append(byEdit, nil)
		}
		byEdit[len(byEdit)-1] = append(byEdit[len(byEdit)-1], gone)
		last = gone
	}
	return byEdit
}
