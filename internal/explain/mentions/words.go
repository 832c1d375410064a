package mentions

import "bytes"

// A word is a name or a keyword in code.
type word struct {
	start, end int
	line       int
	lineStart  int
}

var wordBytes = func() (table [256]bool) {
	for b := range table {
		table[b] = 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || b == '_' || b == '$' || b >= 0x80
	}
	return table
}()

var byteOrderMark = []byte("\uFEFF")

func isWordByte(b byte) bool { return wordBytes[b] }

// words yields the words of a text, but for those in comments and in strings that cannot hold code.
func (f *Family) words(text []byte) func(yield func(word) bool) {
	return func(yield func(word) bool) {
		line, lineStart := 1, 0
		for at := 0; at < len(text); {
			start := at
			switch b := text[at]; {
			case b == '\n':
				at++
				line, lineStart = line+1, at
			case isWordByte(b):
				for at < len(text) && isWordByte(text[at]) {
					at++
				}
				if !yield(word{start, at, line, lineStart}) {
					return
				}
			case b != '/' && b != '#' && b != '"' && b != '\'' && b != '`':
				at++
			default:
				at += f.ignored(text, at)
				if last := bytes.LastIndexByte(text[start:at], '\n'); last >= 0 {
					line += bytes.Count(text[start:at], []byte("\n"))
					lineStart = start + last + 1
				}
			}
		}
	}
}

// ignored returns the length of the comment or string that starts at an offset, or else 1.
func (f *Family) ignored(text []byte, at int) int {
	rest := text[at:]
	// A template or a regular expression may hold such as "https://" or "dir/*", which follow no space.
	startsComment := at == 0 || text[at-1] <= ' ' || bytes.IndexByte([]byte(";,(){"), text[at-1]) >= 0
	switch {
	case f.hashComments && rest[0] == '#' && startsComment && !bytes.HasPrefix(rest, []byte("#{")),
		!f.hashComments && startsComment && bytes.HasPrefix(rest, []byte("//")):
		return len(firstLine(rest))
	case !f.hashComments && startsComment && bytes.HasPrefix(rest, []byte("/*")):
		return lengthTo(rest, "/*", "*/")
	}
	for _, quote := range f.longQuotes {
		if bytes.HasPrefix(rest, []byte(quote)) {
			return lengthTo(rest, quote, quote)
		}
	}
	if rest[0] == '"' || rest[0] == '\'' {
		return f.stringLength(rest)
	}
	return 1
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}

func lengthTo(text []byte, opener, closer string) int {
	inside, _, closed := bytes.Cut(text[len(opener):], []byte(closer))
	if !closed {
		return len(text)
	}
	return len(opener) + len(inside) + len(closer)
}

// stringLength returns 1 for a quote that its line does not close, and for a string with a brace, which may hold code.
func (f *Family) stringLength(text []byte) int {
	const longest = 2000 // keeps the cost of a long line with stray quotes linear
	if text[0] == '\'' && f.name == "rust" && (len(text) < 3 || text[1] != '\\' && text[2] != '\'') {
		return 1 // a lifetime
	}
	for i := 1; i < min(len(text), longest); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return 1
		case '{':
			if f.interpolates {
				return 1
			}
		case text[0]:
			return i + 1
		}
	}
	return 1
}
