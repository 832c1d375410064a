package syntax

// Where the grammars of JavaScript and TypeScript read otherwise than the languages do.

// partsWhatBreakJoins reports whether a separator cannot give way to a break, as the grammars think that it can. "get"
// and a break modify the next member, and a name and a break take the next member's brackets.
func partsWhatBreakJoins(t *tree, separator *node) bool {
	before := separator.prev
	if before.is("identifier") {
		return string(t.text(before)) == "let"
	}
	if !before.is("field_definition", "public_field_definition", "property_signature") {
		return false
	}
	if !before.last.is("property_identifier") && !before.last.isToken("?") {
		return false
	}
	name := string(t.text(before.last))
	return separator.next.is("call_signature") || name == "get" || name == "set" || name == "static"
}

// markBreakAfterKeyword is for a break that ends the statement. The grammars read on if "-", "<" or the like follows.
func markBreakAfterKeyword(t *tree, keyword *node) {
	keyword.misread = t.breaksBefore(keyword.next) && !keyword.next.isToken(";")
}

// markBreakBefore is for what may not begin a line.
func markBreakBefore(t *tree, n *node) {
	n.misread = t.breaksBefore(n)
}

func markBreakAfterOperand(t *tree, n *node) { markBreakBefore(t, n.first.next) }

// markMisreadStart is for "() => { a: 1 }" and the like, where the grammars take a block or a declaration for an
// expression.
func markMisreadStart(_ *tree, n *node) {
	isStatement := n.is("expression_statement")
	start := n.last
	if isStatement {
		start = n.first
	}
	for ; start != nil; start = start.first {
		isDeclaration := isStatement && start.is("function_expression", "generator_function", "class")
		if isDeclaration || start.is("object", "object_pattern") {
			start.misread = true
			return
		}
	}
}

// regroupAwait mends "await a as B", in which the grammar binds the "as" first.
func regroupAwait(_ *tree, n *node) {
	keyword, cast := n.first, n.last
	if !cast.is("as_expression", "satisfies_expression") {
		return
	}
	operand, operator, target := cast.first, cast.first.next, cast.last
	await := cast
	n.kind, await.kind = cast.kind, n.kind
	await.start, await.end = keyword.start, operand.end
	await.setChildren(keyword, operand)
	n.setChildren(await, operator, target)
}

// regroupTypeQuery mends `typeof a["b"]`, which looks up b in the type of a, as `(typeof a)["b"]` does.
func regroupTypeQuery(t *tree, n *node) {
	keyword, subscript := n.first, n.last
	if !subscript.is("subscript_expression") || !subscript.first.next.isToken("[") {
		return
	}
	operand, opener, index, closer := subscript.first, subscript.first.next, subscript.last.prev, subscript.last
	if !index.is("predefined_type") {
		literal := t.newNode(t.kinds.byName["literal_type"], index.start, index.end)
		literal.setChildren(index)
		index = literal
	}
	query := subscript
	n.kind, query.kind = t.kinds.byName["lookup_type"], n.kind
	query.start, query.end = keyword.start, operand.end
	query.setChildren(keyword, operand)
	n.setChildren(query, opener, index, closer)
	markBreakBefore(t, opener)
}
