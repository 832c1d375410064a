package hints

import (
	"bytes"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/internal/word"
)

var (
	passwordInURL = group{rule: secret, reason: "Text that looks like a password in a URL", detail: passwordAt}

	passwordParameters = []group{{
		rule: secret, reason: "Text that looks like a password in a connection string", in: anySource | prose,
		where: anywhere, when: givesPassword, detail: passwordAt, phrases: "password|;pwd",
	}}
)

// passwordAt returns the password that a text starts with, after the sign that introduces it.
func passwordAt(rest []byte) []byte {
	rest = rest[min(1, len(rest)):]
	if end := bytes.IndexAny(rest, "@&;\"'` \t\r\\"); end >= 0 {
		return rest[:end]
	}
	return rest
}

func givesPassword(m *match, _ *surroundings) bool {
	if len(m.before) == 0 || !bytes.HasPrefix(m.rest, []byte("=")) || isPlaceholder(passwordAt(m.rest)) {
		return false
	}
	inURL := bytes.Contains(m.before, []byte("://"))
	switch sign := m.before[len(m.before)-1]; {
	case sign == ';' || m.text[0] == ';':
		return inURL || bytes.ContainsAny(m.before, "\"'")
	case sign == ' ': // PostgreSQL's list of keywords
		return m.region&inString != 0 && bytes.Contains(m.before, []byte("host="))
	default:
		return inURL && (sign == '?' || sign == '&')
	}
}

// findPasswordInURL looks for SCHEME://USER:PASSWORD@HOST, and for USER:PASSWORD@tcp(HOST) as Go's MySQL driver has
// it. The rest of its match starts at the colon.
func findPasswordInURL(line []byte) *match {
	const separators = "/ \t\"'`"
	for from := 0; ; {
		next := word.IndexByte(line[from:], '@')
		if next < 0 {
			return nil
		}
		// A password may have an @ of its own, so the host follows the last one.
		authority := line[from+next:]
		if end := bytes.IndexAny(authority, separators); end >= 0 {
			authority = authority[:end]
		}
		next += bytes.LastIndexByte(authority, '@')
		before := line[from+max(next-reach, 0) : from+next]
		from += next + 1
		slash := bytes.LastIndexAny(before, separators)
		if !bytes.HasSuffix(before[:slash+1], []byte("://")) && !bytes.HasPrefix(line[from:], []byte("tcp(")) {
			continue
		}
		user, password, _ := bytes.Cut(before[slash+1:], []byte(":"))
		// A password that is its user's name is the default of a service for development.
		if !isPlaceholder(password) && !bytes.Equal(user, password) {
			return &match{group: &passwordInURL, rest: before[slash+1+len(user):]}
		}
	}
}

var (
	placeholders = strings.Fields(
		`password passwd pass passw0rd secret token apikey key accesstoken changeme example test
		dummy fake redacted hidden masked xoauthbasic`,
	)
	placeholderStarts = list("your|my|some|the|db|test|example|dummy|fake|proxy")
	variableStarts    = list("$|%|:|(|#|+|..|…")
)

// isPlaceholder reports whether a password is a variable, a word that stands for one, or too short to be real.
func isPlaceholder(password []byte) bool {
	const shortest = 4
	isName := len(bytes.Trim(password, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")) == 0
	isEscape := len(password) > 1 && password[0] == '%' && '0' <= password[1] && password[1] <= '9'
	if len(password) < shortest || isName || bytes.ContainsAny(password, "{<[\\") ||
		startsWith(password, variableStarts) && !isEscape || bytes.Count(password, password[:1]) == len(password) {
		return true
	}
	letters := slices.DeleteFunc(bytes.ToLower(password), func(c byte) bool { return c == '_' || c == '-' })
	letters = bytes.TrimSuffix(letters, []byte("here"))
	rest, _ := after(letters, placeholderStarts)
	return slices.Contains(placeholders, string(letters)) || slices.Contains(placeholders, string(rest))
}
