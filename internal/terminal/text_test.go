package terminal_test

import (
	"strings"
	"testing"

	"github.com/quire-review/quire/internal/terminal"
)

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"naïve 日本 \ufffd":      "naïve 日本 \ufffd",
		"\x1b[2J\a\r\n\t":      `\x1b[2J\x07\x0d\x0a\x09`,
		"\x7f\u009b\u202e\x9b": `\x7f\u009b\u202e\x9b`,
	} {
		if got := terminal.Line(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	if got, want := string(terminal.JSON([]byte("[\"é\u009b\x7f\"]\n"))), "[\"é\\u009b\\u007f\"]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextWriterJoinsSplitCharacters(t *testing.T) {
	var got strings.Builder
	w := &terminal.TextWriter{To: &got}
	for _, b := range []byte("日\t😀\x1b\n\xe6") {
		if _, err := w.Write([]byte{b}); err != nil {
			t.Fatal(err)
		}
	}
	if err, want := w.Flush(), "日\t😀\\x1b\n\\xe6"; err != nil || got.String() != want {
		t.Errorf("got %q and %v, want %q", got.String(), err, want)
	}
}
