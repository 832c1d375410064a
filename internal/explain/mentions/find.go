package mentions

import (
	"bytes"
	"strings"
)

const (
	maxTextBytes = 160
	maxCallBytes = 4000
)

// A Mention is a place where a name stands. A line has at most four of one name: as a member or not, called or not.
type Mention struct {
	Name string `json:"name"`
	Path string `json:"path"`
	Line int    `json:"line"`
	// Text is the line, or the part of a long one around the name.
	Text string `json:"text"`
	// Member says that it follows something, as in "cart.price". Qualifier is that, if it is a word.
	Member    bool   `json:"member,omitempty"`
	Qualifier string `json:"qualifier,omitempty"`
	// Package is what the file imports under the name of the qualifier, in Go and Python.
	Package string `json:"package,omitempty"`
	// Call says that it is called. Arguments are counted where that is simple, and are otherwise -1. They end on LastLine.
	Call      bool `json:"call,omitempty"`
	Arguments int  `json:"arguments"`
	LastLine  int  `json:"-"`
	// Binds says that the name is given a value there, as a variable, a field or a key is.
	Binds bool `json:"binds,omitempty"`
	// Declares says that the line seems to declare something of this name, and Outermost that it is not indented.
	Declares  bool `json:"declares,omitempty"`
	Outermost bool `json:"outermost,omitempty"`
}

// Find passes on each mention of the wanted names in a file of some family.
func Find(file string, text []byte, wanted map[string]bool, found func(Mention)) {
	if !mayMention(text, wanted) {
		return
	}
	text = bytes.TrimPrefix(text, byteOrderMark)
	family := FamilyOf(file)
	type use struct {
		name           string
		member, called bool
	}
	lastLines := map[use]int{}
	for w := range family.words(text) {
		if family == Ruby && w.end < len(text) && (text[w.end] == '?' || text[w.end] == '!') &&
			!bytes.HasPrefix(text[w.end:], []byte("!=")) {
			w.end++
		}
		if !wanted[string(text[w.start:w.end])] {
			continue
		}
		before, isMember := cutAccess(bytes.TrimRight(text[max(0, w.start-maxTextBytes):w.start], " \t\r\n#"))
		u := use{string(text[w.start:w.end]), isMember, bytes.HasPrefix(text[w.end:], []byte("("))}
		if lastLines[u] != w.line {
			lastLines[u] = w.line
			found(family.describe(Mention{Name: u.name, Path: file, Line: w.line, Member: isMember}, text, before, w))
		}
	}
}

// mayMention passes over most files when few names are wanted, since seeking each is then quicker than reading words.
func mayMention(text []byte, wanted map[string]bool) bool {
	const fewNames = 8
	if len(wanted) > fewNames {
		return true
	}
	for name := range wanted {
		if bytes.Contains(text, []byte(name)) {
			return true
		}
	}
	return false
}

func (f *Family) describe(m Mention, text, before []byte, w word) Mention {
	start := max(w.lineStart, w.start-maxTextBytes/2)
	line := firstLine(text[start:min(len(text), start+maxTextBytes+len(m.Name))])
	m.Text = strings.ToValidUTF8(string(bytes.TrimSpace(line)), "")
	if m.Member {
		m.Qualifier = string(lastWord(before))
		m.Package = f.importedAs(text, m.Qualifier)
	}
	after := text[w.end:min(len(text), w.end+maxCallBytes)]
	arguments, lines := f.readArguments(after)
	m.Arguments, m.LastLine = arguments, m.Line+lines
	isTag := bytes.HasSuffix(before, []byte("<"))
	m.Call = f == Ruby || isTag || len(after) > 0 && bytes.IndexByte([]byte("(<![`"), after[0]) >= 0
	m.Binds = startsWithBinding(after) && !bytes.HasSuffix(before, []byte("case"))
	isInValue := bytes.Contains(text[start:w.start], []byte("=")) // as the call in "let price = price(1)"
	if start == w.lineStart && !isInValue {
		m.Declares = f.declares(line, m.Name)
		m.Outermost = m.Declares && line[0] > ' '
	}
	return m
}

func cutAccess(before []byte) (rest []byte, found bool) {
	if bytes.HasSuffix(before, []byte("..")) { // a spread or a range
		return before, false
	}
	for _, access := range []string{".", "::", "->"} {
		if rest, found = bytes.CutSuffix(before, []byte(access)); found {
			return rest, true
		}
	}
	return before, false
}

func lastWord(text []byte) []byte {
	start := len(text)
	for start > 0 && isWordByte(text[start-1]) {
		start--
	}
	return text[start:]
}

func startsWithBinding(after []byte) bool {
	starts := func(text []byte, start string) bool { return bytes.HasPrefix(text, []byte(start)) }
	operator := bytes.TrimLeft(after, " \t")
	isAssignment := starts(operator, "=") && !starts(operator, "==") || starts(operator, ":=")
	return isAssignment || starts(after, ": ")
}

// importedAs returns the Go or Python import that ends in a name, or nothing.
func (f *Family) importedAs(text []byte, name string) string {
	const importBytes = 4000
	head := text[:min(len(text), importBytes)]
	if f == python && bytes.Contains(head, []byte("\nimport "+name+"\n")) {
		return name
	}
	if f != Go || name == "" {
		return ""
	}
	head, _, _ = bytes.Cut(head, []byte("\nfunc "))
	for line := range bytes.Lines(head) {
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("import")))
		quoted, isImport := bytes.CutPrefix(line, []byte(`"`))
		imported, _, _ := bytes.Cut(quoted, []byte(`"`))
		if isImport && string(imported[bytes.LastIndexByte(imported, '/')+1:]) == name {
			return string(imported)
		}
	}
	return ""
}

// readArguments counts the arguments in the brackets with which a text starts, and the line breaks among them.
func (f *Family) readArguments(text []byte) (arguments, lines int) {
	if !bytes.HasPrefix(text, []byte("(")) {
		return -1, 0
	}
	depth, startsArgument, isSpread := 1, true, false
	for at := 1; at < len(text); {
		b, length := text[at], f.ignored(text, at)
		isSpace := b <= ' ' || length > 1 && (b == '/' || b == '#')
		if depth == 1 && b == ')' {
			if isSpread {
				arguments = -1
			}
			return arguments, bytes.Count(text[:at], []byte("\n"))
		}
		if depth == 1 && !isSpace {
			isSpread = isSpread || bytes.HasPrefix(text[at:], []byte("...")) ||
				startsArgument && b == '*' && f.hashComments
			if startsArgument {
				arguments++
			}
			startsArgument = b == ','
		}
		switch b {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		at += length
	}
	return -1, 0
}
