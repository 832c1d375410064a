package syntax

import "bytes"

var rustGrammar = &grammar{module: "rust", language: &language{
	comments: "line_comment block_comment",
	blocks:   "source_file block declaration_list match_block field_declaration_list enum_variant_list",
	infix:    "binary_expression",
	precedence: []level{
		{neither, "closure_expression return_expression break_expression yield_expression"},
		{right, "assignment_expression compound_assignment_expr"},
		{neither, "range_expression"},
		{left, "'||'"},
		{left, "'&&' let_chain"},
		{neither, "let_condition"},
		{neither, "'==' '!=' '<' '<=' '>' '>='"},
		{left, "'|'"},
		{left, "'^'"},
		{left, "'&'"},
		{left, "'<<' '>>'"},
		{left, "'+' '-'"},
		{left, "'*' '/' '%'"},
		{left, "type_cast_expression"},
		{right, "unary_expression reference_expression"},
		{left, "field_expression call_expression index_expression try_expression await_expression generic_function"},
	},
	declarations: rustDeclarations,
	rules: []rule{
		{`arguments parameters closure_parameters array_expression field_declaration_list ordered_field_declaration_list
			field_initializer_list enum_variant_list use_list type_arguments type_parameters where_clause struct_pattern
			tuple_struct_pattern slice_pattern for_lifetimes use_bounds match_arm`, dropTrailingComma},
		{"tuple_expression tuple_type tuple_pattern", dropTupleComma},
		{"token_tree", dropMacroComma},
		{"parenthesized_expression", dropRedundantBrackets(rustBracketsMatter)},
		{"match_arm closure_expression", dropLoneExpressionBraces},
		{"or_pattern", dropLeadingOperator},
	},
	writers: []kindWriter{{"string_literal raw_string_literal char_literal", exactString}},
	imports: importForm{
		kinds: "use_declaration", lists: "use_list", attribute: "attribute_item", describe: bindRustNames,
	},
}}

// rustBracketsMatter keeps a call of a field from becoming a method's, and braces from ending a statement or a
// condition.
func rustBracketsMatter(t *tree, brackets, inner *node) bool {
	if brackets.parent.is("call_expression", "generic_function") && inner.is("field_expression") {
		return true
	}
	return bytes.IndexByte(t.text(inner), '{') >= 0 && !brackets.parent.is("arguments")
}

// dropLoneExpressionBraces writes "=> { x }" as "=> x", and "|| { x }" as "|| x".
func dropLoneExpressionBraces(_ *tree, n *node) {
	body := n.last
	if body.isToken(",") {
		body = body.prev
	}
	for body.is("block") {
		inner := body.enclosed()
		expression := inner
		if inner.is("expression_statement") && inner.first == inner.last { // such as an if, which needs no semicolon
			expression = inner.first
		}
		if expression == nil || !isRustExpression(expression) {
			return
		}
		body.dropBrackets()
		body.unwrapped = true
		inner.unwrapped = inner != expression
		body = expression
	}
}

func isRustExpression(n *node) bool {
	name := []byte(n.kind.name)
	isItem := bytes.HasSuffix(name, []byte("_item")) || bytes.HasSuffix(name, []byte("_declaration"))
	return !isItem && !n.is("expression_statement", "empty_statement", "macro_definition")
}

// dropMacroComma drops trailing commas in a macro's call or an attribute, but not in a macro's definition.
func dropMacroComma(t *tree, list *node) {
	if trailingComma(list) == nil {
		return
	}
	owner := list.parent
	for owner.is("token_tree") {
		owner = owner.parent
	}
	if !owner.is("macro_invocation", "attribute") {
		return
	}
	// Round brackets make a tuple unless they follow a name. A keyword such as "in" may pass for one.
	followsName := list.prev.isToken("!") && isRustName(t, list.prev.prev) || isRustName(t, list.prev)
	isCall := owner == list.parent || followsName
	if isCall || !list.first.isToken("(") {
		dropTrailingComma(t, list)
	} else if !bytes.ContainsAny(t.text(list), "<|") { // whose commas part no elements
		dropTupleComma(t, list)
	}
}

func isRustName(t *tree, n *node) bool {
	if !n.is("identifier") || n.prev.isToken("'") {
		return false
	}
	switch string(t.text(n)) {
	case "in", "else", "move", "ref", "dyn", "box", "yield":
		return false
	}
	return true
}

func bindRustNames(t *tree, n *node, entry *importEntry) {
	switch {
	case n.is("use_declaration"):
		bindRustNames(t, n.last.prev, entry)
	case n.is("use_list"):
		for child := range n.children {
			bindRustNames(t, child, entry)
		}
	case n.is("scoped_use_list", "scoped_identifier", "use_as_clause"):
		bindRustNames(t, n.last, entry)
	case n.is("identifier") && string(t.text(n)) != "_":
		entry.bind(t.text(n), nil)
	}
}
