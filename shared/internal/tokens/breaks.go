package tokens

// endsStatement reports whether the break after a line of code can have meaning.
func (x *lexer) endsStatement() bool {
	switch x.language.breaks {
	case pythonBreaks:
		return len(x.brackets) == 0
	case scriptBreaks:
		inner := x.innerBracket().sign
		return inner != '(' && inner != '[' && x.canEndStatement(x.lastCode)
	case goBreaks:
		return x.canEndStatement(x.lastCode)
	default:
		return false
	}
}

func (x *lexer) canEndStatement(id ID) bool {
	if id.Class() != Sign || id.Nesting() < 0 {
		return true
	}
	return x.dictionary.Has(id, "++", "--", ">", "!") || byteKinds[x.dictionary.Text(id)[0]] == letterByte
}

func (x *lexer) innerBracket() bracket {
	if len(x.brackets) == 0 {
		return bracket{}
	}
	return x.brackets[len(x.brackets)-1]
}

// followBrackets comes before a sign is added. It takes back a line break or a comma which that sign makes needless.
func (x *lexer) followBrackets(sign ID) {
	inHunk := len(x.IDs) > x.hunkStart
	if inHunk && x.last() == lineBreak && x.joinsLines(sign) {
		x.takeBack()
	}
	open := len(x.brackets) - 1
	switch {
	case sign.Nesting() > 0:
		x.brackets = append(x.brackets, bracket{byte(sign.Word()), x.opensList(sign)})
	case sign.Nesting() < 0 && open >= 0:
		if x.brackets[open].list && x.endsInSpareComma() {
			x.takeBack()
		}
		x.brackets = x.brackets[:open]
	}
}

// joinsLines reports whether a line that starts with a sign means the same as if it went on with the line above.
func (x *lexer) joinsLines(sign ID) bool {
	if x.language.breaks != goBreaks && x.language.breaks != scriptBreaks {
		return false
	}
	if sign.Nesting() < 0 {
		return true
	}
	return x.language.breaks == scriptBreaks && x.lastCode.Class() != Keyword &&
		x.dictionary.Has(sign, ".", "?.", "?", "&&", "||", "??")
}

// opensList leaves out the brackets in which a last comma would make a tuple: in Python and Rust, round ones that are
// no call's, and Python's around an index.
func (x *lexer) opensList(sign ID) bool {
	if !x.language.trailingCommas {
		return false
	}
	if sign.Is('{') || x.language.breaks == goBreaks || x.language.breaks == scriptBreaks {
		return true
	}
	if sign.Is('[') {
		return x.lastCode.Class() == Keyword || x.lastCode.Class() == Sign && x.lastCode.Nesting() >= 0
	}
	callee := x.lastCode.Class() == Name && !x.dictionary.Has(x.lastCode, "assert", "del", "with", "as", "match", "mut")
	return !x.spaced && (callee || x.lastCode.Is('!'))
}

// endsInSpareComma leaves out the comma after a hole in an array.
func (x *lexer) endsInSpareComma() bool {
	if !x.last().Is(',') {
		return false
	}
	before := x.IDs[len(x.IDs)-2]
	return !before.Is(',') && before.Nesting() <= 0
}
