package diff

import "strings"

func unquote(name string) string {
	if text, rest, ok := cutQuoted(name); ok && rest == "" {
		return text
	}
	return name
}

// cutQuoted reads a name in C quotes from the start of s. Unlike strconv it keeps bytes that are not UTF-8.
func cutQuoted(s string) (name, rest string, ok bool) {
	const escapes, escaped = "abtnvfr", "\a\b\t\n\v\f\r"
	if !strings.HasPrefix(s, `"`) {
		return "", s, false
	}
	var text []byte
	for i := 1; i < len(s); i++ {
		b := s[i]
		switch {
		case b == '"':
			return string(text), s[i+1:], true
		case b != '\\' || i+1 == len(s):
		case i+3 < len(s) && s[i+1]-'0' < 4 && s[i+2]-'0' < 8 && s[i+3]-'0' < 8:
			b = (s[i+1]-'0')<<6 | (s[i+2]-'0')<<3 | (s[i+3] - '0')
			i += 3
		default:
			i++
			if b = s[i]; strings.IndexByte(escapes, b) >= 0 {
				b = escaped[strings.IndexByte(escapes, b)]
			}
		}
		text = append(text, b)
	}
	return "", s, false
}
