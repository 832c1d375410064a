package hints

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

// A role is what a phrase does in a test.
type role int

const (
	asserts   role = iota
	mayAssert      // a helper that is given the test
	logs
	exactMatcher
	looseMatcher
	commentedOut // an assertion
	roleCount
)

var assertionPhrases = sync.OnceValue(func() *phraseIndex {
	const either = inCode | inComment
	return indexPhrases([]group{
		{
			role:  asserts,
			in:    anyCode,
			where: either,
			when:  isCall,
			phrases: `assert*|refute*|expect (|expect {|expect.soft(
			expecttypeof*|.should*|.must_*|.wont_*|is_expected|pytest.raises|pytest.fail|self.fail(|xctassert*`,
		},
		{role: asserts, in: golang, where: either, when: isOnTest, phrases: `.fatal*|.error*|.fail*`},
		{role: asserts, in: golang, where: either, phrases: `require.|eventually(`},
		{
			role:  asserts,
			in:    javascript,
			where: either,
			when:  isOnTest,
			phrases: `.ok(|.is(|.equal*|.strict*|.deep*|.same(
			.throws*|.rejects(|.match*|.fail(|.true(|.false(|.iferror(`,
		},
		{role: asserts, in: java | csharp, where: either, phrases: `verify(|fail(`},
		{role: asserts, in: cFamily, where: either, phrases: `expect_*|require(|require_*|check(|check_*`},
		{
			role:    mayAssert,
			in:      anyCode,
			where:   inCode,
			phrases: `check*(|verify*(|validate*(|compare*(|test*(t,|must*(t,`,
		},
		{role: logs, in: anyCode, where: inCode, phrases: `.log*(|print*|puts|console.|logger.|logging.|log.print*
			warn*(|dbg!(|eprint*|std::cout|std::cerr|.writeline(|.diagnostic(`},
		{role: exactMatcher, in: anyCode, where: inCode, phrases: `equal*|tobe(|tohavelength(|tohavebeencalledwith(
			tohavebeencalledtimes(|called_once_with(|called_with(|assert_eq*|expect_eq|expect_streq|.to eq*|.is(
			erroris(|assertis(|assertsame(|.same(|.be(|.len(`},
		{role: looseMatcher, in: anyCode, where: inCode, phrases: `tobedefined|tobetruthy|tobefalsy|tobeinstanceof
			not.tobenull|not.tobeundefined|tobegreater*|tobeless*|tocontain*|tomatchobject|tohavebeencalled()
			expect.any*|notnil*|notnull*|notbenull|notnone|notempty|notzero|not_nil|refute_nil|is not none|isinstance*|assertin(
			assert_includes|contains*|greater*|assert_called()|assert_called_once()|.is_ok()|.is_some()
			be_truthy|be_present|be_nil|.to.exist|assert.ok(|assert_ne*|expect_ne|expect_ge|expect_gt|assert_ge|assert_gt`},
	})
})

const alwaysPasses = "Assertion that cannot fail"

var vacuousTests = ofRule(weakenedTest, []group{
	{
		reason: alwaysPasses,
		in:     testCode,
		where:  inCode,
		when:   endsCondition,
		phrases: `assert true|assert (true|assert!(true
		assert.ok(true|asserttrue(true|assertfalse(false|assert.true(true|assert.istrue(true|true(t, true
		expect_true(true|assert_true(true|require(true`,
	},
	{reason: alwaysPasses, in: testCode, where: inCode, phrases: `expect(true).tobe(true|expect(true).toequal(true
		expect(true).tobetruthy|expect(1).tobe(1)|expect(true).to be true|expect(true).to eq(true`},
	{reason: alwaysPasses, in: testCode, where: inCode, when: isAlternative, phrases: `true`},
	{reason: "Check that never runs", in: testCode, where: inCode, when: isDeadCondition, phrases: `false`},
	{reason: "Failed assertion caught", in: testCode, where: inCode, phrases: `except assertionerror
		suppress(assertionerror|catch (assertionerror`},
})

