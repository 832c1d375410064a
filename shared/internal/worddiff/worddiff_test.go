package worddiff

import (
	"slices"
	"strings"
	"testing"
)

func TestChanges(t *testing.T) {
	var d Differ
	unmarked := strings.NewReplacer("«", "", "»", "")
	for _, want := range [][2]string{
		{"«log».«Printf»(first, second)", "«slog».«Info»(first, second)"},
		{"total := «count» + 1", "total := «counter» + 1"},
		{"call(a, b)", "call(a, b«, c»)"},
		{"«\t»return naïve«\r»", "«    »return naïve"},
		{"nothing alike here", "entirely other words"},
		{"", ""},
	} {
		a, b := unmarked.Replace(want[0]), unmarked.Replace(want[1])
		inA, inB := d.Changes([]byte(a), []byte(b))
		if got := [2]string{marked(a, inA), marked(b, inB)}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if !SameButForSpace([]byte("\ta( b )\r"), []byte("a(b)")) || SameButForSpace([]byte("a b"), []byte("a c")) {
		t.Error("white space is misjudged")
	}
}

func marked(text string, spans []Span) string {
	for _, span := range slices.Backward(spans) {
		text = text[:span.Start] + "«" + text[span.Start:span.End] + "»" + text[span.End:]
	}
	return text
}
