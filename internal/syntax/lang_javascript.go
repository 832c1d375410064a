package syntax

import (
	"bytes"
	"slices"
)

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
		{right, "assignment_expression augmented_assignment_expression arrow_function yield_expression ternary_expression"},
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
		{right, "index_type_query readonly_type type_query flow_maybe_type"},
		{left, "array_type lookup_type optional_type"},
	},
	rules: []rule{
		{"';'", dropJSSemicolon},
		{"empty_statement", dropInBlock},
		{"class_body object_type interface_body", dropMemberCommas},
		{`array array_pattern object object_pattern arguments formal_parameters named_imports export_clause enum_body
			tuple_type type_parameters type_arguments`, dropTrailingComma},
		{"parenthesized_expression", dropRedundantBrackets(jsBracketsMatter)},
		{"parenthesized_type", dropRedundantBrackets(tsTypeBracketsMatter)},
		{"formal_parameters", dropLoneParameterBrackets},
		{"union_type intersection_type", dropLeadingOperator},
		{"new_expression", dropEmptyArguments},
		{`pair pair_pattern method_definition field_definition public_field_definition property_signature method_signature
			abstract_method_signature enum_assignment enum_body`, unquotePropertyName},
		{"'return' 'throw' 'yield' 'break' 'continue' 'async' 'type' 'declare' 'abstract'", markBreakAfterKeyword},
		{"'++' '--'", markBreakBeforePostfix},
		{"expression_statement arrow_function", markMisreadStart},
	},
	writers: []kindWriter{
		{"string", jsString},
		{"template_string template_literal_type", jsTemplate},
		{"regex", jsRegex},
		{"number", shortNumber(false)},
		{"jsx_element", jsxElement},
	},
	imports: importForm{kinds: "import_statement", lists: "named_imports", describe: describeJSImport, accepts: isNotRequire},
}

func dropJSSemicolon(t *tree, semicolon *node) {
	owner := semicolon.parent
	inForHead := owner.is("for_statement") || owner.parent.is("for_statement") && owner.next != nil
	semicolon.dropped = !inForHead && !endsModifierField(t, semicolon)
}

// endsModifierField reports whether a semicolon keeps a member named like a modifier from modifying the next.
func endsModifierField(t *tree, semicolon *node) bool {
	field := semicolon.prev
	if !field.is("field_definition", "public_field_definition", "property_signature") || !field.last.is("property_identifier") {
		return false
	}
	return slices.Contains([]string{"get", "set", "static"}, string(t.text(field.last)))
}

func dropMemberCommas(_ *tree, body *node) {
	for child := range body.children {
		if child.isToken(",") {
			child.dropped = true
		}
	}
}

func jsBracketsMatter(_ *tree, brackets, inner *node) bool {
	parent := brackets.parent
	leads := brackets.prev == nil
	switch parent.kind.name {
	case "if_statement", "while_statement", "do_statement", "switch_statement", "with_statement", "decorator":
		return true
	case "expression_statement": // not a directive
		return inner.is("string")
	case "assignment_expression", "augmented_assignment_expression": // gives no name to a function
		return leads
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

// tsTypeBracketsMatter keeps brackets in the constraint of an "infer", whose end depends on what follows.
func tsTypeBracketsMatter(_ *tree, brackets, inner *node) bool {
	return brackets.parent.is("infer_type") && inner.kind.rank > 0
}

func dropLeadingOperator(_ *tree, n *node) {
	if n.first.isToken("|", "&") {
		n.first.dropped = true
		n.unwrapped = true
	}
}

// dropEmptyArguments writes "new A()" as "new A".
func dropEmptyArguments(_ *tree, n *node) {
	if n.last.is("arguments") && n.last.isEmptyPair() {
		n.last.dropped = true
	}
}

func unquotePropertyName(t *tree, n *node) {
	for child := range n.children {
		if child.isToken(":", "=") {
			return
		}
		if child.is("string") {
			child.unquoted = isPlainName(t.source[child.start+1 : child.end-1])
		}
	}
}

// isPlainName reports whether a property's name means the same without quotes: a word, or a short whole number.
func isPlainName(name []byte) bool {
	if len(name) == 0 {
		return false
	}
	if isDigit(name[0]) {
		return len(name) <= 15 && (name[0] != '0' || len(name) == 1) && len(bytes.TrimLeft(name, "0123456789")) == 0
	}
	return !slices.ContainsFunc(name, func(b byte) bool { return !isWordByte(b) || b >= 0x80 })
}

// markBreakAfterKeyword is for a break that ends the statement. The grammars read on if "-", "<" or the like follows.
func markBreakAfterKeyword(t *tree, keyword *node) {
	keyword.misread = t.breaksBefore(keyword.next) && !keyword.next.isToken(";")
}

func markBreakBeforePostfix(t *tree, operator *node) {
	operator.misread = t.breaksBefore(operator)
}

// markMisreadStart is for "() => { a: 1 }" and the like, where the grammars take a block or a declaration for an expression.
func markMisreadStart(_ *tree, n *node) {
	isStatement := n.is("expression_statement")
	start := n.last
	if isStatement {
		start = n.first
	}
	for ; start != nil; start = start.first {
		if start.is("object", "object_pattern") || isStatement && start.is("function_expression", "generator_function", "class") {
			start.misread = true
			return
		}
	}
}

func jsString(w *writer, n *node) {
	value := span{n.start + 1, n.end - 1}
	switch {
	case n.unquoted:
		w.token(nameEvent, n.start, w.source[value.start:value.end])
	case n.parent.is("jsx_attribute"):
		w.quoted(n, quoting{open: plainQuote, close: plainQuote, value: value, respell: unescapeJSXQuotes})
	default:
		w.quoted(n, quoting{open: plainQuote, close: plainQuote, value: value, respell: unescapeQuotes})
	}
}

func jsTemplate(w *writer, n *node) {
	backquote := w.text(n)[:1]
	w.quoted(n, quoting{open: backquote, close: backquote, value: span{n.start + 1, n.end - 1}})
}

// jsRegex sorts the flags, which close the expression.
func jsRegex(w *writer, n *node) {
	text := w.text(n)
	end := bytes.LastIndexByte(text, '/')
	closing := bytes.Clone(text[end:])
	slices.Sort(closing[1:])
	w.quoted(n, quoting{open: text[:1], close: closing, value: span{n.start + 1, n.start + uint32(end)}})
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