func endsCondition(m *match, _ *surroundings) bool {
	return len(m.rest) == 0 || bytes.IndexByte([]byte("),;#"), m.rest[skipAny(m.rest[:len(m.rest)-1], 0, " ")]) >= 0
}

var (
	assertionWords = list("assert|expect|require")
	ors            = []string{"|| ", " or "}
	deadConditions = list("if |if (|&& | and ")
)

func isAlternative(m *match, s *surroundings) bool {
	return endsWith(string(m.before), ors) && mentions(m.before, assertionWords) && endsCondition(m, s)
}

func isDeadCondition(m *match, _ *surroundings) bool {
	rest := unindented(m.rest)
	return bytes.HasPrefix(m.before, []byte("if")) && endsWith(string(m.before), deadConditions) &&
		startsWith(rest, list("{|)|:|&&|and "))
}

var imports = list("import |from |use |using |#include|const |var |let ")

// isCall tells an assertion from the import of its library, and from prose.
func isCall(m *match, _ *surroundings) bool {
	if startsWith(m.before, imports) || bytes.HasPrefix(m.rest, []byte("ion")) {
		return false
	}
	startsLine := !bytes.ContainsFunc(m.before, isWordRune)
	return startsLine && !bytes.HasSuffix(m.rest, []byte(",")) || bytes.ContainsAny(m.text, "({") ||
		bytes.ContainsAny(m.rest, "(") || m.text[0] == '.'
}

var testNames = list("t|b|f|tb|tt|T()")

// isOnTest tells t.Error from err.Error.
func isOnTest(m *match, _ *surroundings) bool {
	start := bytes.LastIndexAny(m.before, " \t.{/,") + 1
	return slices.Contains(testNames, string(bytes.TrimLeft(m.before[start:], "(")))
}

// A tally counts the roles on one side of an edit, with the first place of each.
type tally struct {
	counts [roleCount]int
	first  [roleCount]place
}

// assertions finds the edits after which a test checks less.
type assertions struct {
	// These are about the current edit.
	before, after tally
	deleted       []mark
	selfCompared  place
	messages      []uint64 // what the deleted assertions were given
	logged        place    // a log that is given the same
	// lost and gained are the assertions that the edits of the current file leave over.
	lost, gained []mark
	gainedBefore int // the length of gained before the current edit
	hunk         uint64
	matches      []match // in the current line
}

func (a *assertions) take(line []byte, at place, s *surroundings) {
	side := &a.after
	if at.Before {
		side = &a.before
	}
	var seen [roleCount]bool
	a.matches = assertionPhrases().find(a.matches[:0], line, s.family)
	for i := range a.matches {
		m := &a.matches[i]
		if m.when != nil && !m.when(m, s) {
			continue
		}
		if m.region&inComment == 0 {
			seen[m.role] = true
		} else if !bytes.ContainsFunc(m.before, isWordRune) || strings.Contains(string(m.text)+string(m.rest), "(") {
			seen[commentedOut] = true
		}
	}
	if seen[asserts] && !seen[exactMatcher] {
		seen[matcherByOperator(line)] = true
	}
	seen[exactMatcher] = seen[exactMatcher] && !seen[looseMatcher] // as in toBeGreaterThanOrEqual
	for r, found := range seen {
		if found && side.counts[r] == 0 {
			side.first[r] = at
		}
		if found {
			side.counts[r]++
		}
	}
	line = line[:min(len(line), reach)]
	if seen[asserts] {
		a.takeAssertion(line, at)
	} else if seen[logs] && !at.Before && a.logged.Line == 0 {
		message := argumentsOf(line)
		if slices.Contains(a.messages, message) {
			a.logged = at
		}
	}
}

func argumentsOf(call []byte) uint64 { return digest(1, call[bytes.IndexByte(call, '(')+1:], true) }

var looseOperators = list(" > | >= | < | <= | != | !== | in (")

// matcherByOperator returns asserts for an assertion that is neither exact nor loose.
func matcherByOperator(line []byte) role {
	onlyTruth := bytes.HasPrefix(line, []byte("assert ")) && bytes.Count(line, []byte(" ")) == 1 &&
		!bytes.HasSuffix(line, []byte("("))
	switch {
	case bytes.Contains(line, []byte(" == ")), bytes.Contains(line, []byte(" === ")):
		return exactMatcher
	case onlyTruth, mentions(line, looseOperators):
		return looseMatcher
	}
	return asserts
}

