package syntax

import (
	"bytes"
	"encoding/binary"
)

const (
	maxDepth    = 1000
	recordBytes = 16
	slabNodes   = 2048
)

// A tree is a parsed text. Every byte that is not white space is in one of its leaves or comments.
type tree struct {
	language *language
	kinds    *kinds
	source   []byte
	root     *node
	comments []span  // in order
	heredocs []*node // the openings whose bodies are not written yet
	skipped  Reason

	slabs     []*[slabNodes]node
	nodeCount int
	covered   uint32 // while loading, the offset up to which the source is accounted for
}

type span struct{ start, end uint32 }

// A record is a node as the shim lists it: see Record in shim/flatten.c.
type record []byte

func recordAt(records []byte, index uint32) record {
	return records[index*recordBytes:][:recordBytes]
}

func (r record) symbol() uint32 { return binary.LittleEndian.Uint32(r) }
func (r record) start() uint32  { return binary.LittleEndian.Uint32(r[4:]) }
func (r record) end() uint32    { return binary.LittleEndian.Uint32(r[8:]) }
func (r record) after() uint32  { return binary.LittleEndian.Uint32(r[12:]) }

func (t *tree) reset(l *language, ks *kinds, source []byte) {
	*t = tree{language: l, kinds: ks, source: source, comments: t.comments[:0], slabs: t.slabs}
}

func (t *tree) newNode(k *kind, start, end uint32) *node {
	if t.nodeCount == len(t.slabs)*slabNodes {
		t.slabs = append(t.slabs, new([slabNodes]node))
	}
	n := &t.slabs[t.nodeCount/slabNodes][t.nodeCount%slabNodes]
	t.nodeCount++
	*n = node{kind: k, start: start, end: end}
	return n
}

func (t *tree) load(records []byte) {
	root := recordAt(records, 0)
	t.root = t.newNode(t.kinds.bySymbol[root.symbol()], 0, uint32(len(t.source)))
	t.loadChildren(t.root, records, 1, root.after(), 1)
	t.cover(t.root, t.root.end)
}

// loadChildren gives parent the records from index up to end.
func (t *tree) loadChildren(parent *node, records []byte, index, end uint32, depth int) {
	if depth > maxDepth {
		t.skipped = TooComplex
		return
	}
	for index < end {
		r := recordAt(records, index)
		k := t.kinds.bySymbol[r.symbol()]
		firstChild := index + 1
		index = r.after()
		t.cover(parent, r.start())
		switch {
		case k.comment:
			t.comments = append(t.comments, span{r.start(), r.end()})
			t.covered = r.end()
		case k.spliced:
			t.loadChildren(parent, records, firstChild, index, depth+1)
		case firstChild == index && !k.block:
			t.covered = r.end()
			if k.named || !isBlank(t.source[r.start():r.end()]) {
				t.addLeaf(parent, k, r.start(), r.end())
			}
		default:
			n := t.newNode(k, r.start(), r.end())
			parent.adopt(n)
			t.loadChildren(n, records, firstChild, index, depth+1)
			t.cover(n, n.end)
		}
	}
}

func (t *tree) addLeaf(parent *node, k *kind, start, end uint32) {
	n := t.newNode(k, start, end)
	n.leaf = true
	parent.adopt(n)
}

// cover accounts for the source up to an offset. What is not white space there becomes leaves, one a line.
func (t *tree) cover(parent *node, offset uint32) {
	for t.covered < offset {
		start := t.covered
		if isSpace(t.source[start]) || t.continuesLine(start) {
			t.covered++
			continue
		}
		line, _, _ := bytes.Cut(t.source[start:offset], []byte("\n"))
		t.covered += uint32(len(trimEnd(line)))
		t.addLeaf(parent, strayKind, start, t.covered)
	}
}

// continuesLine reports whether a backslash at an offset only joins two lines. One inside a word joins that too.
func (t *tree) continuesLine(offset uint32) bool {
	rest := t.source[offset:]
	if !t.language.continuesLines || !bytes.HasPrefix(rest, []byte("\\\n")) {
		return false
	}
	return offset == 0 || len(rest) == 2 || !isWordByte(t.source[offset-1]) || !isWordByte(rest[2])
}

func (t *tree) applyRules(n *node) {
	for _, apply := range n.kind.rules {
		apply(t, n)
	}
	for child := n.first; child != nil; child = child.next {
		if !child.leaf || child.kind.rules != nil {
			t.applyRules(child)
		}
	}
}

func (t *tree) text(n *node) []byte { return t.source[n.start:n.end] }

// breaksBefore reports whether a line ends between n and the sibling before it, and is not continued.
func (t *tree) breaksBefore(n *node) bool {
	if n == nil || n.prev == nil {
		return false
	}
	for offset := n.prev.end; offset < n.start; offset++ {
		if t.source[offset] == '\n' && (offset == 0 || !t.continuesLine(offset-1)) {
			return true
		}
	}
	return false
}
