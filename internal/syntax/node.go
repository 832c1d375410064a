package syntax

import "slices"

// A node is part of a tree. Its methods that only ask accept nil, so that they can be asked of a neighbour.
type node struct {
	kind                            *kind
	parent, first, last, prev, next *node
	start, end                      uint32 // in bytes
	written                         span   // where its events are in the stream, once it is written

	leaf bool

	// What the rules decided.
	dropped   bool // nothing of it is written
	unwrapped bool // its children are written without it
	unquoted  bool // a string that is written as a name
	misread   bool // the grammar read it otherwise than the language does, so a ";" after it keeps the difference
}

// is reports whether n is a named node of one of these kinds.
func (n *node) is(names ...string) bool {
	return n != nil && n.kind.named && slices.Contains(names, n.kind.name)
}

// isToken reports whether n is one of these anonymous tokens.
func (n *node) isToken(names ...string) bool {
	return n != nil && !n.kind.named && slices.Contains(names, n.kind.name)
}

func (n *node) isOpener() bool { return n.isToken("(", "[", "{", "<") }
func (n *node) isCloser() bool { return n.isToken(")", "]", "}", ">") }

func (n *node) children(yield func(*node) bool) {
	for child := n.first; child != nil && yield(child); child = child.next {
	}
}

// child returns the first named child of one of these kinds, or nil.
func (n *node) child(names ...string) *node {
	for child := range n.children {
		if child.is(names...) {
			return child
		}
	}
	return nil
}

// count returns how many of the children are this token.
func (n *node) count(token string) (count int) {
	for child := range n.children {
		if child.isToken(token) {
			count++
		}
	}
	return count
}

// enclosed returns the only node between n's brackets, or nil.
func (n *node) enclosed() *node {
	if n == nil || !n.first.isOpener() || n.first.next == nil || n.first.next.next != n.last || !n.last.isCloser() {
		return nil
	}
	return n.first.next
}

// isEmptyPair reports whether n is two brackets and no more.
func (n *node) isEmptyPair() bool {
	return n != nil && n.first.isOpener() && n.first.next == n.last && n.last.isCloser()
}

func (n *node) dropBrackets() {
	n.first.dropped = true
	n.last.dropped = true
}

func (n *node) setChildren(children ...*node) {
	n.first, n.last = nil, nil
	for _, child := range children {
		child.next = nil
		n.adopt(child)
	}
}

func (n *node) adopt(child *node) {
	child.parent = n
	child.prev = n.last
	if n.last == nil {
		n.first = child
	} else {
		n.last.next = child
	}
	n.last = child
}
