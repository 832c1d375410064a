package syntax

var javaGrammar = &grammar{module: "java", language: &language{
	comments: "line_comment block_comment",
	blocks: `program block class_body interface_body annotation_type_body constructor_body enum_body_declarations
		module_body switch_block`,
	headedBlocks:   "switch_block_statement_group",
	interpolations: "string_interpolation",
	infix:          "binary_expression",
	precedence: []level{
		{right, "assignment_expression lambda_expression"},
		{right, "ternary_expression"},
		{left, "'||'"},
		{left, "'&&'"},
		{left, "'|'"},
		{left, "'^'"},
		{left, "'&'"},
		{left, "'==' '!='"},
		{left, "'<' '<=' '>' '>=' instanceof_expression"},
		{left, "'<<' '>>' '>>>'"},
		{left, "'+' '-'"},
		{left, "'*' '/' '%'"},
		{neither, "unary_expression cast_expression switch_expression"},
		{neither, "update_expression array_creation_expression"},
		{left, "field_access array_access method_invocation method_reference object_creation_expression"},
	},
	declarations: javaDeclarations,
	rules: []rule{
		{"';'", dropJavaSemicolon},
		{"array_initializer element_value_array_initializer enum_body", dropTrailingComma},
		{"parenthesized_expression", dropRedundantBrackets(javaBracketsMatter)},
		{"inferred_parameters", dropLoneParameterBrackets},
	},
	writers: []kindWriter{{"string_literal", javaString}, {"character_literal", exactString}},
	imports: importForm{kinds: "import_declaration", describe: describeJavaImport},
}}

// dropJavaSemicolon keeps the semicolon that ends an enum's constants.
func dropJavaSemicolon(t *tree, semicolon *node) {
	if semicolon.prev != nil {
		dropInBlock(t, semicolon)
	}
}

func javaBracketsMatter(_ *tree, brackets, _ *node) bool {
	return brackets.parent.is("if_statement", "while_statement", "do_statement", "switch_expression",
		"synchronized_statement", "expression_statement")
}

// javaString writes a text block without the indentation that its lines share with its closing quotes.
func javaString(w *writer, n *node) {
	q := w.findQuotes(n)
	if n.child("string_interpolation") == nil {
		q.margin = commonIndentation(w.text(n))
	}
	w.quoted(n, q)
}

func describeJavaImport(t *tree, n *node, entry *importEntry) {
	// Static imports of one name are overloads.
	if name := n.last.prev; name.is("scoped_identifier") && n.count("static") == 0 {
		entry.bind(t.text(name.last), nil)
	}
}
