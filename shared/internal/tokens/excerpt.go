package tokens

import (
	"strconv"
	"strings"
	"unicode"
)

const maxExcerpt = 48 // characters

// Excerpt writes some tokens as one short line in which every character can be seen.
func (d *Dictionary) Excerpt(t *Text, start, end int) string {
	var shown []rune
	for i := start; i < end && len(shown) <= maxExcerpt; i++ {
		if len(shown) > 0 && t.Start(t.LineOf(i)) == i && shown[len(shown)-1] != '↵' {
			shown = append([]rune(strings.TrimRight(string(shown), " ")), ' ', '↵')
		}
		if len(shown) > 0 && shown[len(shown)-1] != ' ' && (t.Spaced[i] || t.IDs[i].Class() == Space) {
			shown = append(shown, ' ')
		}
		if t.IDs[i].Class() == Space {
			continue
		}
		for _, char := range string(d.Text(t.IDs[i])) {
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
