package search

import (
	"regexp/syntax"
	"unicode"
	"unicode/utf8"
)

const maxNeedles = 16

// required returns needles of which every match of re holds at least one, or nil if it knows none.
func required(re *syntax.Regexp) (best []needle) {
	switch re.Op {
	case syntax.OpLiteral:
		return requiredOfLiteral(re.Rune, re.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0])
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if found := required(sub); worth(found) > worth(best) {
				best = found
			}
		}
		return best
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			found := required(sub)
			if best = append(best, found...); found == nil || len(best) > maxNeedles {
				return nil
			}
		}
		return best
	default:
		return nil
	}
}

// worth prefers long needles, and then few.
func worth(needles []needle) int {
	if len(needles) == 0 {
		return 0
	}
	shortest := len(needles[0].text)
	for i := range needles {
		shortest = min(shortest, len(needles[i].text))
	}
	return (shortest+1)*maxNeedles - len(needles)
}

// requiredOfLiteral takes the longest part that a needle can stand for, or else all cases of one letter.
func requiredOfLiteral(runes []rune, folded bool) (needles []needle) {
	var longest []rune
	start := 0
	for i, r := range runes {
		if r == utf8.RuneError || folded && foldsBeyondASCII(r) { // U+FFFD also matches invalid bytes
			start = i + 1
		} else if i+1-start > len(longest) {
			longest = runes[start : i+1]
		}
	}
	if len(string(longest)) > 1 || len(longest) == len(runes) {
		return []needle{newNeedle(string(longest), folded)}
	}
	if runes[0] == utf8.RuneError {
		return nil
	}
	for r := runes[0]; needles == nil || r != runes[0]; r = unicode.SimpleFold(r) {
		needles = append(needles, newNeedle(string(r), false))
	}
	return needles
}

func foldsBeyondASCII(r rune) bool {
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		if max(r, other) >= utf8.RuneSelf {
			return true
		}
	}
	return false
}
