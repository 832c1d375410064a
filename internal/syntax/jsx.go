package syntax

import "bytes"

// The delimiters of JSX text, which has none in the source.
var (
	jsxTextOpen  = []byte(">")
	jsxTextClose = []byte("<")
)

// A jsxText writes the text between an element's other children.
type jsxText struct {
	*writer
	opened bool
}

func jsxElement(w *writer, n *node) {
	w.open(n)
	text := jsxText{writer: w}
	offset := n.start
	for child := range n.children {
		if child.leaf {
			continue
		}
		text.write(span{offset, child.start})
		offset = child.end
		if w.isJSXSpace(child) {
			text.piece(child.start, []byte(" "))
			continue
		}
		text.end()
		w.node(child)
	}
	w.close()
}

// isJSXSpace reports whether n is {" "}.
func (t *tree) isJSXSpace(n *node) bool {
	inner := n.enclosed()
	return n.is("jsx_expression") && inner.is("string") && inner.end-inner.start == 3 && t.source[inner.start+1] == ' '
}

// write follows JSX: white space that touches a line's end is dropped, and a space joins the lines that have text.
func (j *jsxText) write(text span) {
	j.forgetComments(text)
	offset := text.start
	lastEnd := uint32(0) // of the last line that had text
	for line := range bytes.Lines(j.source[text.start:text.end]) {
		start := offset
		offset += uint32(len(line))
		if start > text.start {
			indent := len(indentation(line))
			line = line[indent:]
			start += uint32(indent)
		}
		if trimmed, ends := bytes.CutSuffix(line, []byte("\n")); ends {
			line = bytes.TrimRight(trimmed, " \t")
		}
		if len(line) == 0 {
			continue
		}
		if lastEnd > 0 {
			j.piece(lastEnd, []byte(" "))
		}
		j.words(start, line)
		lastEnd = start + uint32(len(line))
	}
}

// words makes a piece of each word and each space, so that the pieces do not depend on where lines were wrapped.
func (j *jsxText) words(offset uint32, line []byte) {
	for len(line) > 0 {
		size := bytes.IndexByte(line, ' ')
		if size < 0 {
			size = len(line)
		}
		size = max(size, 1)
		j.piece(offset, line[:size])
		line = line[size:]
		offset += uint32(size)
	}
}

func (j *jsxText) piece(offset uint32, text []byte) {
	if !j.opened {
		j.token(quoteEvent, offset, jsxTextOpen)
		j.opened = true
	}
	j.token(pieceEvent, offset, text)
}

func (j *jsxText) end() {
	if j.opened {
		j.token(endQuoteEvent, j.offset, jsxTextClose)
		j.opened = false
	}
}

// unescapeJSXQuotes is for an attribute's value, in which a backslash escapes nothing.
func unescapeJSXQuotes(dst, piece []byte) []byte {
	if bytes.IndexByte(piece, '&') >= 0 {
		piece = bytes.ReplaceAll(piece, []byte("&quot;"), []byte(`"`))
		piece = bytes.ReplaceAll(piece, []byte("&apos;"), []byte("'"))
	}
	return append(dst, piece...)
}
