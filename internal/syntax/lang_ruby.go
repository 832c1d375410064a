package syntax

import "bytes"

var rubyGrammar = &grammar{module: "ruby", language: &language{
	comments:       "comment",
	blocks:         "program body_statement block_body then else do begin ensure begin_block end_block",
	interpolations: "interpolation",
	continuesLines: true,
	infix:          "binary",
	precedence: []level{
		{left, "'and' 'or'"},
		{right, "assignment operator_assignment"},
		{right, "conditional"},
		{left, "'||'"},
		{left, "'&&'"},
		{neither, "'<=>' '==' '===' '!=' '=~' '!~'"},
		{left, "'<' '<=' '>' '>='"},
		{left, "'|' '^'"},
		{left, "'&'"},
		{left, "'<<' '>>'"},
		{left, "'+' '-'"},
		{left, "'*' '/' '%'"},
		{right, "'**'"},
	},
	declarations: rubyDeclarations,
	rules: []rule{
		{"';'", dropRubySemicolon},
		{"empty_statement", dropInBlock},
		{"then", dropThen},
		{"binary", markUnevenOperator},
		{"heredoc_beginning", noteHeredoc},
		{"argument_list array hash", dropTrailingComma},
		{"argument_list", dropCallBrackets},
		{"method_parameters", dropParameterBrackets},
		{"parenthesized_statements", dropRedundantBrackets(rubyBracketsMatter)},
	},
	writers: []kindWriter{
		{"string delimited_symbol regex subshell", rubyString},
		{"heredoc_body", rubyHeredoc},
	},
}}

// dropRubySemicolon keeps the semicolon in "|a; b|".
func dropRubySemicolon(_ *tree, semicolon *node) {
	semicolon.dropped = !semicolon.parent.is("block_parameters", "lambda_parameters")
}

func dropThen(_ *tree, body *node) {
	body.dropped = true
	for child := range body.children {
		child.dropped = child.isToken("then")
		body.dropped = body.dropped && child.isToken("then", ";")
	}
}

// dropCallBrackets writes "f(x)" as "f x", and "a.f()" as "a.f". Without a receiver f may be a variable, so "f()" and
// "f(-1)" keep theirs.
func dropCallBrackets(t *tree, list *node) {
	call := list.parent
	inBrackets := list.first.isToken("(") && list.last.isToken(")")
	if !call.is("call", "yield") || !inBrackets || list.prev.isToken(".", "&.", "::") {
		return
	}
	hasReceiver := list.prev != call.first
	if list.isEmptyPair() {
		list.dropped = hasReceiver && list.prev.is("identifier")
		return
	}
	argument := list.first.next
	mayLoseBlock := list.next != nil && call.parent.is("argument_list", "parenthesized_statements")
	if argument.is("range") || startsLikeOperator(t, argument) && !hasReceiver || mayLoseBlock {
		return
	}
	list.dropBrackets()
}

// startsLikeOperator reports whether n would be read as an operation on a variable before it.
func startsLikeOperator(t *tree, n *node) bool {
	text := bytes.TrimLeft(t.text(n), "( ")
	return bytes.HasPrefix(text, []byte("::")) || bytes.IndexAny(text, "-+*&[/%<?{") == 0
}

// markUnevenOperator is for "f &b" and "f -b", which pass an argument if f is a method.
func markUnevenOperator(t *tree, n *node) {
	operator := n.first.next
	if operator.isToken("-", "+", "*", "**", "&", "/", "%", "<<") {
		operator.misread = n.first.end < operator.start && operator.end == n.last.start
	}
}

func dropParameterBrackets(t *tree, list *node) {
	list.dropped = list.isEmptyPair()
	dropRoundBrackets(t, list)
}

// rubyBracketsMatter keeps all but the plainest brackets, since much of Ruby's syntax turns on them.
func rubyBracketsMatter(t *tree, brackets, inner *node) bool {
	plainPlace := brackets.parent.is("if", "unless", "elsif", "while", "until", "if_modifier", "unless_modifier",
		"conditional", "binary", "assignment", "operator_assignment", "argument_list")
	arguments := inner.child("argument_list")
	isCommand := inner.is("call") && arguments != nil && !arguments.first.isToken("(")
	plainInner := inner.is("identifier", "constant", "instance_variable", "call", "element_reference", "binary",
		"conditional", "string")
	isWordOperator := inner.is("binary") && inner.first.next.isToken("and", "or")
	isOperation := brackets.parent.is("argument_list") && startsLikeOperator(t, inner)
	return !plainPlace || !plainInner || isCommand || isWordOperator || isOperation
}

func rubyString(w *writer, n *node) {
	q := quoting{open: w.text(n.first), close: w.text(n.last), value: span{n.first.end, n.last.start}}
	switch string(q.open) {
	case `"`, `:"`:
		q.respell = unescapeQuotes
	case `'`:
		q.open, q.close, q.respell = plainQuote, plainQuote, respellSingleQuoted
	case `:'`:
		q.open, q.close, q.respell = []byte(`:"`), plainQuote, respellSingleQuoted
	}
	w.quoted(n, q)
}

// respellSingleQuoted spells a value as double quotes would need it, in which more has a meaning.
func respellSingleQuoted(dst, piece []byte) []byte {
	for i := 0; i < len(piece); i++ {
		var following byte
		if i+1 < len(piece) {
			following = piece[i+1]
		}
		switch {
		case piece[i] == '\\' && following == '\'':
			continue
		case piece[i] == '\\':
			dst = append(dst, '\\')
			if following == '\\' {
				i++
			}
		case piece[i] == '#' && (following == '{' || following == '$' || following == '@'):
			dst = append(dst, '\\')
		}
		dst = append(dst, piece[i])
	}
	return dst
}

func noteHeredoc(t *tree, opening *node) { t.heredocs = append(t.heredocs, opening) }

// rubyHeredoc writes a body, which follows the line of its opening. "<<~" strips the body's common indentation.
func rubyHeredoc(w *writer, n *node) {
	name := bytes.TrimSpace(w.text(n.last))
	body := bytes.TrimRight(w.source[n.start:n.last.start], " \t")
	q := quoting{open: []byte("<<"), close: name, value: span{n.start, n.start + uint32(len(body))}}
	if len(w.heredocs) > 0 {
		opening := w.text(w.heredocs[0])
		w.heredocs = w.heredocs[1:]
		// Tabs and continued lines have rules of their own.
		isPlain := !bytes.Contains(body, []byte("\t")) && !bytes.Contains(body, []byte("\\\n"))
		if bytes.HasPrefix(opening, []byte("<<~")) && bytes.Contains(opening, name) && isPlain {
			q.margin = commonIndentation(body)
		}
	}
	w.quoted(n, q)
}
