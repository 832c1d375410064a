package moves

import (
	"bytes"
	"hash/maphash"
)

// line is all that is kept of a row. From the low end it has two flags, the indentation as a count of tabs and
// then of spaces, and the body: the length of the rest, capped, and its hash.
type line uint64

const (
	// taken marks a line that is matched already, and the fence between two runs.
	taken line = 1 << iota
	// filler marks a line that can be part of a move, but is no evidence of one.
	filler

	tabsShift, maxTabs     = 2, 31
	spacesShift, maxSpaces = 7, 127
	bodyShift, maxWeight   = 14, 31
	hashShift              = 19

	indentation line = 1<<bodyShift - 1<<tabsShift
	spread           = 0x9E3779B97F4A7C15
)

func (l line) body() uint64 { return uint64(l >> bodyShift) }
func (l line) weight() int  { return int(l.body() & maxWeight) }
func (l line) free() bool   { return l&taken == 0 }

// matches reports whether two lines are free and equal but for indentation.
func (l line) matches(other line) bool { return (l | other).free() && l.body() == other.body() }

// lineOf also returns the text without its indentation. Lines of different commits never match.
func (f *Finder) lineOf(text []byte) (line, []byte) {
	tabs := leading(text, '\t', maxTabs)
	spaces := leading(text[tabs:], ' ', maxSpaces)
	body := text[tabs+spaces:]
	hash := maphash.Bytes(f.seed, body) + f.commit*spread
	body = bytes.TrimSuffix(body, []byte("\r"))
	return line(hash<<hashShift) | line(min(len(body), maxWeight)<<bodyShift|spaces<<spacesShift|tabs<<tabsShift), body
}

// continued returns the line with a further part of its row.
func (f *Finder) continued(l line, text []byte) line {
	hash := maphash.Comparable(f.seed, [2]uint64{l.body(), maphash.Bytes(f.seed, text)})
	return line(hash<<hashShift) | l&(1<<hashShift-1)
}

func leading(text []byte, b byte, limit int) (n int) {
	for n < min(len(text), limit) && text[n] == b {
		n++
	}
	return n
}

// isFiller reports whether a line is one that unrelated code shares: punctuation, a comment, an import or a
// stock phrase.
func isFiller(body []byte) bool {
	if len(body) < 4 {
		return true
	}
	switch string(body) {
	case "if err != nil {", "return", "return;", "return nil", "return err", "return nil, err", "return true", "return false",
		"return true;", "return false;", "return null;", "} else {", "else {", "else", "else:", "break", "break;", "continue",
		"continue;", "default:", "try {", "try:", "pass", "done", "@Override":
		return true
	}
	starts := func(prefix string) bool { return len(body) >= len(prefix) && string(body[:len(prefix)]) == prefix }
	switch body[0] {
	case '/':
		return body[1] == '/' || body[1] == '*'
	case '*', '-', ';':
		return starts("* ") || starts("-- ") || starts(";;") || !hasWord(body)
	case '#':
		return !starts("#define")
	case '"':
		return body[len(body)-1] == '"' && bytes.IndexByte(body, ' ') < 0
	case 'i':
		return starts("import ")
	case 'f':
		return starts("from ")
	case 'p':
		return starts("package ")
	case 'u':
		return starts("use ") || starts("using ")
	}
	return !hasWord(body)
}

func hasWord(text []byte) bool {
	for _, c := range text {
		if c|0x20-'a' < 26 || c-'0' < 10 || c >= 0x80 {
			return true
		}
	}
	return false
}
