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
		x.brackets = append(x.brackets, bracket{sign: byte(sign.Word())})
	case open < 0:
	case sign.Is(','):
		x.brackets[open].commas++
	case sign.Nesting() < 0:
		if x.last().Is(',') && x.commaIsOptional(x.brackets[open]) {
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
	return x.language.breaks == scriptBreaks && x.dictionary.Has(sign, ".", "?.", "?", "&&", "||", "??")
}

// commaIsOptional keeps the comma that makes a tuple of one item, and the one after a hole in an array.
func (x *lexer) commaIsOptional(around bracket) bool {
	before := x.IDs[len(x.IDs)-2]
	if !x.language.trailingCommas || before.Is(',') || before.Nesting() > 0 {
		return false
	}
	return around.commas > 1 || around.sign == '{' || x.language.breaks == goBreaks || x.language.breaks == scriptBreaks
}
