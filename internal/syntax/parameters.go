package syntax

import (
	"bytes"
	"math"
	"slices"
)

// Arity is how many arguments a function takes.
type Arity struct{ Least, Most int }

// Fits reports whether a call may pass that many.
func (a Arity) Fits(arguments int) bool { return a.Least <= arguments && arguments <= a.Most }

var anyArity = Arity{Most: math.MaxInt}

// arityOf reads the parameters among the nodes of a head.
func arityOf(t *tree, head []*node, name *node) Arity {
	var list *node
	for _, n := range head {
		if list == nil && n.end > name.start { // a receiver stands before the name
			list = firstBelow(n, "parameter_list", "parameters", "formal_parameters", "method_parameters")
		}
	}
	if list == nil {
		return anyArity
	}
	var arity Arity
	for parameter := range list.children {
		text := t.text(parameter)
		isReceiver := parameter.prev == list.first && slices.Contains([]string{"self", "cls", "void"}, string(text))
		switch {
		case isReceiver || parameter.is("self_parameter", "keyword_separator", "positional_separator"):
		case bytes.Contains(text, []byte("...")), parameter.isToken("params"),
			parameter.kind.named && bytes.HasPrefix(text, []byte("*")):
			return Arity{Least: arity.Least, Most: anyArity.Most}
		case !parameter.kind.named:
		case bytes.HasPrefix(text, []byte("this ")): // a C# extension may be called on it
			arity.Most++
		case parameter.count("=") > 0 || parameter.is("optional_parameter", "keyword_parameter", "block_parameter"):
			arity.Most++
		default:
			names := 1 + parameter.count(",") // as in Go's "a, b int"
			arity.Least += names
			arity.Most += names
		}
	}
	return arity
}
