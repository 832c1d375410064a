package syntax

import "bytes"

// The grammar accepts layout that Python refuses. Such a text must not pass for a reformatting of a valid one.

func isPythonClause(n *node) bool {
	return n.is("elif_clause", "else_clause", "except_clause", "finally_clause")
}

// checkPythonLineBreaks refuses a break inside a statement, outside brackets and without a backslash.
func checkPythonLineBreaks(t *tree, n *node) {
	holdsLines := n.kind.block || n.is("decorated_definition")
	inBrackets := false
	for child := n.first; child != nil; child = child.next {
		if inBrackets {
			inBrackets = !child.isToken(")", "]", "}")
			continue
		}
		if !holdsLines && t.breaksBefore(child) && !child.kind.block && !isPythonClause(child) {
			t.skipped = SyntaxError
		}
		inBrackets = child.isToken("(", "[", "{")
		if !child.leaf && !child.is("string") {
			checkPythonLineBreaks(t, child)
		}
	}
}

// checkPythonIndentation refuses a statement or clause that is not indented as the first of its siblings is.
func checkPythonIndentation(t *tree, n *node) {
	if n.first == nil {
		if n.is("block") {
			t.skipped = SyntaxError
		}
		return
	}
	holdsLines := n.kind.block || n.is("decorated_definition")
	want, _ := t.indentationOf(n.first)
	if n.is("module") {
		want = nil
	}
	for child := range n.children {
		if !holdsLines && !isPythonClause(child) {
			continue
		}
		if got, startsLine := t.indentationOf(child); startsLine && !bytes.Equal(got, want) {
			t.skipped = SyntaxError
		}
	}
}

func (t *tree) indentationOf(n *node) (indent []byte, startsLine bool) {
	before := bytes.TrimRight(t.source[:n.start], " \t")
	startsLine = len(before) == 0 || before[len(before)-1] == '\n' || before[len(before)-1] == '\f'
	return t.source[len(before):n.start], startsLine
}
