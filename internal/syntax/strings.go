package syntax

import "bytes"

// A quoting says how to write one string.
type quoting struct {
	open, close []byte // canonical
	value       span
	margin      []byte // the indentation that is no part of the value
	// respell appends the canonical spelling of a piece of the value. Without it, pieces stay as they are.
	respell func(dst, piece []byte) []byte
}

var plainQuote = []byte(`"`)

func (w *writer) quoted(n *node, q quoting) {
	// A node parts two strings that the reader of the stream would otherwise join.
	parted := !w.language.joinsStrings && w.stringEnd == len(w.stream)
	if parted {
		w.open(n)
	}
	w.token(quoteEvent, n.start, q.open)
	offset := q.value.start
	for child := n.first; child != nil; child = child.next {
		if child.kind.interpolation && !child.leaf {
			w.pieces(span{offset, child.start}, &q)
			w.node(child)
			offset = child.end
		}
	}
	w.pieces(span{offset, q.value.end}, &q)
	w.token(endQuoteEvent, q.value.end, q.close)
	w.stringEnd = len(w.stream)
	if parted {
		w.close()
	}
}

func (w *writer) pieces(text span, q *quoting) {
	w.forgetComments(text)
	for line := range bytes.Lines(w.source[text.start:text.end]) {
		piece := line
		if q.margin != nil && w.source[text.start-1] == '\n' {
			piece = piece[len(commonPrefix(piece, q.margin)):]
		}
		if q.respell != nil {
			w.scratch = q.respell(w.scratch[:0], piece)
			piece = w.scratch
		}
		if len(piece) > 0 {
			w.token(pieceEvent, text.start, piece)
		}
		text.start += uint32(len(line))
	}
}

// findQuotes takes all up to a string's first quote for its opening, and all from the last such quote for its close.
func (t *tree) findQuotes(n *node) quoting {
	text := t.text(n)
	first := bytes.IndexAny(text, "\"'`")
	if first < 0 {
		return quoting{value: span{n.start, n.end}}
	}
	last := bytes.LastIndexByte(text, text[first])
	size := 1
	if last-first >= 5 && isTripleQuote(text[first:]) && isTripleQuote(text[last-2:]) {
		size = 3
	}
	start := first + size
	end := max(start, last+1-size)
	return quoting{open: text[:start], close: text[end:], value: span{n.start + uint32(start), n.start + uint32(end)}}
}

func isTripleQuote(text []byte) bool { return text[0] == text[1] && text[0] == text[2] }

// exactString writes a string whose spelling leaves no choice.
func exactString(w *writer, n *node) { w.quoted(n, w.findQuotes(n)) }

// unescapeQuotes drops the backslash before either quote, which only the string's own quotes call for.
func unescapeQuotes(dst, piece []byte) []byte {
	for i := 0; i < len(piece); i++ {
		if piece[i] == '\\' && i+1 < len(piece) {
			i++
			if piece[i] != '"' && piece[i] != '\'' {
				dst = append(dst, '\\')
			}
		}
		dst = append(dst, piece[i])
	}
	return dst
}

// endEscape puts a zero byte after a numeric escape that ends a piece and could take more digits. Joined to the next
// string, "\1" "2" would otherwise read as "\12".
func endEscape(piece []byte, hexIsOpen bool) []byte {
	start := bytes.LastIndexByte(piece, '\\')
	if start < 0 || start == len(piece)-1 {
		return piece
	}
	escape := piece[start+1:]
	octal := len(escape) < 3 && len(bytes.TrimLeft(escape, "01234567")) == 0
	hex := hexIsOpen && escape[0] == 'x' && len(bytes.TrimLeft(escape[1:], "0123456789abcdefABCDEF")) == 0
	if octal || hex {
		return append(piece, 0)
	}
	return piece
}

// formatSpecifier writes the format of an interpolation as text, since its spaces count.
func formatSpecifier(w *writer, n *node) {
	w.open(n)
	w.token(quoteEvent, n.start, w.text(n)[:1])
	w.pieces(span{n.start + 1, n.parent.last.start}, &quoting{})
	w.token(endQuoteEvent, n.parent.last.start, nil)
	w.close()
}
