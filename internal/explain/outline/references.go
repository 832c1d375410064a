package outline

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/explain/mentions"
	"github.com/quire-review/quire/internal/syntax"
)

// canRefer rules out the mentions that the language would never take for this symbol.
func (u *useFinder) canRefer(c *candidate, d *declared, isGone bool) bool {
	family := mentions.FamilyOf(d.in.Path)
	isMember := d.Parent != "" && !isConstructor(d)
	switch {
	case c.in == d.in && !isGone && d.FirstLine <= c.Line && c.Line <= d.LastLine && isCallable(d.Symbol):
		return false
	case strings.HasPrefix(d.Name, "#"):
		return c.in == d.in && c.Member
	case isSetter(d):
		return c.Member && c.Binds
	case family.BareMethods, strings.HasPrefix(d.Name, "["): // a computed name is not written after a dot
		return true
	case isMember:
		return c.Member && c.Package == "" || d.Kind != syntax.Method && c.in == d.in
	case family == mentions.Go:
		return canReferInGo(c, path.Dir(d.in.Path))
	case c.in == d.in:
		return !c.Member || isConstructor(d)
	}
	isOwn := u.ownNames[[2]string{c.Path, c.Name}] && !c.Member
	return !isOwn && (c.Package == "" || isModuleOf(d, c.Package))
}

func canReferInGo(c *candidate, folder string) bool {
	switch {
	case !c.Member:
		return path.Dir(c.Path) == folder
	case !token.IsExported(c.Name):
		return false
	case c.Package == "": // a value, or a package under another name
		return path.Dir(c.Path) != folder || strings.HasSuffix(c.Path, "_test.go")
	case folder == ".":
		return strings.Contains(c.Package, ".")
	}
	return path.Base(c.Package) == path.Base(folder)
}

// isModuleOf reports whether a word names a symbol's file, or a folder around that.
func isModuleOf(d *declared, word string) bool {
	stem, _ := mentions.Stem(d.in.Path)
	return strings.EqualFold(word, stem) || slices.Contains(strings.Split(d.in.Path, "/"), word)
}

// isOfAValue reports whether a mention seems to be the field of something, although the symbol belongs to nothing.
func isOfAValue(c *candidate, d *declared) bool {
	return c.Member && d.Parent == "" && c.Package == "" && !isModuleOf(d, c.Qualifier)
}

// seemsBroken judges a use that the change did not touch. Most of those are fine, as after a change of types alone, or
// mean something else.
func (u *useFinder) seemsBroken(c *candidate, s *Symbol, isGone bool) bool {
	was := s.was
	isNamedAfterType := was.Parent != "" && strings.EqualFold(c.Qualifier, was.Parent) // as in cart.add()
	mayMeanAnother := s.shared && !isNamedAfterType
	if isCallable(was.Symbol) && c.Arguments >= 0 && !was.Arity.Fits(c.Arguments) {
		return false
	}
	if !isGone {
		return c.Arguments >= 0 && !s.is.Arity.Fits(c.Arguments) && (!mayMeanAnother || was.Parent == "")
	}
	isImport := strings.Contains(c.Text, "import ") || strings.Contains(c.Text, "require(") ||
		strings.HasPrefix(c.Text, "use ")
	switch {
	case mayMeanAnother || isOfAValue(c, was) || isConstructor(was):
		return false
	case isCallable(was.Symbol):
		return c.Call || isImport
	}
	return !u.bound[keyOf(was)]
}
