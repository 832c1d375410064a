package syntax

import (
	"bytes"
	"slices"
)

var goGrammar = &grammar{module: "go", language: &language{
	comments: "comment",
	blocks:   "source_file block field_declaration_list import_spec_list var_spec_list",
	headedBlocks: `interface_type const_declaration type_declaration expression_switch_statement type_switch_statement
		select_statement expression_case type_case communication_case default_case`,
	spliced: "statement_list",
	infix:   "binary_expression",
	precedence: []level{
		{left, "'||'"},
		{left, "'&&'"},
		{left, "'==' '!=' '<' '<=' '>' '>='"},
		{left, "'+' '-' '|' '^'"},
		{left, "'*' '/' '%' '<<' '>>' '&' '&^'"},
		{right, "unary_expression"},
		{left, "selector_expression index_expression slice_expression call_expression type_assertion_expression"},
	},
	declarations: goDeclarations,
	rules: []rule{
		{"source_file", checkGoLineBreaks},
		{"';'", dropGoSemicolon},
		{"empty_statement", dropInBlock},
		{`argument_list parameter_list literal_value type_arguments type_parameter_list type_conversion_expression
			type_instantiation_expression`, dropTrailingComma},
		{"parameter_list", dropGoResultBrackets},
		{"parenthesized_expression", dropRedundantBrackets(goBracketsMatter)},
	},
	writers: []kindWriter{
		{"interpreted_string_literal raw_string_literal rune_literal", exactString},
		{"int_literal float_literal imaginary_literal", lowerNumber},
	},
	imports: importForm{kinds: "import_declaration import_spec", describe: describeGoImport, accepts: isSingleGoImport},
}}

// goGrammarForNewValues also reads new(value), which Go has allowed since 1.26 and the grammar does not.
var goGrammarForNewValues = &grammar{module: "go", language: goGrammar.language, disguise: disguiseNew}

// disguiseNew turns new into an ordinary function wherever its argument can be read as an expression.
func disguiseNew(source []byte) []byte {
	disguised := bytes.Clone(source)
	for rest := disguised; ; {
		at := bytes.Index(rest, []byte("new("))
		if at < 0 {
			return disguised
		}
		argument := rest[at+len("new("):]
		startsType := func(start string) bool { return bytes.HasPrefix(argument, []byte(start)) }
		if !slices.ContainsFunc([]string{"[", "map[", "chan ", "struct", "interface", "*["}, startsType) {
			rest[at] = 'N'
		}
		rest = argument
	}
}

// dropGoSemicolon keeps the semicolon in "switch x := f(); x".
func dropGoSemicolon(t *tree, semicolon *node) {
	if !semicolon.parent.is("expression_switch_statement", "type_switch_statement") {
		dropInBlock(t, semicolon)
	}
}

// dropGoResultBrackets writes "func() (int)" as "func() int".
func dropGoResultBrackets(_ *tree, list *node) {
	result := list.enclosed()
	if !list.prev.is("parameter_list") || !result.is("parameter_declaration") || result.first != result.last {
		return
	}
	list.dropBrackets()
	list.unwrapped = true
	result.unwrapped = true
}

// goBracketsMatter keeps brackets around a literal's braces, which would open the body of an if, for or switch.
func goBracketsMatter(_ *tree, _, inner *node) bool {
	return inner.is("composite_literal") || inner.last.is("composite_literal")
}

// checkGoLineBreaks refuses a break at which Go ends a statement and the grammar reads on.
func checkGoLineBreaks(t *tree, n *node) {
	for child := n.first; child != nil; child = child.next {
		if !n.kind.block && t.breaksBefore(child) && endsGoStatement(child.prev) {
			t.skipped = SyntaxError
		}
		if !child.leaf && child.kind.write == nil {
			checkGoLineBreaks(t, child)
		}
	}
}

func endsGoStatement(n *node) bool {
	for n.last != nil {
		n = n.last
	}
	return n.kind.named || n.isToken(")", "]", "}", `"`, "`", "++", "--", "return", "break", "continue")
}

// isSingleGoImport passes over a declaration with a list, whose specs are the imports.
func isSingleGoImport(n *node) bool { return !n.last.is("import_spec_list") }

func describeGoImport(t *tree, n *node, entry *importEntry) {
	if n.is("import_declaration") {
		n = n.last
	}
	// The comment before import "C" is code.
	entry.pinned = n.first.is("blank_identifier", "dot") || string(t.text(n.last)) == `"C"`
	if n.first.is("package_identifier") {
		entry.bind(t.text(n.first), t.text(n.last))
	}
}