func (a *assertions) takeAssertion(line []byte, at place) {
	m := mark{at, weakenedTest, "Assertion removed", a.hunk, digest(1, line, true)}
	if at.Before {
		if len(a.deleted) < maxMarks {
			a.deleted = append(a.deleted, m)
		}
		if len(a.messages) < reach {
			a.messages = append(a.messages, argumentsOf(line))
		}
		return
	}
	if len(a.gained) < maxMarks {
		a.gained = append(a.gained, m)
	}
	wasThere := func(old mark) bool { return old.far == m.far }
	n := min(len(a.deleted), reach)
	if n > 0 && comparesWithItself(line) && !slices.ContainsFunc(a.deleted[:n], wasThere) {
		a.selfCompared = at
	}
}

var comparisons = list(").toBe(|).toEqual(|).toStrictEqual(|).to eq(|).isEqualTo(| == |, ")

func comparesWithItself(line []byte) bool {
	for _, comparison := range comparisons {
		at := bytes.LastIndex(line, []byte(comparison))
		if at < 0 {
			continue
		}
		right := bytes.TrimSuffix(line[at+len(comparison):], []byte(";"))
		if bytes.Count(right, []byte(")")) > bytes.Count(right, []byte("(")) {
			right = bytes.TrimSuffix(right, []byte(")"))
		}
		left, same := bytes.CutSuffix(line[:at], right)
		// A literal may well be given twice to a function under test.
		isCompared := comparison != ", " || bytes.Count(left, []byte("(")) == 1 && mentions(left, list("eq|same"))
		return same && len(right) > 0 && isCompared && endsWith(string(left), list("(|assert |, "))
	}
	return false
}

// endEdit returns a hint on the new side, or keeps the assertions that the edit has lost. testGone says that they went
// with their test.
func (a *assertions) endEdit(testGone bool) (at place, reason string) {
	more := func(r role) int { return a.after.counts[r] - a.before.counts[r] }
	fewer := -more(asserts)
	switch {
	case a.selfCompared.Line != 0:
		at, reason = a.selfCompared, alwaysPasses
	case fewer > 0 && more(commentedOut) > 0:
		at, reason = a.after.first[commentedOut], "Assertion commented out"
	case testGone:
	case a.logged.Line != 0 && more(logs) > 0: // even if the edit adds other assertions
		at, reason = a.logged, "Assertion turned into a log"
	case fewer > 0 && more(logs) > 0:
		at, reason = a.after.first[logs], "Assertion turned into a log"
	case fewer >= 0 && more(exactMatcher) < 0 && more(looseMatcher) > 0:
		at, reason = a.after.first[looseMatcher], "Assertion made weaker"
	case fewer > 0 && more(mayAssert) <= 0 && len(a.lost) < maxMarks:
		gone, _ := cancel(a.deleted, slices.Clone(a.gained[a.gainedBefore:]), func(m *mark) uint64 { return m.far })
		a.lost = append(a.lost, gone[:min(fewer, len(gone))]...)
	}
	// Only what an edit adds beyond what it deletes can make up for a loss elsewhere.
	a.gained = a.gained[:min(a.gainedBefore+max(-fewer, 0), len(a.gained))]
	a.gainedBefore = len(a.gained)
	a.before, a.after, a.deleted, a.selfCompared = tally{}, tally{}, a.deleted[:0], place{}
	a.messages, a.logged = a.messages[:0], place{}
	return at, reason
}

// endFile returns the lost assertions that are nowhere else in the file, and that nothing in their hunk replaces.
func (a *assertions) endFile() []mark {
	lost, gained := cancel(a.lost, a.gained, func(m *mark) uint64 { return m.far })
	lost, _ = cancel(lost, gained, func(m *mark) uint64 { return m.near })
	a.lost, a.gained, a.gainedBefore = a.lost[:0], a.gained[:0], 0
	return lost
}
