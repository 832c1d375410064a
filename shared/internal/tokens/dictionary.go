package tokens

import (
	"strconv"
	"strings"
	"unicode"
)

// The words that are no names, of all languages together.
var reserved = []struct {
	class Class
	words string
}{
	{Literal, "true false True False TRUE FALSE null nil None NULL nullptr undefined"},
	{Sign, "not and or is in instanceof"},
	{Keyword, `if else elif elsif unless for while until do switch case return break continue goto throw raise try catch except finally
		yield await async defer func function def fn class struct interface enum var let const static public private protected
		import package using include typeof lambda`},
}

// Dictionary numbers the texts of tokens. Its zero value is ready.
type Dictionary struct {
	numbers map[string]int32
	texts   []string
	classes []Class // of the reserved words, which follow the single bytes
}

const singleBytes = 256

func (d *Dictionary) start() {
	d.numbers = map[string]int32{}
	for b := range singleBytes {
		d.texts = append(d.texts, string([]byte{byte(b)}))
	}
	for _, group := range reserved {
		for word := range strings.FieldsSeq(group.words) {
			d.ID([]byte(word), group.class)
			d.classes = append(d.classes, group.class)
		}
	}
}

// Len returns how many texts there are.
func (d *Dictionary) Len() int { return max(len(d.texts), singleBytes) }

// ID returns the token with a text.
func (d *Dictionary) ID(text []byte, class Class) ID {
	if len(text) == 1 {
		return single(text[0], class)
	}
	number, known := d.numbers[string(text)]
	if !known {
		if d.numbers == nil {
			d.start()
			return d.ID(text, class)
		}
		number = int32(len(d.texts))
		d.texts = append(d.texts, string(text))
		d.numbers[d.texts[number]] = number
	}
	return ID(number)<<classBits | ID(class)
}

// word returns a run of letters and digits as a token of a class, unless it is a number or reserved. Outside code
// only literals are reserved.
func (d *Dictionary) word(text []byte, class Class) ID {
	id := d.ID(text, class)
	if isDigit(text[0]) {
		return id.As(Literal)
	}
	if i := id.Word() - singleBytes; i >= 0 && i < len(d.classes) && (class == Name || d.classes[i] == Literal) {
		return id.As(d.classes[i])
	}
	return id
}

// Text returns a token's text.
func (d *Dictionary) Text(id ID) string {
	if d.numbers == nil {
		d.start()
	}
	return d.texts[id.Word()]
}

const maxExcerpt = 48 // characters

// Excerpt writes some tokens as one short line in which every character can be seen.
func (d *Dictionary) Excerpt(t *Text, start, end int) string {
	var shown []rune
	for i := start; i < end && len(shown) <= maxExcerpt; i++ {
		if len(shown) > 0 && shown[len(shown)-1] != ' ' && (t.Spaced[i] || t.IDs[i].Class() == Space) {
			shown = append(shown, ' ')
		}
		if t.IDs[i].Class() == Space {
			continue
		}
		for _, char := range d.Text(t.IDs[i]) {
			if shown = appendVisible(shown, char); len(shown) > maxExcerpt {
				break
			}
		}
	}
	if len(shown) > maxExcerpt {
		shown = append(shown[:maxExcerpt], '…')
	}
	if trimmed := strings.TrimSpace(string(shown)); trimmed != "" {
		return trimmed
	}
	return strings.Repeat("␣", min(end-start, 1))
}

func appendVisible(text []rune, char rune) []rune {
	switch {
	case char == '\n':
		return append(text, '↵')
	case char == '\t':
		return append(text, '⇥')
	case unicode.IsPrint(char):
		return append(text, char)
	}
	return append(text, []rune(strings.Trim(strconv.QuoteRuneToASCII(char), "'"))...)
}
