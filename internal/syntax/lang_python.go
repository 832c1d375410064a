package syntax

var pythonGrammar = &grammar{module: "python", language: &language{
	comments:       "comment",
	blocks:         "module block",
	spliced:        "line_continuation",
	interpolations: "interpolation",
	continuesLines: true,
	joinsStrings:   true,
	infix:          "binary_operator boolean_operator",
	precedence: []level{
		{neither, "yield named_expression as_pattern"},
		{right, "lambda conditional_expression"},
		{left, "'or'"},
		{left, "'and'"},
		{right, "not_operator"},
		{neither, "comparison_operator"},
		{left, "'|'"},
		{left, "'^'"},
		{left, "'&'"},
		{left, "'<<' '>>'"},
		{left, "'+' '-'"},
		{left, "'*' '/' '//' '%' '@'"},
		{right, "unary_operator"},
		{right, "'**'"},
		{neither, "await"},
		{left, "attribute subscript call"},
	},
	declarations: pythonDeclarations,
	rules: []rule{
		{"module", checkPythonLineBreaks},
		{`module block decorated_definition if_statement for_statement while_statement
			try_statement`, checkPythonIndentation},
		{"';'", dropInBlock},
		{`argument_list parameters lambda_parameters list list_pattern set dictionary dict_pattern
			class_pattern`, dropTrailingComma},
		{"expression_statement", unifyTupleStatement},
		{"tuple tuple_pattern expression_list pattern_list subscript type_parameter", dropTupleComma},
		{"tuple tuple_pattern expression_list pattern_list", unifyPythonTuple},
		{"parenthesized_expression", dropRedundantBrackets(pythonBracketsMatter)},
		{"import_from_statement future_import_statement with_clause", dropRoundBrackets},
		{"class_definition", dropEmptyList("argument_list")},
		{"concatenated_string", unwrap},
		{"interpolation", keepEchoedExpression},
		{"generic_type union_type member_type splat_type type type_parameter", readTypeAsExpression},
	},
	writers: []kindWriter{
		{"string", pythonString},
		{"format_specifier", formatSpecifier},
		{"integer float", shortNumber(true)},
	},
	imports: importForm{
		kinds:    "import_statement import_from_statement future_import_statement",
		lists:    "import_statement import_from_statement future_import_statement",
		describe: describePythonImport,
	},
}}

// unifyPythonTuple gives all tuples one kind, and drops their brackets where a tuple may stand without.
func unifyPythonTuple(t *tree, n *node) {
	if n.parent.is("case_pattern", "union_pattern", "keyword_pattern", "dict_pattern") {
		return
	}
	inner := n.enclosed()
	if inner != nil && n.is("tuple_pattern") && !n.next.isToken(":") { // "(a) = b" unpacks nothing
		n.dropBrackets()
		n.unwrapped = true
		return
	}
	n.kind = t.kinds.byName["tuple"]
	if n.first.isToken("(") && n.count(",") > 0 && n.child("named_expression") == nil && takesBareTuple(n) {
		n.dropBrackets()
	}
}

// unifyTupleStatement is for "a, b" as a statement, in which the grammar sees no tuple.
func unifyTupleStatement(t *tree, statement *node) {
	if statement.count(",") > 0 {
		statement.kind = t.kinds.byName["tuple"]
		dropTupleComma(t, statement)
	}
	statement.unwrapped = statement.first == statement.last && statement.first.is("tuple")
}

func takesBareTuple(n *node) bool {
	for n.parent.unwrapped && n.parent.enclosed() != nil {
		n = n.parent
	}
	if n.parent.is("for_in_clause") {
		return n.prev.isToken("for")
	}
	return n.parent.is("assignment", "augmented_assignment", "return_statement", "delete_statement", "for_statement",
		"expression_statement") || n.prev.isToken("yield")
}

func pythonBracketsMatter(_ *tree, brackets, inner *node) bool {
	parent := brackets.parent
	switch {
	case parent.is("interpolation") || inner.is("list_splat"):
		return true
	case inner.is("yield"):
		return !parent.is("expression_statement", "assignment", "augmented_assignment")
	case inner.is("named_expression"):
		return !parent.is("if_statement", "elif_clause", "while_statement", "argument_list")
	case inner.is("string", "concatenated_string"): // not a docstring
		return parent.is("expression_statement") && parent.prev == nil
	case inner.is("lambda", "conditional_expression"):
		return parent.is("for_in_clause", "if_clause", "list_splat", "dictionary_splat")
	case parent.is("list_splat", "dictionary_splat") && !parent.parent.is("argument_list"):
		return inner.is("boolean_operator", "not_operator", "comparison_operator")
	}
	return false
}

// readTypeAsExpression undoes the nodes that the grammar has for annotations, unless they stand in brackets.
func readTypeAsExpression(t *tree, n *node) {
	switch n.kind.name {
	case "type":
		n.unwrapped = true
	case "type_parameter":
		n.unwrapped = n.parent.is("subscript")
	case "generic_type":
		n.kind = t.kinds.byName["subscript"]
	case "member_type":
		n.kind = t.kinds.byName["attribute"]
	case "union_type":
		n.kind = t.kinds.byName["binary_operator"]
	}
}

func describePythonImport(t *tree, n *node, entry *importEntry) {
	entry.pinned = n.is("future_import_statement") || n.last.is("wildcard_import")
	inList := false
	for child := range n.children {
		switch {
		case child.isToken("import"):
			inList = true
		case !inList:
		case child.is("aliased_import"):
			entry.bind(t.text(child.last), nil)
		case child.is("dotted_name") && n.is("import_statement"): // "import a.b" and "import a.c" bind the same a
			entry.bind(t.text(child.first), t.text(child.first))
		case child.is("dotted_name"):
			entry.bind(t.text(child), nil)
		}
	}
}
