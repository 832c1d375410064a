package markdown

import "github.com/yuin/goldmark/ast"

// Parse returns the tree of a text, in which tags are text too. It is nil for one that would cost far more than its
// length.
func Parse(source []byte) ast.Node {
	document := parse(source)
	if document == nil || repeatsAddresses(descendants(nil, document), source) {
		return nil
	}
	return document
}
