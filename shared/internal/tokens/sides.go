package tokens

import "slices"

// maxCopiedBrackets keeps the work for a line from growing with the brackets that are open.
const maxCopiedBrackets = 32

// Lexer reads files without a grammar, and keeps its buffers from one to the next. Its zero value is ready.
type Lexer struct{ sides [2]lexer }

// Lex gives the old and the new side of a file their tokens, from the bytes of each of their lines.
func (l *Lexer) Lex(texts [2]*Text, lines [2][][]byte, language *Language, dictionary *Dictionary) {
	for i := range l.sides {
		x := &l.sides[i]
		buffers := Text{Lines: texts[i].Lines}
		if x.Text != nil {
			buffers.IDs, buffers.Spaced = x.IDs[:0], x.Spaced[:0]
		}
		x.writer = writer{Text: &buffers, dictionary: dictionary, language: language}
	}
	before, after := &l.sides[0], &l.sides[1]
	a := 0
	for b, line := range lines[1] {
		for ; a < len(lines[0]) && before.Lines[a].Changed; a++ {
			before.startLine(a)
			before.read(lines[0][a])
		}
		after.startLine(b)
		if after.Lines[b].Changed || a == len(lines[0]) {
			after.read(line)
			continue
		}
		before.startLine(a)
		readUnchanged(before, after, line)
		a++
	}
	for ; a < len(lines[0]); a++ {
		before.startLine(a)
		before.read(lines[0][a])
	}
	for i, t := range texts {
		t.IDs, t.Spaced = slices.Clone(l.sides[i].IDs), slices.Clone(l.sides[i].Spaced)
	}
}

// readUnchanged reads a line only once where both sides must give it the same tokens.
func readUnchanged(before, after *lexer, line []byte) {
	if !readAlike(before, after, line) {
		before.read(line)
		after.read(line)
		return
	}
	first := len(before.IDs)
	before.read(line)
	after.IDs = append(after.IDs, before.IDs[first:]...)
	after.Spaced = append(after.Spaced, before.Spaced[first:]...)
	after.brackets = append(after.brackets[:0], before.brackets...)
	after.quote, after.inComment, after.continued = before.quote, before.inComment, before.continued
	if before.hasCode {
		after.lastCode = before.lastCode
	}
	after.marker, after.markerEnd, after.markerLine = before.paragraphAt(before.line), len(after.IDs), after.line
}

func readAlike(before, after *lexer, line []byte) bool {
	if before.spacing != freeSpacing || after.spacing != freeSpacing {
		return before.spacing == after.spacing
	}
	for _, x := range [...]*lexer{before, after} {
		if x.quote.end != "" || x.inComment || x.inDirective || x.continued || x.Lines[x.line].Number == 1 {
			return false
		}
	}
	// A line that starts with a sign may take back a token from the line above.
	rest := line[skip(line, 0, blankByte):]
	if len(rest) == 0 || len(before.brackets) > maxCopiedBrackets || !slices.Equal(before.brackets, after.brackets) {
		return false
	}
	if byteKinds[rest[0]] == letterByte {
		return true
	}
	return hasPrefix(rest, before.language.lineComment) &&
		before.paragraphAt(before.line-1) == after.paragraphAt(after.line-1)
}
