package syntax

import "bytes"

var (
	cGrammar   = &grammar{module: "c", language: cFamily}
	cppGrammar = &grammar{module: "cpp", language: cFamily}
)

// cFamily drops no brackets, since any name may be a macro.
var cFamily = &language{
	comments: "comment",
	blocks: `translation_unit compound_statement declaration_list field_declaration_list preproc_if preproc_ifdef
		preproc_elif preproc_elifdef preproc_else`,
	headedBlocks:   "case_statement",
	continuesLines: true,
	joinsStrings:   true,
	declarations:   cDeclarations,
	rules: []rule{
		{"expression_statement", dropEmptyCStatement},
		{"initializer_list enumerator_list", dropTrailingComma},
		{"concatenated_string", unwrap},
		{"preproc_def preproc_function_def preproc_call preproc_include preproc_params", checkOneLine},
	},
	writers: []kindWriter{
		{"string_literal", cString},
		{"raw_string_literal", cppRawString},
		{"char_literal", exactString},
		{"preproc_arg", macroBody},
		{`preproc_directive '#include' '#define' '#if' '#ifdef' '#ifndef' '#elif' '#elifdef' '#elifndef' '#else'
			'#endif'`, directiveName},
	},
}

// dropEmptyCStatement keeps those in a block that is an expression, whose value is that of its last statement.
func dropEmptyCStatement(_ *tree, n *node) {
	block := n.parent
	inStatements := block.is("compound_statement") && !block.parent.is("parenthesized_expression", "argument_list")
	n.dropped = n.first.isToken(";") && inStatements
}

// checkOneLine refuses a directive that the grammar let run on into the next line.
func checkOneLine(t *tree, directive *node) {
	for child := range directive.children {
		if t.breaksBefore(child) && !bytes.Contains(t.source[child.prev.end:child.start], []byte("/*")) {
			t.skipped = SyntaxError
		}
	}
}

func cString(w *writer, n *node) {
	q := w.findQuotes(n)
	q.respell = respellC
	w.quoted(n, q)
}

// cppRawString closes with its prefix, so that a plain string after it is not taken for more of it.
func cppRawString(w *writer, n *node) {
	q := w.findQuotes(n)
	q.close = q.open
	w.quoted(n, q)
}

func respellC(dst, piece []byte) []byte { return endEscape(append(dst, piece...), true) }

// directiveName writes "#  if" as "#if".
func directiveName(w *writer, n *node) {
	w.scratch = append(w.scratch[:0], '#')
	w.scratch = append(w.scratch, bytes.TrimLeft(w.text(n)[1:], " \t")...)
	w.token(operatorEvent, n.start, w.scratch)
}

// macroBody writes lines without their backslashes, but for one that joins the halves of a word or a string.
func macroBody(w *writer, n *node) {
	offset := n.start
	for line := range bytes.Lines(w.text(n)) {
		code := bytes.TrimSuffix(line, []byte("\n"))
		if endsInString(code) {
			// The blanks on both sides of the break belong to the string.
			w.quoted(n, quoting{value: span{offset, n.end}})
			return
		}
		if len(code) < len(line) && len(code) > 0 && w.continuesLine(offset+uint32(len(code))-1) {
			code = code[:len(code)-1]
		}
		indent := len(indentation(code))
		if code = trimEnd(code[indent:]); len(code) > 0 {
			w.token(rawLineEvent, offset+uint32(indent), code)
		}
		offset += uint32(len(line))
	}
}

// endsInString reports whether a line is continued inside a string.
func endsInString(line []byte) bool {
	if !bytes.HasSuffix(line, []byte(`\`)) {
		return false
	}
	quote := byte(0)
	for i := 0; i < len(line); i++ {
		switch b := line[i]; {
		case b == '\\':
			i++
		case b == quote:
			quote = 0
		case quote == 0 && (b == '"' || b == '\''):
			quote = b
		}
	}
	return quote != 0
}
