package worddiff

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestCompare(t *testing.T) {
	var d Differ
	unmarked := strings.NewReplacer("«", "", "»", "")
	for _, want := range [][2]string{
		{"«log».«Printf»(first, second)", "«slog».«Info»(first, second)"},
		{"total := «count» + 1", "total := «counter» + 1"},
		{"call(a, b)", "call(a, b«, c»)"},
		{"«\t»return naïve«\r»", "«    »return naïve"},
		{"nothing alike here", "entirely other words"},
		{"open(a, b);", "wait(c, d);"},
		{"\treturn x", "\t«\t»return x"},
		{"", ""},
		{"明日の会議は午«前»十時から", "明日の会議は午«後»十時から"},
		{"我们«明»天在Go里开会", "我们«今»天在Go里开会"},
		{"ฉันกิน«ข้»าวเย็น", "ฉันกิน«ข่»าวเย็น"},
		{"これは«か\u3099»きです", "これは«か»きです"},
		{"un «cafe\u0301» noir", "un «cafe» noir"},
		{"это «старый» текст", "это «новый» текст"},
		{"by «👩\u200d💻» today", "by «👩\u200d🔬» today"},
	} {
		a, b := unmarked.Replace(want[0]), unmarked.Replace(want[1])
		inA, inB, _ := d.Compare([]byte(a), []byte(b))
		if got := [2]string{marked(a, inA), marked(b, inB)}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if !SameButForSpace([]byte("\ta( b )\r"), []byte("a(b)")) || SameButForSpace([]byte("a b"), []byte("a c")) {
		t.Error("white space is misjudged")
	}
}

func TestMarksCoverTheChangeAndKeepCharactersWhole(t *testing.T) {
	pieces := []string{"a", "bc", " ", "\t", "(", "é", "è", "前", "剎", "ก", "\u0e49", "\u0301", "😀", "😁"}
	random := rand.New(rand.NewPCG(3, 4))
	var d Differ
	for range 5000 {
		var texts [2]string
		for range random.IntN(30) {
			piece := pieces[random.IntN(len(pieces))]
			for side := range texts {
				if random.IntN(8) > 0 {
					texts[side] += piece
				}
			}
		}
		inA, inB, common := d.Compare([]byte(texts[0]), []byte(texts[1]))
		var unmarked [2]string
		for side, spans := range [2][]Span{inA, inB} {
			text, done := texts[side], 0
			for _, span := range spans {
				for _, at := range []int{span.Start, span.End} {
					next, _ := utf8.DecodeRuneInString(text[at:])
					if !utf8.ValidString(text[:at]) || unicode.IsMark(next) && at > 0 && !isBlank(text[at-1]) {
						t.Fatalf("a character is cut: %q", marked(text, spans))
					}
				}
				unmarked[side] += text[done:span.Start]
				done = span.End
			}
			unmarked[side] += text[done:]
		}
		if common > 0 && unmarked[0] != unmarked[1] {
			t.Fatalf("a change is not marked: %q, %q", marked(texts[0], inA), marked(texts[1], inB))
		}
	}
}

func marked(text string, spans []Span) string {
	for _, span := range slices.Backward(spans) {
		text = text[:span.Start] + "«" + text[span.Start:span.End] + "»" + text[span.End:]
	}
	return text
}
