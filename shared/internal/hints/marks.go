package hints

import (
	"bytes"
	"slices"
	"sync"
)

// maxMarks is how many marks are remembered of each kind. Past it, an added one is a hint even if it has only moved.
const maxMarks = 100_000

const maxInLine = 16

// shortcuts are all the phrases that are marks.
var shortcuts = sync.OnceValue(func() *phraseIndex {
	return indexPhrases(slices.Concat(suppressions, stubs, insecureSettings, vacuousTests, passwordParameters))
})

func ofRule(r rule, groups []group) []group {
	for i := range groups {
		groups[i].rule = r
	}
	return groups
}

func outsideTests(_ *match, s *surroundings) bool { return !s.inTest }

// A mark is a phrase that gives a hint, unless the patch also deletes one like it.
type mark struct {
	place
	rule   rule
	reason string
	// near is equal for one that was reformatted in the same hunk, and far for one that moved, also under other names.
	near, far uint64
}

// marks keeps the account of added and deleted marks.
type marks struct {
	added, deleted []mark // in the current hunk
	open           []mark // added, with no deleted one for them so far
	spare          map[uint64]int
	generated      map[int]bool
	// waiting is a TODO that is a stub if the next line of code does nothing.
	waiting mark

	phrases *phraseIndex
	matches []match // in the current line
}

// digest adds to a hash those bytes of a text that are letters and digits, or else those that give it its shape.
// Neither has what a formatter changes.
func digest(hash uint64, text []byte, letters bool) uint64 {
	for _, c := range text {
		if letters && alphanumeric[c] || !letters && bytes.IndexByte([]byte("([{.=:<"), c) >= 0 {
			hash = (hash ^ uint64(c)) * 0x100000001B3
		}
	}
	return hash
}

func markOf(m *match, at place) mark {
	near := digest(1, []byte(m.reason), true)
	if m.detail != nil {
		near = digest(near, m.detail(m.rest), true)
	}
	return mark{at, m.rule, m.reason, near, digest(near, m.before, false)}
}

// note keeps few marks for a line, and no two that are alike.
func note(marks []mark, m mark) []mark {
	for i := len(marks) - 1; i >= 0 && marks[i].Spot == m.Spot; i-- {
		if marks[i].rule == m.rule && (marks[i].near == m.near || len(marks)-i >= maxInLine) {
			return marks
		}
	}
	return append(marks, m)
}

// take looks at a deleted or added line, without its indentation.
func (k *marks) take(line []byte, at place, s *surroundings) {
	if len(line) < keySize {
		return
	}
	if m := findPasswordInURL(line); m != nil {
		k.takeMatch(m, at, s)
	}
	in := s.family
	if s.inTest {
		in |= testCode
	}
	k.matches = k.phrases.find(k.matches[:0], line, in)
	for i := range k.matches {
		k.takeMatch(&k.matches[i], at, s)
	}
}

func (k *marks) takeMatch(m *match, at place, s *surroundings) {
	counts := m.when == nil || m.when(m, s)
	switch {
	case m.rule == insecureSetting && (s.inTest || s.inTestData): // nor does a deleted one stand for one elsewhere
	case at.Before:
		// Whether a stub counts depends on the old lines around it, which are not kept.
		if counts || m.reason == todoStub || m.reason == notImplemented && !s.inTest {
			k.deleted = note(k.deleted, markOf(m, at))
		}
	case counts:
		k.added = note(k.added, markOf(m, at))
	case m.reason == todoStub && mayBeStubNote(m, s):
		k.waiting = markOf(m, at)
	}
}

// follow takes the code below a TODO that is waiting.
func (k *marks) follow(code []byte) {
	if bytes.HasPrefix(code, []byte("_ = ")) {
		return
	}
	code, _, _ = bytes.Cut(code[:min(len(code), reach)], []byte("//"))
	code, _, _ = bytes.Cut(code, []byte("#"))
	if doesNothing(code) {
		k.added = append(k.added, k.waiting)
	}
	k.waiting = mark{}
}

// endHunk lets each deleted mark stand for an added one: first for one of the same shape, and then for any.
func (k *marks) endHunk() {
	k.added, k.deleted = cancel(k.added, k.deleted, func(m *mark) uint64 { return m.far })
	k.added, k.deleted = cancel(k.added, k.deleted, func(m *mark) uint64 { return m.near })
	k.open = append(k.open, k.added...)
	for _, m := range k.deleted {
		k.addSpare(m.far)
	}
	k.added, k.deleted, k.waiting = k.added[:0], k.deleted[:0], mark{}
}

func (k *marks) addSpare(far uint64) {
	if k.spare == nil {
		k.spare = map[uint64]int{}
	}
	if len(k.spare) < maxMarks {
		k.spare[far]++
	}
}

// cancel takes out of two lists the pairs that have the same key.
func cancel(a, b []mark, key func(*mark) uint64) (restOfA, restOfB []mark) {
	if len(a) == 0 || len(b) == 0 {
		return a, b
	}
	inB, paired := map[uint64]int{}, map[uint64]int{}
	for i := range b {
		inB[key(&b[i])]++
	}
	a = slices.DeleteFunc(a, func(m mark) bool {
		if !takeOne(inB, key(&m)) {
			return false
		}
		paired[key(&m)]++
		return true
	})
	return a, slices.DeleteFunc(b, func(m mark) bool { return takeOne(paired, key(&m)) })
}

func takeOne(counts map[uint64]int, key uint64) bool {
	if counts[key] == 0 {
		return false
	}
	counts[key]--
	return true
}

// settle drops the open marks that have moved, and what is usual in generated code.
func (k *marks) settle() {
	k.open = slices.DeleteFunc(k.open, func(m mark) bool {
		return k.generated[m.File] && (m.rule == suppressedCheck || m.rule == stub) || takeOne(k.spare, m.far)
	})
}
