package syntax

import "strings"

// A language is the canonical form of a grammar's trees. Its lists of kinds are separated by spaces, and name an
// anonymous token in single quotes.
type language struct {
	comments string
	// blocks hold statements or members. In headedBlocks, those begin after the first "{", "(" or ":".
	blocks, headedBlocks string
	// spliced nodes give their children to their parent.
	spliced string
	// interpolations are the code inside a string.
	interpolations string
	// continuesLines says that a backslash before a line's end is white space.
	continuesLines bool
	// joinsStrings says that neighbouring strings are one.
	joinsStrings bool

	// precedence ranks operators from the loosest to the tightest, as the language's specification does.
	precedence []level
	// infix nodes take the rank of their operator.
	infix string

	rules   []rule
	writers []kindWriter
	imports importForm

	declarations declarationForm
}

// A rule marks what the canonical form leaves out of a node or its children. Rules run on a node before its children.
type rule struct {
	kinds string
	apply func(*tree, *node)
}

// A kindWriter writes nodes that are not written as their children.
type kindWriter struct {
	kinds string
	write func(*writer, *node)
}

// A kind is a type of node, with what the language's tables say of it.
type kind struct {
	name   string
	named  bool
	number uint16

	comment, block, headed, spliced, interpolation, infix, imports bool
	through, wrapper, attribute                                    bool

	rank     int // in the language's precedence, from 1; 0 for what is no operator
	grouping grouping
	rules    []func(*tree, *node)
	write    func(*writer, *node)
	declare  func(*tree, *node) []declaration
}

// kinds are those of one grammar. Several symbols may have one kind.
type kinds struct {
	bySymbol []*kind
	byName   map[string]*kind
}

// strayKind is for text that no visible leaf covers.
var strayKind = &kind{}

// newKinds reads the shim's list of symbols.
func newKinds(symbols string, l *language) *kinds {
	ks := &kinds{byName: map[string]*kind{}}
	for symbol := range strings.SplitSeq(strings.TrimSuffix(symbols, "\x00"), "\x00") {
		if symbol == "" { // Go has a token whose name is a zero byte
			continue
		}
		k := &kind{name: symbol[1:], named: symbol[0] == '1', number: uint16(len(ks.bySymbol))}
		key := k.name
		if !k.named {
			key = "'" + k.name + "'"
		}
		if ks.byName[key] == nil {
			ks.byName[key] = k
		}
		ks.bySymbol = append(ks.bySymbol, ks.byName[key])
	}
	ks.describe(l)
	return ks
}

func (ks *kinds) describe(l *language) {
	ks.each(l.comments, func(k *kind) { k.comment = true })
	ks.each(l.blocks, func(k *kind) { k.block = true })
	ks.each(l.headedBlocks, func(k *kind) { k.block, k.headed = true, true })
	ks.each(l.spliced, func(k *kind) { k.spliced = true })
	ks.each(l.interpolations, func(k *kind) { k.interpolation = true })
	ks.each(l.infix, func(k *kind) { k.infix = true })
	ks.each(l.imports.kinds, func(k *kind) { k.imports = true })
	ks.each(l.declarations.through, func(k *kind) { k.through = true })
	ks.each(l.declarations.wrappers, func(k *kind) { k.wrapper = true })
	ks.each(l.declarations.attributes, func(k *kind) { k.attribute = true })
	for _, r := range l.declarations.readers {
		ks.each(r.kinds, func(k *kind) { k.declare = r.read })
	}
	for i, level := range l.precedence {
		ks.each(level.kinds, func(k *kind) { k.rank, k.grouping = i+1, level.grouping })
	}
	for _, r := range l.rules {
		ks.each(r.kinds, func(k *kind) { k.rules = append(k.rules, r.apply) })
	}
	for _, w := range l.writers {
		ks.each(w.kinds, func(k *kind) { k.write = w.write })
	}
}

// each passes over names that the grammar lacks, since related grammars share their tables.
func (ks *kinds) each(list string, set func(*kind)) {
	for name := range strings.FieldsSeq(list) {
		if k := ks.byName[name]; k != nil {
			set(k)
		}
	}
}
