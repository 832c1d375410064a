package hints

import (
	"bytes"
	"slices"
	"strings"
)

var stubs = ofRule(stub, []group{
	{reason: notImplemented, in: rust, where: inCode, when: outsideTests, phrases: `todo!(|unimplemented!(`},
	{reason: notImplemented, in: python | ruby | csharp | java, where: inCode, when: isUnfinished,
		phrases: `raise notimplementederror|throw new*notimplementedexception|throw notimplementederror`},
	{reason: notImplemented, in: anyCode, where: startsString, when: isUnfinishedMessage, phrases: `not implemented
		unimplemented|implement me|todo|method not implemented|function not implemented`},
	{reason: notImplemented, in: anyCode, where: inString, when: isUnfinishedMessage, phrases: `not implemented yet
		not yet implemented`},
	{reason: todoStub, in: anyCode, where: startsComment, when: isStubNote, detail: firstWords, phrases: `todo|fixme`},
	{reason: "Comment that admits to a placeholder", in: anyCode, where: inComment, when: outsideTests,
		phrases: `in a real implementation|in a real app*|placeholder implementation|stub implementation
		dummy implementation|implementation goes here|your code here|existing code ...|rest of the code ...
		hardcoded for now|hard-coded for now|stubbed for now|stub for now|placeholder for now`},
})

const (
	notImplemented = "Code that says it is not implemented"
	todoStub       = "TODO in place of code"
)

// firstWords is short enough to survive the wrapping of a comment.
func firstWords(rest []byte) []byte { return rest[:min(len(rest), 24)] }

var (
	forSubclasses = list("subclass|overrid|abstract|must |should |support")
	failures      = list("throw|raise|panic|error|fail|fatal|abort|assert")
	unfinished    = list("implement |not implemented|stub|placeholder|fill in")
	bareNotes     = list("implement|implement this|implement me|not implemented|stub|placeholder|fill in")
)

// isUnfinished lets pass a test's stand-in, a method that is left to subclasses, and the refusal of one case.
func isUnfinished(m *match, s *surroundings) bool {
	return !s.inTest && !s.conditional && s.sinceAbstract == 0 && !mentions(m.rest, forSubclasses)
}

func isUnfinishedMessage(m *match, s *surroundings) bool {
	isNote := !bytes.EqualFold(m.text, []byte("todo")) || isUpper(m.text[1])
	return isNote && !bytes.Contains(m.before, []byte("= ")) && mentions(m.before, failures) && isUnfinished(m, s)
}

// isStubNote tells by its own line that a TODO stands in place of code, and is no note for later.
func isStubNote(m *match, s *surroundings) bool {
	code := bytes.TrimRight(m.before, "/#* \t")
	note := bytes.ToLower(bytes.Trim(m.rest, ":-.!*/ \t"))
	startsBlock := s.startsBlock && s.comments <= 1 || bytes.HasSuffix(code, []byte("{"))
	return slices.Contains(bareNotes, string(note)) || startsBlock && !s.conditional && mentions(note, unfinished) ||
		bytes.ContainsFunc(code, isWordRune) && string(code) != "end" && doesNothing(code) || string(code) == "..."
}

// mayBeStubNote reports whether a TODO is a stub if the code below it does nothing.
func mayBeStubNote(m *match, s *surroundings) bool {
	return !bytes.ContainsFunc(m.before, isWordRune) && !s.conditional &&
		(s.startsBlock || mentions(m.rest, unfinished))
}

func isWordRune(r rune) bool { return r >= 0x80 || alphanumeric[r] }

var emptyWords = strings.Fields(
	"return pass end nil null nullptr None undefined true false True False 0 1 Ok default vec Promise resolve Task CompletedTask",
)

// doesNothing reports whether code at most ends a block or returns a constant.
func doesNothing(code []byte) bool {
	for word := range bytes.FieldsFuncSeq(code, func(r rune) bool { return !isWordRune(r) }) {
		if !slices.Contains(emptyWords, string(word)) && !bytes.Contains(code, slices.Concat(word, []byte("{}"))) {
			return false
		}
	}
	return true
}
