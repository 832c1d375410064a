package rowhtml

import "unicode/utf8"

const hexDigits = "0123456789ABCDEF"

// AppendText appends text as HTML content. Whatever a browser would hide, reorder or replace becomes a visible mark.
func AppendText(dst, text []byte) []byte {
	start := 0
	for i := 0; i < len(text); {
		c := text[i]
		if c >= ' ' && c < 0x7F && c != '<' && c != '>' && c != '&' || c == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRune(text[i:])
		invalid := r == utf8.RuneError && size == 1
		if c >= utf8.RuneSelf && !invalid && !hidden(r, i > 0 && text[i-1] >= utf8.RuneSelf) {
			i += size
			continue
		}
		dst = append(dst, text[start:i]...)
		switch {
		case invalid:
			dst = append(dst, `<span class="mark" title="Not valid UTF-8">\x`...)
			dst = append(dst, hexDigits[c>>4], hexDigits[c&15])
			dst = append(dst, "</span>"...)
		case c == '<':
			dst = append(dst, "&lt;"...)
		case c == '>':
			dst = append(dst, "&gt;"...)
		case c == '&':
			dst = append(dst, "&amp;"...)
		default:
			dst = appendMark(dst, r)
		}
		i += size
		start = i
	}
	return append(dst, text[start:]...)
}

// hidden reports whether r has no glyph or changes how its neighbours are shown. Joiners and presentation selectors
// are ordinary spelling in emoji and in several scripts, so they count only after ASCII.
func hidden(r rune, afterNonASCII bool) bool {
	switch r {
	case 0x200C, 0x200D, 0xFE0E, 0xFE0F:
		return !afterNonASCII
	case 0xAD, 0x34F, 0x61C, 0x115F, 0x1160, 0x17B4, 0x17B5, 0x180E, 0x3164, 0xFEFF, 0xFFA0:
		return true
	}
	return r <= 0x9F ||
		r >= 0x200B && r <= 0x200F ||
		r >= 0x2028 && r <= 0x202E ||
		r >= 0x2060 && r <= 0x206F ||
		r >= 0xFE00 && r <= 0xFE0D ||
		r >= 0xFFF9 && r <= 0xFFFB ||
		r >= 0xE0000 && r <= 0xE0FFF
}

func appendMark(dst []byte, r rune) []byte {
	dst = append(dst, `<span class="mark">U+`...)
	shift := 12
	if r > 0xFFFF {
		shift = 16
	}
	for ; shift >= 0; shift -= 4 {
		dst = append(dst, hexDigits[r>>shift&15])
	}
	return append(dst, "</span>"...)
}

// appendCount is appendNumber with the thousands separated.
func appendCount(dst []byte, before string, n int64, after string) []byte {
	if n < 1000 {
		return appendNumber(dst, before, n, after)
	}
	dst = appendCount(dst, before, n/1000, ",")
	dst = append(dst, byte('0'+n/100%10), byte('0'+n/10%10), byte('0'+n%10))
	return append(dst, after...)
}
