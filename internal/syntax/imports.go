package syntax

import (
	"bytes"
	"slices"
	"strings"
)

// maxImports bounds the comparison of each import with each other.
const maxImports = 4000

// An importForm says what a language's imports look like.
type importForm struct {
	kinds string
	// accepts tells the imports among the nodes of those kinds. Without it, all are.
	accepts func(*node) bool
	// lists are the kinds whose names may stand in any order.
	lists string
	// attribute is a kind that belongs to the import that follows it.
	attribute string
	// describe notes what an import binds, and whether it is pinned.
	describe func(*tree, *node, *importEntry)
}

// An importEntry is an import in a stream.
type importEntry struct {
	from, to            int // its events, as offsets in the stream
	firstLine, lastLine int
	startsRun           bool
	sharesLine          bool
	spelling            string // its tokens
	key                 string // its tokens, with the names sorted
	bindings            []binding
	pinned              bool // it is there for its side effects, so its place matters
}

// A binding is a name that an import declares. Two agree only if they have the same target, and that is known.
type binding struct{ name, target string }

func (e *importEntry) bind(name, target []byte) {
	e.bindings = append(e.bindings, binding{string(name), string(target)})
}

// endOfImport returns the import that begins at n, which may be one of its attributes, or nil.
func (f *importForm) endOfImport(n *node) *node {
	if f.attribute != "" && !n.prev.is(f.attribute) {
		for n.is(f.attribute) {
			n = n.next
		}
	}
	if n == nil || !n.kind.imports || f.accepts != nil && !f.accepts(n) {
		return nil
	}
	return n
}

// importStatement writes the siblings from first to last, which are one import, and notes where they are.
func (w *writer) importStatement(first, last *node, continuesRun bool) {
	entry := importEntry{from: len(w.stream), startsRun: !continuesRun}
	var spelling, key strings.Builder
	for n := first; n != last.next; n = n.next {
		w.statement(n)
		spelling.WriteString(w.spell(n, false))
		key.WriteString(w.spell(n, true))
	}
	entry.spelling, entry.key = spelling.String(), key.String()
	entry.to = len(w.stream)
	entry.lastLine = w.line
	entry.firstLine = w.line - bytes.Count(w.source[first.start:w.offset], []byte("\n"))
	// A dropped bracket may stand on a line of its own.
	entry.lastLine += bytes.Count(bytes.TrimRight(w.source[w.offset:last.end], "; \t\n"), []byte("\n"))
	w.language.imports.describe(w.tree, last, &entry)
	entry.sharesLine = w.sharesLine(first, last)
	w.imports = append(w.imports, entry)
}

// sharesLine reports whether other code stands on a line of the siblings from first to last.
func (t *tree) sharesLine(first, last *node) bool {
	before := bytes.TrimRight(t.source[:first.start], " \t")
	if len(before) > 0 && before[len(before)-1] != '\n' {
		return true
	}
	next := last.next
	for next != nil && next.dropped {
		next = next.next
	}
	return next != nil && !bytes.Contains(t.source[last.end:next.start], []byte("\n"))
}

// spell returns a node's tokens as a text that formatting does not change.
func (t *tree) spell(n *node, sorted bool) string {
	switch {
	case n.dropped:
		return ""
	case n.is("string"):
		return `"` + string(t.source[n.start+1:n.end-1]) + "\x00"
	case n.leaf || n.kind.write != nil:
		return string(t.text(n)) + "\x00"
	}
	isList := sorted && slices.Contains(strings.Fields(t.language.imports.lists), n.kind.name)
	var head, names []string
	inNames := false
	for child := range n.children {
		if !inNames {
			head = append(head, t.spell(child, sorted))
			inNames = isList && child.isToken("{", "import")
		} else if !child.isToken(",") && !child.dropped {
			names = append(names, t.spell(child, sorted))
		}
	}
	slices.Sort(names)
	return strings.Join(head, "") + strings.Join(names, ",")
}
