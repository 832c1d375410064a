package tokens

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A quote is the string that is open, if end is not empty.
type quote struct {
	end string
	// raw says that a backslash escapes nothing, and long that the string may span lines.
	raw, long bool
}

// interpolation stands among the brackets for the "${" of a template.
const interpolation = '$'

// plainString opens the string that starts at a sign, if one does.
func (x *lexer) plainString(line []byte, at int) (next int, opened bool) {
	sign, language := line[at], x.language
	switch {
	case sign == '}' && x.innerBracket().sign == interpolation:
		x.brackets = x.brackets[:len(x.brackets)-1]
		return x.open(line[at:at+1], quote{end: "`", long: true}, at+1), true
	case sign == '/' && language.breaks == scriptBreaks && !x.endsOperand():
		return x.regularExpression(line, at), true
	case strings.IndexByte(language.quotes, sign) < 0, sign == '\'' && language.charQuotes && !isCharacter(line[at:]):
		return at, false
	case sign == '`':
		return x.open(line[at:at+1], quote{end: "`", raw: language.breaks == goBreaks, long: true}, at+1), true
	case sign == '"' && language.directives &&
		(bytes.HasSuffix(line[:at], []byte("@")) || bytes.HasSuffix(line[:at], []byte("@$"))):
		return x.open([]byte(`@"`), quote{end: `"`, raw: true, long: true}, at+1), true
	}
	return x.openQuoted(nil, line, at), true
}

// prefixedString opens the string that has the letters from at to end before its quote, if they are a prefix.
func (x *lexer) prefixedString(line []byte, at, end int) (next int, opened bool) {
	prefix := line[at:end]
	if len(prefix) > 3 || len(bytes.Trim(prefix, "bcfrtuBFRULT8")) > 0 || x.language.breaks == scriptBreaks {
		return at, false
	}
	last, after := prefix[len(prefix)-1], bytes.TrimLeft(line[end:], "#")
	switch {
	case x.language.charQuotes && last == 'r' && hasPrefix(after, `"`):
		body := len(line) - len(after) + 1
		return x.open(line[at:body], quote{end: `"` + string(line[end:body-1]), raw: true, long: true}, body), true
	case x.language.directives && last == 'R' && line[end] == '"':
		name, _, _ := bytes.Cut(line[end+1:], []byte("("))
		return x.open(line[at:end+1], quote{end: ")" + string(name) + `"`, raw: true, long: true}, end+1), true
	case line[end] == '#':
		return at, false
	}
	return x.openQuoted(prefix, line, end), true
}

func (x *lexer) openQuoted(prefix, line []byte, at int) int {
	size := 1
	if x.language.tripleQuotes && (hasPrefix(line[at:], `"""`) || hasPrefix(line[at:], "'''")) {
		size = 3
	}
	opened := quote{end: string(line[at : at+size])}
	opened.raw, opened.long = size == 3 && x.language.directives, size == 3 || x.language.charQuotes
	return x.open(append(prefix[:len(prefix):len(prefix)], x.spelling(opened.end)...), opened, at+size)
}

// spelling gives both kinds of quotes one token, where they mean the same.
func (x *lexer) spelling(delimiter string) string {
	if x.language.freeQuotes && delimiter != "`" {
		return `"`
	}
	return delimiter
}

func (x *lexer) open(token []byte, opened quote, body int) int {
	x.openString(token)
	x.quote, x.hasCode = opened, true
	return body
}

func (x *lexer) stringBody(line []byte, start int) int {
	for at := start; at < len(line); at++ {
		switch {
		case line[at] == '\\' && !x.quote.raw:
			at++
		case line[at] == x.quote.end[0] && hasPrefix(line[at:], x.quote.end):
			return x.closeString(line, start, at)
		case line[at] == '$' && x.quote.end == "`" && !x.quote.raw && hasPrefix(line[at:], "${"):
			x.addValue(line[start:at])
			x.addCode(x.dictionary.ID(line[at:at+2], Sign))
			x.quote = quote{}
			x.brackets = append(x.brackets, bracket{sign: interpolation})
			return at + 2
		}
	}
	x.addValue(line[start:])
	return len(line)
}

func (x *lexer) closeString(line []byte, start, at int) int {
	end := at + len(x.quote.end)
	// C# doubles a quote to escape it.
	if x.quote.raw && x.quote.end == `"` && x.language.directives && hasPrefix(line[end:], `"`) {
		x.addValue(line[start : end+1])
		return end + 1
	}
	x.addValue(line[start:at])
	x.addCode(x.dictionary.ID([]byte(x.spelling(x.quote.end)), Quote))
	x.quote = quote{}
	return end
}

// endLineInString ends a string that cannot span lines, since its quote must have been something else.
func (x *lexer) endLineInString(line []byte) {
	x.add(single('\n', ValueSign))
	if !x.quote.long && !bytes.HasSuffix(line, []byte(`\`)) {
		x.quote, x.inDirective = quote{}, false
	}
}

// endsOperand reports whether a slash that follows is a division. After a round bracket it may start a regular
// expression, which is the reading that hides nothing.
func (x *lexer) endsOperand() bool {
	class := x.lastCode.Class()
	return class == Name || class == Literal || class == Quote || x.lastCode.Is(']')
}

// regularExpression keeps every byte up to the closing slash, or else up to the end of the line.
func (x *lexer) regularExpression(line []byte, start int) int {
	end := start + 1
	for inClass := false; end < len(line) && (line[end] != '/' || inClass); end++ {
		switch line[end] {
		case '\\':
			end++
		case '[', ']':
			inClass = line[end] == '['
		}
	}
	if end >= len(line) && x.lastCode.Is(')') {
		x.addCode(single('/', Sign))
		return start + 1
	}
	end = min(end+1, len(line))
	x.addValue(line[start:end])
	x.lastCode, x.hasCode = single('/', Quote), true
	return end
}

// isCharacter tells Rust's 'a' from its lifetime 'a.
func isCharacter(text []byte) bool {
	_, size := utf8.DecodeRune(text[1:])
	return hasPrefix(text[1:], `\`) || hasPrefix(text[1+size:], "'")
}

// shortString adds the string that starts at a quote and ends with the line at the latest, quotes and all.
func (x *lexer) shortString(line []byte, start int) int {
	end := start + 1
	for end < len(line) && line[end] != line[start] {
		if line[end] == '\\' {
			end++
		}
		end++
	}
	end = min(end+1, len(line))
	x.addValue(line[start:end])
	return end
}
