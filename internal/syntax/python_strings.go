package syntax

import "bytes"

func pythonString(w *writer, n *node) {
	q := quoting{open: pythonPrefix(w.text(n.first)), close: plainQuote}
	// The grammar counts a raw string's last backslashes to its closing quotes.
	quotes := len(bytes.TrimLeft(w.text(n.first), "bfrtuBFRTU"))
	q.value = span{n.first.end, max(n.first.end, n.end-uint32(quotes))}
	if bytes.HasSuffix(w.text(n.first), []byte("`")) { // Python 2's repr
		q.open = w.text(n.first)
	}
	if len(q.open) > 1 { // so that a plain string after it is not taken for more of it
		q.close = q.open
	}
	if q.open[0] != 'r' {
		q.respell = respellPython
	}
	if isDocstring(n) && !bytes.ContainsAny(q.open, "bft`") {
		w.docstring(n, q)
		return
	}
	w.quoted(n, q)
}

// pythonPrefix returns a string's prefix in lower case and one order, without "u", and a plain quote.
func pythonPrefix(opening []byte) []byte {
	if !isLetter(opening[0]) {
		return plainQuote
	}
	var prefix []byte
	for _, letter := range []string{"rR", "bB", "fF", "tT"} {
		if bytes.ContainsAny(opening, letter) {
			prefix = append(prefix, letter[0])
		}
	}
	return append(prefix, '"')
}

func respellPython(dst, piece []byte) []byte {
	return endEscape(unescapeQuotes(dst, piece), false)
}

// keepEchoedExpression leaves the code in f"{x = }" to be written as text, since Python prints it as it stands. So too
// f"{x:=5}", which is a format and not the assignment that the grammar reads.
func keepEchoedExpression(_ *tree, n *node) {
	if n.count("=") > 0 || n.child("named_expression") != nil {
		n.leaf = true
	}
}

func isDocstring(n *node) bool {
	statement := n.parent
	if !statement.is("expression_statement") || statement.first != statement.last || statement.prev != nil {
		return false
	}
	body := statement.parent
	return body.is("module") || body.parent.is("function_definition", "class_definition")
}

// docstring writes a string without its outer blanks, the blanks that end its lines, and their common indentation.
func (w *writer) docstring(n *node, q quoting) {
	value := w.source[q.value.start:q.value.end]
	margin := commonIndentation(value)
	text := trimEnd(value)
	offset := q.value.start
	begun := false

	w.token(quoteEvent, n.start, q.open)
	w.forgetComments(q.value)
	for line := range bytes.Lines(text) {
		start := offset
		offset += uint32(len(line))
		piece := trimEnd(line)
		if !begun && len(piece) == 0 {
			continue
		}
		if start == q.value.start {
			piece = bytes.TrimLeft(piece, " \t")
		}
		piece = bytes.TrimPrefix(piece, margin)
		begun = true
		w.docstringLine(start, line, piece, q.respell != nil)
	}
	w.token(endQuoteEvent, q.value.end, q.close)
}

func (w *writer) docstringLine(offset uint32, line, piece []byte, unescape bool) {
	if unescape {
		w.scratch = unescapeQuotes(w.scratch[:0], piece)
	} else {
		w.scratch = append(w.scratch[:0], piece...)
	}
	if bytes.HasSuffix(piece, []byte(`\`)) && !bytes.HasSuffix(line, []byte("\\\n")) {
		w.scratch = append(w.scratch, ' ') // without which the backslash would join two lines
	}
	if bytes.HasSuffix(line, []byte("\n")) {
		w.scratch = append(w.scratch, '\n')
	}
	w.token(pieceEvent, offset, w.scratch)
}
