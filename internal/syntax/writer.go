package syntax

import (
	"bytes"
	"encoding/binary"
)

// A writer turns a tree, as its rules marked it, into a stream.
type writer struct {
	*tree
	stream  []byte
	imports []importEntry

	pending   []span // the comments that are not written yet
	offset    uint32 // of the last token
	line      int    // of the last token
	stringEnd int    // the size of the stream after the last string
	scratch   []byte // for one token's text
}

func (w *writer) writeTree(t *tree) {
	*w = writer{tree: t, stream: w.stream[:0], scratch: w.scratch, pending: t.comments, line: 1}
	w.open(t.root)
	w.members(t.root)
	w.commentsBefore(t.root.end)
	w.close()
}

func (w *writer) node(n *node) {
	if n.dropped {
		return
	}
	n.written.start = uint32(len(w.stream))
	switch {
	case n.kind.write != nil:
		n.kind.write(w, n)
	case n.leaf:
		w.verbatim(n)
	default:
		w.branch(n)
	}
	if n.misread {
		w.token(operatorEvent, n.end, []byte(";"))
	}
	n.written.end = uint32(len(w.stream))
}

func (w *writer) branch(n *node) {
	if n.unwrapped {
		w.children(n)
		return
	}
	w.open(n)
	if n.kind.block {
		w.members(n)
	} else {
		w.children(n)
	}
	w.close()
}

func (w *writer) children(n *node) {
	for child := n.first; child != nil; child = child.next {
		w.node(child)
	}
}

func (w *writer) members(block *node) {
	inHead := block.kind.headed
	continuesRun := false
	for child := block.first; child != nil; child = child.next {
		switch {
		case child.dropped:
		case inHead || !child.kind.named:
			inHead = inHead && !child.isToken("{", "(", ":")
			w.node(child)
		default:
			if last := w.language.imports.endOfImport(child); last != nil {
				w.importStatement(child, last, continuesRun)
				child = last
				continuesRun = true
				continue
			}
			w.statement(child)
			continuesRun = false
		}
	}
}

func (w *writer) statement(n *node) {
	w.stream = append(w.stream, statementEvent)
	w.node(n)
}

func (w *writer) open(n *node) {
	letter := byte(openEvent)
	if n.kind.block {
		letter = openBlockEvent
	}
	w.stream = append(w.stream, letter)
	w.stream = binary.AppendUvarint(w.stream, uint64(n.kind.number))
}

func (w *writer) close() { w.stream = append(w.stream, closeEvent) }

// verbatim writes a node's text as it stands: as one token, or as a string without delimiters if it spans lines.
func (w *writer) verbatim(n *node) {
	text := w.text(n)
	switch {
	case len(text) == 0:
	case bytes.IndexByte(text, '\n') >= 0:
		w.quoted(n, quoting{value: span{n.start, n.end}})
	case n.kind.named:
		w.token(nameEvent, n.start, text)
	default:
		w.token(operatorEvent, n.start, text)
	}
}

// token writes a token that stands at an offset, after the comments before it. Comments wait for a token so that
// their place does not depend on what was dropped around them.
func (w *writer) token(letter byte, offset uint32, text []byte) {
	if len(w.pending) > 0 && w.pending[0].start < offset {
		w.commentsBefore(offset)
	}
	w.event(letter, offset, text)
}

func (w *writer) event(letter byte, offset uint32, text []byte) {
	for ; w.offset < offset; w.offset++ {
		if w.source[w.offset] == '\n' {
			w.line++
		}
	}
	place := uint64(w.line) << 1
	if offset > 0 && isSpace(w.source[offset-1]) {
		place |= 1
	}
	stream := append(w.stream, letter)
	stream = binary.AppendUvarint(stream, place)
	stream = binary.AppendUvarint(stream, uint64(len(text)))
	w.stream = append(stream, text...)
}

func (w *writer) commentsBefore(offset uint32) {
	afterString := w.stringEnd == len(w.stream)
	for len(w.pending) > 0 && w.pending[0].start < offset {
		comment := w.pending[0]
		w.pending = w.pending[1:]
		letter := byte(commentEvent)
		for line := range bytes.Lines(w.source[comment.start:comment.end]) {
			w.event(letter, comment.start, bytes.TrimSuffix(line, []byte("\n")))
			comment.start += uint32(len(line))
			letter = commentLineEvent
		}
	}
	if afterString {
		w.stringEnd = len(w.stream)
	}
}

// forgetComments passes over what the grammar took for comments in text that is written as it stands.
func (w *writer) forgetComments(text span) {
	w.commentsBefore(text.start)
	for len(w.pending) > 0 && w.pending[0].start < text.end {
		w.pending = w.pending[1:]
	}
}
