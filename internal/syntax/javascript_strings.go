package syntax

import (
	"bytes"
	"slices"
)

func jsString(w *writer, n *node) {
	value := span{n.start + 1, n.end - 1}
	switch {
	case n.unquoted:
		w.token(nameEvent, n.start, w.source[value.start:value.end])
	case n.parent.is("jsx_attribute"):
		w.quoted(n, quoting{open: plainQuote, close: plainQuote, value: value, respell: unescapeJSXQuotes})
	default:
		w.quoted(n, quoting{open: plainQuote, close: plainQuote, value: value, respell: unescapeQuotes})
	}
}

func jsTemplate(w *writer, n *node) {
	backquote := w.text(n)[:1]
	w.quoted(n, quoting{open: backquote, close: backquote, value: span{n.start + 1, n.end - 1}})
}

// jsRegex sorts the flags, which close the expression.
func jsRegex(w *writer, n *node) {
	text := w.text(n)
	end := bytes.LastIndexByte(text, '/')
	closing := bytes.Clone(text[end:])
	slices.Sort(closing[1:])
	w.quoted(n, quoting{open: text[:1], close: closing, value: span{n.start + 1, n.start + uint32(end)}})
}

func unquotePropertyName(t *tree, n *node) {
	for child := range n.children {
		if child.isToken(":", "=") {
			return
		}
		if child.is("string") {
			child.unquoted = isPlainName(t.source[child.start+1 : child.end-1])
		}
	}
}

// isPlainName reports whether a property's name means the same without quotes: a word, or a short whole number.
func isPlainName(name []byte) bool {
	if len(name) == 0 {
		return false
	}
	if isDigit(name[0]) {
		return len(name) <= 15 && (name[0] != '0' || len(name) == 1) && len(bytes.TrimLeft(name, "0123456789")) == 0
	}
	return !slices.ContainsFunc(name, func(b byte) bool { return !isWordByte(b) || b >= 0x80 })
}
