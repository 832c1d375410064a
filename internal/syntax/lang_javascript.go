package syntax

import "slices"

var (
	javascriptGrammar = &grammar{module: "javascript", language: javascript}
	typescriptGrammar = &grammar{module: "typescript", language: javascript}
	tsxGrammar        = &grammar{module: "tsx", language: javascript}
)

// javascript also covers TypeScript, whose grammars extend JavaScript's.
var javascript = &language{
	comments:       "comment html_comment",
	blocks:         "program statement_block class_body switch_body object_type interface_body",
	headedBlocks:   "switch_case switch_default",
	interpolations: "template_substitution template_type",
	infix:          "binary_expression",
	precedence: []level{
		{neither, "sequence_expression"},
		{right, `assignment_expression augmented_assignment_expression arrow_function yield_expression
			ternary_expression`},
		{left, "'??'"},
		{left, "'||'"},
		{left, "'&&'"},
		{left, "'|'"},
		{left, "'^'"},
		{left, "'&'"},
		{left, "'==' '!=' '===' '!=='"},
		{left, "'<' '<=' '>' '>=' 'in' 'instanceof' as_expression satisfies_expression"},
		{left, "'<<' '>>' '>>>'"},
		{left, "'+' '-'"},
		{left, "'*' '/' '%'"},
		{right, "'**'"},
		{right, "unary_expression await_expression type_assertion"},
		{neither, "update_expression instantiation_expression"},
		{left, "member_expression subscript_expression call_expression new_expression non_null_expression"},

		{right, "function_type constructor_type conditional_type infer_type"},
		{left, "union_type"},
		{left, "intersection_type"},
		{right, "index_type_query readonly_type flow_maybe_type"},
		{left, "array_type lookup_type optional_type"},
	},
	declarations: javascriptDeclarations,
	rules: []rule{
		{"';'", dropJSSemicolon},
		{"empty_statement", dropInBlock},
		{"class_body object_type interface_body", dropMemberCommas},
		{`array array_pattern object object_pattern arguments formal_parameters named_imports export_clause enum_body
			tuple_type type_parameters type_arguments`, dropTrailingComma},
		{"await_expression", regroupAwait},
		{"parenthesized_expression", dropRedundantBrackets(jsBracketsMatter)},
		{"parenthesized_type", dropRedundantBrackets(tsTypeBracketsMatter)},
		{"type_query", regroupTypeQuery},
		{"formal_parameters", dropLoneParameterBrackets},
		{"union_type intersection_type", dropLeadingOperator},
		{"new_expression", dropEmptyList("arguments")},
		{`pair pair_pattern method_definition field_definition public_field_definition property_signature
			method_signature abstract_method_signature enum_assignment enum_body`, unquotePropertyName},
		{"'return' 'throw' 'yield' 'break' 'continue' 'async' 'type' 'declare' 'abstract'", markBreakAfterKeyword},
		{"'++' '--' '=>' type_arguments", markBreakBefore},
		{"array_type lookup_type as_expression satisfies_expression", markBreakAfterOperand},
		{"binary_expression", flattenLogicalChain},
		{"expression_statement arrow_function", markMisreadStart},
	},
	writers: []kindWriter{
		{"string", jsString},
		{"template_string template_literal_type", jsTemplate},
		{"regex", jsRegex},
		{"number", shortNumber(false)},
		{"jsx_element", jsxElement},
	},
	imports: importForm{
		kinds: "import_statement", lists: "named_imports", describe: describeJSImport, accepts: isNotRequire,
	},
}

func dropJSSemicolon(t *tree, semicolon *node) {
	owner := semicolon.parent
	inForHead := owner.is("for_statement") || owner.parent.is("for_statement") && owner.next != nil
	semicolon.dropped = !inForHead && !partsWhatBreakJoins(t, semicolon)
}

func dropMemberCommas(t *tree, body *node) {
	for child := range body.children {
		if child.isToken(",") {
			child.dropped = !partsWhatBreakJoins(t, child)
		}
	}
}

func jsBracketsMatter(t *tree, brackets, inner *node) bool {
	if inner.is("instantiation_expression") || string(t.text(inner)) == "let" {
		return true
	}
	parent := brackets.parent
	leads := brackets.prev == nil
	switch parent.kind.name {
	case "if_statement", "while_statement", "do_statement", "switch_statement", "with_statement", "decorator":
		return true
	case "expression_statement": // not a directive
		return inner.is("string")
	case "assignment_expression", "augmented_assignment_expression": // gives no name to a function
		return leads
	case "for_in_statement":
		return inner.is("sequence_expression")
	case "new_expression":
		return !isDottedName(inner) && !inner.is("class", "function_expression")
	case "class_heritage", "extends_clause":
		return operatorOf(inner).rank > 0 && !inner.is("member_expression", "subscript_expression", "call_expression")
	case "member_expression", "subscript_expression", "call_expression", "non_null_expression":
		return leads && startsWithOptionalChain(inner, parent.kind.rank)
	case "binary_expression":
		operator := operatorOf(parent).name
		if operator == "**" {
			return leads && inner.is("unary_expression", "await_expression", "type_assertion")
		}
		return operator == "??" && slices.Contains([]string{"||", "&&"}, operatorOf(inner).name)
	}
	return false
}

func isDottedName(n *node) bool {
	for n.is("member_expression") && n.first.next.isToken(".") {
		n = n.first
	}
	return n.is("identifier", "this")
}

// tsTypeBracketsMatter keeps brackets in an "infer", whose end depends on what follows.
func tsTypeBracketsMatter(_ *tree, brackets, inner *node) bool {
	return brackets.parent.is("infer_type") && inner.kind.rank > 0
}

// flattenLogicalChain writes "a && (b && c)" and "(a && b) && c" as one node, since they run alike.
func flattenLogicalChain(_ *tree, n *node) {
	operator := n.first.next
	if !operator.isToken("&&", "||", "??") {
		return
	}
	for _, operand := range []*node{n.first, n.last} {
		inner := operand
		if operand.is("parenthesized_expression") {
			inner = operand.enclosed()
		}
		if !inner.is("binary_expression") || inner.first.next.kind != operator.kind {
			continue
		}
		inner.unwrapped = true
		if inner != operand {
			operand.dropBrackets()
			operand.unwrapped = true
		}
	}
}

func isNotRequire(n *node) bool { return n.child("import_require_clause") == nil }

func describeJSImport(t *tree, n *node, entry *importEntry) {
	if clause := n.child("import_clause"); clause != nil {
		bindJSNames(t, clause, entry)
	}
	entry.pinned = len(entry.bindings) == 0
}

func bindJSNames(t *tree, n *node, entry *importEntry) {
	for child := range n.children {
		switch {
		case child.is("identifier"):
			entry.bind(t.text(child), nil)
		case child.is("import_specifier", "namespace_import"):
			entry.bind(t.text(child.last), nil)
		case child.is("named_imports"):
			bindJSNames(t, child, entry)
		}
	}
}
