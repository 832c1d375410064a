package syntax

var csharpGrammar = &grammar{module: "c_sharp", language: &language{
	comments: "comment",
	blocks: `compilation_unit block declaration_list accessor_list switch_body preproc_if preproc_elif
		preproc_else`,
	headedBlocks:   "switch_section",
	interpolations: "interpolation",
	infix:          "binary_expression",
	precedence: []level{
		{right, "assignment_expression lambda_expression query_expression throw_expression ref_expression"},
		{right, "conditional_expression"},
		{right, "'??'"},
		{left, "'||'"},
		{left, "'&&'"},
		{left, "'|'"},
		{left, "'^'"},
		{left, "'&'"},
		{left, "'==' '!='"},
		{left, "'<' '<=' '>' '>=' is_expression is_pattern_expression as_expression"},
		{left, "'<<' '>>' '>>>'"},
		{left, "'+' '-'"},
		{left, "'*' '/' '%'"},
		{neither, "switch_expression with_expression"},
		{neither, "range_expression"},
		{neither, `prefix_unary_expression unary_expression cast_expression await_expression
			array_creation_expression`},
		{left, `member_access_expression element_access_expression invocation_expression conditional_access_expression
			postfix_unary_expression`},
	},
	declarations: csharpDeclarations,
	rules: []rule{
		{"empty_statement", dropInCSharpBlock},
		{`initializer_expression enum_member_declaration_list anonymous_object_creation_expression switch_expression
			collection_expression property_pattern_clause list_pattern attribute_list
			with_expression`, dropTrailingComma},
		{"parenthesized_expression", dropRedundantBrackets(csharpBracketsMatter)},
		{"parameter_list", dropLoneParameterBrackets},
	},
	writers: []kindWriter{
		{`string_literal verbatim_string_literal raw_string_literal interpolated_string_expression
			character_literal`, exactString},
		{"interpolation_format_clause", formatSpecifier},
		{"preproc_arg", exactLine},
	},
	imports: importForm{kinds: "using_directive", describe: describeCSharpUsing},
}}

// dropInCSharpBlock keeps an empty statement under #if, where it may be the body of what stands before.
func dropInCSharpBlock(_ *tree, n *node) { n.dropped = n.parent.is("block") }

func csharpBracketsMatter(_ *tree, brackets, inner *node) bool {
	parent := brackets.parent
	if !parent.is("binary_expression", "conditional_expression", "assignment_expression", "variable_declarator",
		"argument", "return_statement", "arrow_expression_clause", "lambda_expression", "if_statement",
		"while_statement", "prefix_unary_expression", "member_access_expression") {
		return true
	}
	// In "(A) - b" and "F((a < b), c > (d))" they decide what is a type.
	mayBeType := inner.is("identifier", "member_access_expression", "generic_name") &&
		brackets.next.isToken("-", "+", "*", "&", "^")
	mayBeGeneric := parent.is("argument") && inner.is("binary_expression") && inner.first.next.isToken("<", ">")
	endsChain := parent.is("member_access_expression") && startsWithOptionalChain(inner, parent.kind.rank)
	assigns := inner.is("assignment_expression") && !parent.is("assignment_expression")
	return mayBeType || mayBeGeneric || endsChain || assigns
}

// exactLine writes the rest of a directive's line, which may name a file.
func exactLine(w *writer, n *node) { w.token(nameEvent, n.start, trimEnd(w.text(n))) }

func describeCSharpUsing(t *tree, n *node, entry *importEntry) {
	for child := range n.children {
		if child.isToken("=") {
			entry.bind(t.text(child.prev), nil)
		}
	}
}
