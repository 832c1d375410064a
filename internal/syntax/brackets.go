package syntax

// A level holds operators that bind equally.
type level struct {
	grouping grouping
	kinds    string
}

// grouping says on which side an operand of the same level needs no brackets.
type grouping byte

const (
	neither grouping = iota
	left
	right
)

// dropRedundantBrackets returns the rule for an expression or type in brackets. It trusts the language's precedence
// rather than the grammar's, which has faults: brackets that are needed stay, so their loss shows even where the
// grammar would build the same tree. matter names the brackets that are needed for another reason.
func dropRedundantBrackets(matter func(t *tree, brackets, inner *node) bool) func(*tree, *node) {
	return func(t *tree, brackets *node) {
		inner := brackets.enclosed()
		if inner == nil {
			return
		}
		for inner.kind == brackets.kind && inner.enclosed() != nil {
			inner = inner.enclosed()
		}
		doubled := brackets.parent.kind == brackets.kind && brackets.parent.enclosed() != nil
		if doubled || bindsWithoutBrackets(brackets, inner) && !matter(t, brackets, inner) {
			brackets.dropBrackets()
			brackets.unwrapped = true
		}
	}
}

func bindsWithoutBrackets(brackets, inner *node) bool {
	outer, operand := operatorOf(brackets.parent), loosestOperator(inner)
	switch {
	case outer.rank == 0 || operand.rank == 0 || operand.rank > outer.rank:
		return true
	case brackets.prev.isToken("[", "?") && brackets.next.isToken("]", ":"):
		return true
	case operand.rank < outer.rank:
		return false
	case outer.grouping == left:
		return brackets.prev == nil
	default:
		return outer.grouping == right && brackets.next == nil
	}
}

// loosestOperator also looks down a node's two edges, where a grammar's fault may have put a looser operator.
func loosestOperator(n *node) *kind {
	loosest := operatorOf(n)
	for edge := n.first; edge != nil && edge.kind.named && operatorOf(edge).rank > 0; edge = edge.first {
		loosest = looser(loosest, operatorOf(edge))
	}
	for edge := n.last; edge != nil && edge.kind.named && operatorOf(edge).rank > 0; edge = edge.last {
		loosest = looser(loosest, operatorOf(edge))
	}
	return loosest
}

func looser(a, b *kind) *kind {
	if b.rank < a.rank {
		return b
	}
	return a
}

// operatorOf returns the kind that gives a node its rank.
func operatorOf(n *node) *kind {
	if !n.kind.infix {
		return n.kind
	}
	for child := range n.children {
		if !child.kind.named {
			return child.kind
		}
	}
	return n.kind
}

// startsWithOptionalChain reports whether a chain of members and calls has a "?." in it, whose reach brackets end.
func startsWithOptionalChain(n *node, postfixRank int) bool {
	for ; n != nil && n.kind.rank == postfixRank; n = n.first {
		if n.is("conditional_access_expression") || n.first.next.is("optional_chain") || n.first.next.isToken("?.") {
			return true
		}
	}
	return false
}
