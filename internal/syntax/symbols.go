package syntax

import (
	"bytes"
	"sort"
	"strings"
)

// The kinds of symbol.
const (
	Function = "function"
	Method   = "method"
	Type     = "type"
	Constant = "constant"
	Variable = "variable"
)

// maxHeadBytes cuts the text of a head.
const maxHeadBytes = 400

// A Symbol is something that a file declares outside the bodies of functions.
type Symbol struct {
	// Parent is the type that it belongs to, if any.
	Name, Parent, Kind string
	// Line has the name. FirstLine is earlier if decorators stand above that.
	FirstLine, Line, LastLine int
	// Head is the text before the body on one line, or all of the text if there is no body.
	Head string
	// Test says that an attribute makes it part of the tests, as in Rust.
	Test bool
	// Arity is for a function or a method.
	Arity Arity
	Fingerprint
}

// A declaration is a node as its language reads it. Without a kind it is no symbol, but may still have members.
type declaration struct {
	kind, parent string
	name, body   *node
	// part is all of it, where one node declares several things.
	part *node
	// members is where to look for more. They belong to owner, or else to this declaration.
	members *node
	owner   string
}

// A declarationForm says where a language declares its symbols.
type declarationForm struct {
	// through are the kinds whose children may be declarations.
	through string
	// wrappers belong to the one declaration in them, and attributes to the declaration that follows them.
	wrappers, attributes string
	readers              []declarationReader
}

type declarationReader struct {
	kinds string
	read  func(*tree, *node) []declaration
}

type symbolFinder struct {
	*tree
	stream   []byte
	lineEnds []uint32
	symbols  []Symbol
}

// A scope is what the declarations around a node say of it.
type scope struct {
	owner string
	test  bool
}

// findSymbols lists the symbols of a tree that has been written to stream, in the order of the text.
func findSymbols(t *tree, stream []byte) []Symbol {
	f := &symbolFinder{tree: t, stream: stream}
	offset := 0
	for line := range bytes.Lines(t.source) {
		offset += len(line)
		f.lineEnds = append(f.lineEnds, uint32(offset))
	}
	f.search(t.root, scope{})
	return f.symbols
}

// search returns the stretches of the stream that the symbols below a node take.
func (f *symbolFinder) search(parent *node, around scope) (taken []span) {
	for n := range parent.children {
		var declarations []declaration
		if n.kind.declare != nil {
			declarations = n.kind.declare(f.tree, n)
		}
		if len(declarations) == 0 && n.kind.through {
			taken = append(taken, f.search(n, around)...)
		}
		for _, d := range declarations {
			taken = append(taken, f.add(n, d, around)...)
		}
	}
	return taken
}

func (f *symbolFinder) add(n *node, d declaration, around scope) (taken []span) {
	if d.part != nil {
		n = d.part
	}
	for n.parent.kind.wrapper && !n.prev.isToken(",") && !n.next.isToken(",") {
		n = n.parent
	}
	first := n
	for first.prev != nil && first.prev.kind.attribute {
		first = first.prev
		attribute := f.text(first)
		around.test = around.test || bytes.HasSuffix(attribute, []byte("test]")) || string(attribute) == "#[cfg(test)]"
	}
	if d.kind == "" {
		return f.search(d.members, scope{owner: d.owner, test: around.test})
	}
	s := Symbol{
		Name: string(f.text(d.name)), Parent: around.owner, Kind: d.kind, Test: around.test,
		FirstLine: f.lineAt(first.start), Line: f.lineAt(d.name.start), LastLine: f.lineAt(n.end - 1),
	}
	if d.parent != "" {
		s.Parent = d.parent
	}
	if s.Kind == Function && s.Parent != "" {
		s.Kind = Method
	}
	head := headOf(n, d.body)
	s.Head = f.headText(head)
	if s.Kind == Function || s.Kind == Method {
		s.Arity = arityOf(f.tree, head, d.name)
	}
	at := len(f.symbols)
	f.symbols = append(f.symbols, s)
	var members []span
	if d.members != nil {
		members = f.search(d.members, scope{owner: s.Name, test: around.test})
	}
	whole := span{first.written.start, n.written.end}
	f.symbols[at].Fingerprint = fingerprintOf(f.stream, &s, whole, members, head)
	return []span{whole}
}

func (f *symbolFinder) lineAt(offset uint32) int {
	return 1 + sort.Search(len(f.lineEnds), func(i int) bool { return f.lineEnds[i] > offset })
}

// headOf returns the nodes that stand before a body, without the attributes among them.
func headOf(n, body *node) (head []*node) {
	if n.leaf {
		return []*node{n}
	}
	for child := range n.children {
		holdsBody := body != nil && child.start <= body.start && body.end <= child.end
		switch {
		case child == body:
			return head
		case holdsBody:
			return append(head, headOf(child, body)...)
		case child.is("modifiers"):
			head = append(head, headOf(child, nil)...)
		case !child.kind.attribute:
			head = append(head, child)
		}
	}
	return head
}

var headTidier = strings.NewReplacer("( ", "(", ", )", ")", " )", ")")

func (f *symbolFinder) headText(head []*node) string {
	if len(head) == 0 {
		return ""
	}
	start, end := head[0].start, head[len(head)-1].end
	end = min(end, start+8*maxHeadBytes)
	var text []byte
	comments := f.comments[sort.Search(len(f.comments), func(i int) bool { return f.comments[i].start >= start }):]
	for ; len(comments) > 0 && comments[0].end <= end; comments = comments[1:] {
		text = append(text, f.source[start:comments[0].start]...)
		start = comments[0].end
	}
	text = append(text, f.source[start:end]...)
	line := strings.TrimRight(headTidier.Replace(string(bytes.Join(bytes.Fields(text), []byte(" ")))), ":;")
	if len(line) > maxHeadBytes {
		line = line[:maxHeadBytes] + "…"
	}
	return strings.ToValidUTF8(line, "")
}
