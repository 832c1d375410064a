package tokens

import (
	"bytes"
	"strings"
)

var (
	lineBreak     = single('\n', Space)
	byteOrderMark = []byte("\xef\xbb\xbf")
)

// A bracket is open. In one that is a list, a last comma means nothing.
type bracket struct {
	sign byte
	list bool
}

// A lexer reads lines without a grammar. What it cannot prove harmless stays a token.
type lexer struct {
	writer
	lexerState
}

// lexerState is what is carried from line to line of a hunk.
type lexerState struct {
	spacing   spacing
	hunkStart int // its first token
	brackets  []bracket
	quote     quote
	inComment bool
	// inDirective is set in a line for the preprocessor, and continued after a backslash that ended a line.
	inDirective, continued bool
	// lastCode is the latest token outside comments, if hasCode says that this line has one.
	lastCode ID
	hasCode  bool
}

func (x *lexer) startLine(line int) {
	if line == 0 || x.Lines[line].StartsHunk {
		x.lexerState = lexerState{
			spacing: x.language.spacing, hunkStart: len(x.IDs), brackets: x.brackets[:0], lastCode: lineBreak,
		}
		if x.Lines[line].Doubtful {
			x.spacing = exactSpacing
		}
	}
	x.line, x.spaced, x.hasCode = line, true, false
	x.Lines[line].First = int32(len(x.IDs))
}

// read follows startLine.
func (x *lexer) read(line []byte) {
	if x.language.looseEnds {
		line = bytes.TrimSuffix(line, []byte("\r"))
	}
	if x.spacing != freeSpacing {
		x.spacedLine(line)
		return
	}
	if x.Lines[x.line].Number == 1 {
		line = bytes.TrimPrefix(line, byteOrderMark)
	}
	x.codeLine(line)
}

// spacedLine reads a line in which white space has meaning.
func (x *lexer) spacedLine(line []byte) {
	if x.spacing == gapsMatter {
		if line = bytes.Trim(line, " \t"); len(line) == 0 {
			return
		}
	}
	for at := 0; at < len(line); {
		var end int
		switch {
		case byteKinds[line[at]] == blankByte && x.spacing == gapsMatter:
			end = skip(line, at, blankByte)
			x.add(single(' ', Space))
		case byteKinds[line[at]] == blankByte:
			end = skip(line, at, blankByte)
			x.addText(line[at:end], Space)
		case byteKinds[line[at]] == letterByte:
			end = wordEnd(line, at)
			x.add(x.dictionary.word(line[at:end], x.language.words))
		case strings.IndexByte(x.language.quotes, line[at]) >= 0:
			end = x.shortString(line, at)
		default:
			end = operatorEnd(line, at)
			x.addText(line[at:end], Sign)
		}
		at = end
	}
	x.add(lineBreak)
}

func (x *lexer) codeLine(line []byte) {
	at := 0
	if x.inComment {
		at = x.blockComment(line, 0, false)
	} else if x.quote.end == "" {
		at = x.lineStart(line)
	}
	x.continued = false
	x.code(line, at)
	switch {
	case x.quote.end != "":
		x.endLineInString(line)
	case x.continued:
	case x.inDirective && !x.inComment || x.hasCode && x.endsStatement():
		x.add(lineBreak)
		x.inDirective = false
	}
}

// lineStart reads what has meaning only before a line's first token, and returns where the rest starts.
func (x *lexer) lineStart(line []byte) int {
	at := skip(line, 0, blankByte)
	switch {
	case at == len(line) || x.continued:
	case line[at] == '#' && x.language.directives:
		x.inDirective = true
		x.addCode(single('#', Keyword))
		return at + 1
	case line[at] != '#' && at > 0 && x.language.breaks == pythonBreaks && len(x.brackets) == 0:
		x.addText(line[:at], Space)
	}
	return at
}

func (x *lexer) code(line []byte, at int) {
	for at < len(line) {
		switch {
		case x.quote.end != "":
			at = x.stringBody(line, at)
		case byteKinds[line[at]] == blankByte:
			at, x.spaced = skip(line, at, blankByte), true
		case byteKinds[line[at]] == letterByte:
			at = x.word(line, at)
		default:
			at = x.sign(line, at)
		}
	}
}

func (x *lexer) addCode(id ID) {
	x.add(id)
	x.lastCode, x.hasCode = id, true
}

func (x *lexer) word(line []byte, at int) int {
	end := wordEnd(line, at)
	if end < len(line) && (line[end] == '"' || line[end] == '\'' || line[end] == '#') {
		if next, opened := x.prefixedString(line, at, end); opened {
			return next
		}
	}
	namesMacro := x.inDirective && x.dictionary.Has(x.lastCode, "define")
	x.addCode(x.dictionary.word(line[at:end], Name))
	if namesMacro && end < len(line) && line[end] == '(' { // with a blank between, the macro would have no parameters
		x.add(single('(', Space))
	}
	return end
}

func (x *lexer) sign(line []byte, at int) int {
	rest := line[at:]
	switch sign := rest[0]; {
	case sign == ',' || sign == '(' || sign == ')': // the most common, which start nothing longer
		x.followBrackets(single(sign, Sign))
		x.addCode(single(sign, Sign))
		return at + 1
	case sign == x.language.lineComment[0] && hasPrefix(rest, x.language.lineComment):
		x.addComment(rest, true)
		return len(line)
	case sign == '/' && x.language.lineComment == "//" && hasPrefix(rest, "/*"):
		return x.blockComment(line, at, true)
	case sign == '\\' && len(rest) == 1 && (x.inDirective || x.language.breaks == pythonBreaks):
		x.continued = true
		return len(line)
	case sign == '"' || sign == '\'' || sign == '`' || sign == '/' || sign == '}':
		if next, opened := x.plainString(line, at); opened {
			return next
		}
	}
	end := operatorEnd(line, at)
	id := x.dictionary.ID(line[at:end], Sign)
	x.followBrackets(id)
	x.addCode(id)
	return end
}

func (x *lexer) blockComment(line []byte, at int, first bool) (end int) {
	from := at
	if first {
		from += len("/*")
	}
	closing := bytes.Index(line[from:], []byte("*/"))
	end, x.inComment = from+closing+len("*/"), closing < 0
	if x.inComment {
		end = len(line)
	}
	x.addComment(line[at:end], first)
	return end
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// operatorEnd takes the longest operator, so that "a - -b" is not "a--b". Two ">" stay apart, as they do in generics.
func operatorEnd(line []byte, at int) int {
	if at+1 == len(line) || byteKinds[line[at+1]] != signByte {
		return at + 1
	}
	switch string(line[at : at+2]) {
	case "==", "!=", "<<", "**", "&&", "||", "??", "//", "&^", "..":
		if at+2 < len(line) && (line[at+2] == '=' || line[at+2] == '.' && line[at] == '.') {
			return at + 3
		}
		return at + 2
	case "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", ":=", "++", "--",
		"->", "<-", "=>", "::", "?.", "##":
		return at + 2
	}
	return at + 1
}
