package hints

import (
	"hash/fnv"
	"path"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
)

// maxTests is how many deleted tests are remembered, and how many added ones.
const maxTests = 200_000

// test is a deleted declaration.
type test struct {
	name         uint64
	file         int
	edit, offset int64
}

// tests finds those that are skipped, and those that are deleted and not added elsewhere.
type tests struct {
	language *language // nil in a file without tests
	status   diff.Status
	deleted  []test
	added    []uint64
	full     bool
	// survivors has the deleted ones whose lines were only reformatted or renamed.
	survivors map[Spot]bool

	// The rest is about the current edit.
	deletions, additions int
	keptDeleted          int // the length of deleted before it
	keptAdded            int
	skips                finding
	formerSkips          int
}

func (t *tests) startFile(file *diff.File) {
	t.language, t.status = languages[path.Ext(file.Path)], file.Status
	if t.language == nil {
		return
	}
	if !t.language.anywhere && !isTestFile(file.Path) || isVendored(file.Path) || deletedTestFile(file) != "" {
		t.language = nil
	}
}

func (t *tests) take(edit *edits.Edit) {
	l := t.language
	if l == nil {
		return
	}
	for i := range edit.Deleted {
		line := &edit.Deleted[i]
		if text := unindented(line.Text); l.isSkip(text) || startsWith(text, l.focuses) {
			t.formerSkips++
		} else if name, ok := l.declared(text, edit.Deleted[i+1:]); ok {
			if t.deletions++; t.hasRoom(len(t.deleted)) {
				t.deleted = append(t.deleted, test{name, edit.File.Index, edit.Offset, line.Offset})
			}
		}
	}
	for i := range edit.Added {
		line := &edit.Added[i]
		text := unindented(line.Text)
		if startsWith(text, l.focuses) {
			t.skips.add(line.Offset, "Test focused, so that others do not run")
		} else if t.status != diff.Added && l.isSkip(text) {
			t.skips.add(line.Offset, "Test skipped")
		} else if name, ok := l.declared(text, edit.Added[i+1:]); ok {
			if t.additions++; t.hasRoom(len(t.added)) {
				t.added = append(t.added, name)
			}
		}
	}
}

func (t *tests) hasRoom(kept int) bool {
	t.full = t.full || kept == maxTests && len(t.deleted) > 0
	return kept < maxTests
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

// endEdit returns the skips that an edit adds. One that replaces each test with another has renamed them, and one
// that replaces each skip has reworded them.
func (t *tests) endEdit() (skips finding) {
	if t.skips.rows > t.formerSkips {
		skips = t.skips
	}
	if t.deletions <= t.additions+max(skips.rows-t.formerSkips, 0) {
		t.deleted = t.deleted[:t.keptDeleted]
	}
	if t.deletions == t.additions {
		t.added = t.added[:t.keptAdded]
	}
	t.keptDeleted, t.keptAdded = len(t.deleted), len(t.added)
	t.deletions, t.additions, t.formerSkips, t.skips = 0, 0, 0, finding{}
	return skips
}

// losses returns, edit by edit, the deleted tests whose names no added test has.
func (t *tests) losses() (byEdit [][]Spot) {
	added := map[uint64]int{}
	for _, name := range t.added {
		added[name]++
	}
	var last test
	for _, gone := range t.deleted {
		place := Spot{gone.file, gone.offset}
		if added[gone.name] > 0 {
			added[gone.name]--
			continue
		}
		if t.survivors[place] {
			continue
		}
		if len(byEdit) == 0 || last.file != gone.file || last.edit != gone.edit {
			byEdit = append(byEdit, nil)
		}
		byEdit[len(byEdit)-1] = append(byEdit[len(byEdit)-1], place)
		last = gone
	}
	return byEdit
}
