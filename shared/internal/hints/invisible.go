package hints

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/internal/word"
)

// invisibleIn names the first character that has no glyph, or that reorders or overwrites its neighbours.
func invisibleIn(text []byte) string {
	text = bytes.TrimRight(unindented(text), "\r")
	var previous rune // 0 after a character that is ASCII
	for i := 0; i < len(text); {
		if i+word.Size <= len(text) {
			if w := word.At(text, i); w&word.Highs|word.Below(w, ' ') == 0 {
				i, previous = i+word.Size, 0
				continue
			}
		}
		if c := text[i]; c < utf8.RuneSelf && (c >= ' ' || c == '\t' || c == '\f') {
			i, previous = i+1, 0
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		if what := unseen(r, previous, text[i+size:]); what != "" {
			return fmt.Sprintf("%s character U+%04X", what, r)
		}
		i, previous = i+size, r
	}
	return ""
}

// unseen lets pass what is ordinary spelling in emoji and in several scripts.
func unseen(r, previous rune, rest []byte) string {
	const keycap, blackFlag = "\u20E3", 0x1F3F4
	switch {
	case r < 0xA0:
		return "Control"
	case r < 0x34F:
		return ""
	case r == 0x200C, r == 0x200D, r == 0x200E, r == 0x200F, r == 0x61C, unicode.Is(unicode.Variation_Selector, r):
		joins := previous != 0 && previous != r && (r == 0x200D || !unicode.Is(unicode.Variation_Selector, previous))
		if joins || bytes.HasPrefix(rest, []byte(keycap)) {
			return ""
		}
		return "Invisible"
	case unicode.Is(unicode.Bidi_Control, r):
		return "Bidirectional control"
	case isTag(r):
		if (previous == blackFlag || isTag(previous)) && endsFlag(r, rest) {
			return ""
		}
		return "Invisible"
	case r == 0x200B, r == 0x2028, r == 0x2029, r == 0xFEFF, r == 0x180E, 0x2060 <= r && r <= 0x206F,
		0xFFF9 <= r && r <= 0xFFFB, unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r):
		return "Invisible"
	}
	return ""
}

func isTag(r rune) bool { return 0xE0000 <= r && r <= 0xE007F }

// endsFlag reports whether a tag is among the few that spell a region's flag, and not a hidden message.
func endsFlag(r rune, rest []byte) bool {
	const cancel, longest = 0xE007F, 6 * utf8.UTFMax
	next, _ := utf8.DecodeRune(rest)
	if r == cancel {
		return !isTag(next)
	}
	return bytes.ContainsRune(rest[:min(len(rest), longest)], cancel)
}
