package model

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The most bytes in each kind of text.
const (
	MaxNameBytes    = 200
	MaxSummaryBytes = 16 << 10
)

// CheckName accepts one line of text for a name. what says which name, for the error.
func CheckName(what, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return BadRequest("%s is missing", what)
	case len(name) > MaxNameBytes:
		return BadRequest("%s is longer than %d bytes", what, MaxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, isUnseen):
		return BadRequest("%s holds a control character or is not UTF-8", what)
	}
	return nil
}

// CheckOptionalName is CheckName for a name that may be left out.
func CheckOptionalName(what, name string) error {
	if name == "" {
		return nil
	}
	return CheckName(what, name)
}

func isUnseen(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// CheckRoom accepts a name whose slashes survive as the path of a URL.
func CheckRoom(name string) error {
	if err := CheckName("the room", name); err != nil {
		return err
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part == "." || part == ".." {
			return BadRequest(`the room %q has an empty part, "." or ".." between its slashes`, name)
		}
	}
	return nil
}

// CheckText accepts prose of up to limit bytes, which may be empty.
func CheckText(what, text string, limit int) error {
	switch {
	case len(text) > limit:
		return BadRequest("%s is longer than %d bytes", what, limit)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return BadRequest("%s holds a NUL or is not UTF-8", what)
	}
	return nil
}

// Fit makes text that nobody typed for Quire, such as a commit message, pass CheckText. A cut ends in "…".
func Fit(text string, limit int) string {
	const cut = "…"
	text = strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(cut)], "") + cut
}

// FitName is Fit for a name, which may stay empty.
func FitName(name string) string {
	return Fit(strings.TrimSpace(strings.Map(func(r rune) rune {
		if isUnseen(r) {
			return ' '
		}
		return r
	}, name)), MaxNameBytes)
}

// Hash returns the SHA-256 of a text, in hex.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
