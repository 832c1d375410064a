package syntax

// The rules that several languages share.

func unwrap(_ *tree, n *node) { n.unwrapped = true }

// dropInBlock is for empty statements and the separators of members.
func dropInBlock(_ *tree, n *node) {
	if n.parent.kind.block {
		n.dropped = true
	}
}

// trailingComma returns the comma that follows a list's last element, or nil. One that follows no element is a hole.
func trailingComma(list *node) *node {
	comma := list.last
	if comma.isCloser() || comma.isToken("|") {
		comma = comma.prev
	}
	if !comma.isToken(",") || comma.prev == nil || comma.prev.isToken(",") || comma.prev.isOpener() {
		return nil
	}
	return comma
}

func dropTrailingComma(_ *tree, list *node) {
	if comma := trailingComma(list); comma != nil {
		comma.dropped = true
	}
}

// dropEmptyList returns the rule that writes "new A()" as "new A", and "class A():" as "class A:".
func dropEmptyList(kind string) func(*tree, *node) {
	return func(_ *tree, n *node) {
		if list := n.child(kind); list.isEmptyPair() {
			list.dropped = true
		}
	}
}

// dropTupleComma keeps the comma that makes a tuple of one element.
func dropTupleComma(t *tree, tuple *node) {
	if trailingComma(tuple) != nil && tuple.count(",") > 1 {
		dropTrailingComma(t, tuple)
	}
}

// dropLoneParameterBrackets writes "(x) => y" as "x => y".
func dropLoneParameterBrackets(_ *tree, list *node) {
	if !list.parent.is("arrow_function", "lambda_expression") || !list.first.isToken("(") {
		return
	}
	parameter := list.first.next
	if parameter.next != list.last && parameter.next != trailingComma(list) || parameter == list.last {
		return
	}
	name := parameter
	if parameter.is("required_parameter", "parameter") && parameter.first == parameter.last {
		name = parameter.first
	}
	if !name.is("identifier") {
		return
	}
	list.dropBrackets()
	list.unwrapped = true
	parameter.unwrapped = parameter != name
}

// dropLeadingOperator writes "| A" as "A".
func dropLeadingOperator(_ *tree, n *node) {
	if n.first.isToken("|", "&") {
		n.first.dropped = true
		n.unwrapped = true
	}
}

// dropRoundBrackets is for a list that ends in optional brackets, without which it may not end in a comma.
func dropRoundBrackets(t *tree, n *node) {
	if !n.last.isToken(")") {
		return
	}
	dropTrailingComma(t, n)
	for child := range n.children {
		if child.isToken("(", ")") {
			child.dropped = true
		}
	}
}
