package readable

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// printed gives each row as its sign and its text.
func printed(blocks []Block) string {
	var out strings.Builder
	signs := map[string]string{added: "+", deleted: "-", changed: "~", unchanged: " "}
	for _, row := range (&Form{Blocks: blocks}).Rows()[1:] {
		fmt.Fprintf(&out, "%s%s\n", signs[row.Kind], row.Text)
	}
	return out.String()
}

func wantPrinted(t *testing.T, blocks []Block, err error, want string) {
	t.Helper()
	got := printed(blocks)
	if err != nil {
		got = "refused: " + err.Error() + "\n"
	}
	if want = strings.TrimPrefix(want, "\n") + "\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func both(before, after string) [2][]byte { return [2][]byte{[]byte(before), []byte(after)} }

func minified(statements int) string {
	var text strings.Builder
	for i := range statements {
		fmt.Fprintf(&text, "f(%d);", i)
	}
	return text.String()
}

func editOf(before, after string) []Block {
	return editedLines(numberedLines([]byte(before), 1), numberedLines([]byte(after), 1))
}

func TestShowsTwoChangesInALongLine(t *testing.T) {
	dots := strings.Repeat(".", 27_000)
	line := func(version string) string { return "a " + version + dots + " b " + version + dots + "\n" }
	near := dots[:contextBytes]
	wantPrinted(t, editOf(line("v1"), line("v2")), nil, `
-a [-v1-]`+near+`
+a {+v2+}`+near+`
… 26,923 unchanged characters
-`+near[3:]+` b [-v1-]`+near+`
+`+near[3:]+` b {+v2+}`+near+`
… 26,960 unchanged characters`)
}

func TestFindsItsWayAfterALongInsertion(t *testing.T) {
	text := minified(100_000)
	inserted := strings.Repeat("f(g);", 2000)
	changedBytes := 0
	for _, e := range changedWords([]byte(text), []byte(text[:5000]+inserted+text[5000:]+"!")) {
		changedBytes += e.To - e.From + e.NewTo - e.NewFrom
	}
	if want := len(inserted) + 1; changedBytes < want || changedBytes > want+20 {
		t.Errorf("got %d changed bytes, want about %d", changedBytes, want)
	}
}

func TestFindsChangesAtBothEndsOfATextThatRepeatsItself(t *testing.T) {
	zeros := strings.Repeat("0,", maxComparedBytes/2)
	if got := changedWords([]byte("1,"+zeros+"1"), []byte("2,"+zeros+"2")); len(got) != 2 {
		t.Errorf("got %v, want two edits", got)
	}
}

func TestNarrowsAChangeInOneLongWord(t *testing.T) {
	word := strings.Repeat("0123456789abcdef", 1000)
	got := changedWords([]byte(word+"a"+word), []byte(word+"b"+word))
	if len(got) != 1 || got[0].From != len(word) || got[0].To != len(word)+1 {
		t.Errorf("got %v, want the one byte at %d", got, len(word))
	}
}

// All that is not marked must be the same on both sides, and all characters must be shown or counted.
func TestExcerptsAccountForEveryCharacter(t *testing.T) {
	alphabet := []string{"a", "bc", "é", "日本", " ", ";", "(", "12", "😀"}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var before, after strings.Builder
		for i := range 8000 {
			piece := alphabet[random.IntN(len(alphabet))]
			if i > 4000 && random.IntN(300) == 0 {
				piece = "\n"
			}
			for _, side := range []*strings.Builder{&before, &after} {
				if random.IntN(int(seed)*5+20) > 0 {
					side.WriteString(piece)
				}
			}
		}
		counted, unmarked := map[string]int{}, map[string]string{}
		for _, block := range editOf(before.String(), after.String()) {
			var skipped int
			if _, err := fmt.Sscan(strings.ReplaceAll(block.Text, ",", ""), &skipped); err == nil {
				counted[deleted] += skipped
				counted[added] += skipped
			}
			for _, part := range block.Parts {
				if !utf8.ValidString(part.Text) {
					t.Fatalf("seed %d: a character is cut in %q", seed, part.Text)
				}
				counted[block.Change] += utf8.RuneCountInString(part.Text)
				if part.Change == "" {
					unmarked[block.Change] += part.Text
				}
			}
		}
		for change, text := range map[string]string{deleted: before.String(), added: after.String()} {
			if want := utf8.RuneCountInString(text) - strings.Count(text, "\n"); counted[change] != want {
				t.Fatalf("seed %d: got %d %s characters, want %d", seed, counted[change], change, want)
			}
		}
		if unmarked[deleted] != unmarked[added] {
			t.Fatalf("seed %d: the unmarked text differs", seed)
		}
	}
}

func utf16LE(text string) string {
	var out bytes.Buffer
	for _, r := range "\ufeff" + text {
		out.Write([]byte{byte(r), byte(r >> 8)})
	}
	return out.String()
}

func TestDecodes(t *testing.T) {
	for name, c := range map[string]struct{ before, after, encoding, want string }{
		"UTF-16":               {utf16LE("a\né\n"), utf16LE("a\nü\n"), "", " a\n-é\n+ü"},
		"an added file":        {"", "\xfe\xff\x00a", "", "+a"},
		"a named encoding":     {"\x93\xfa\n", "\x96\x7b\n", "Shift_JIS", "-日\n+本"},
		"a mark before a name": {utf16LE("a\n"), utf16LE("b\n"), "cp1252", "-a\n+b"},
		"a lost final newline": {utf16LE("a\n"), utf16LE("a"), "", "-a\n+a\nThe file no longer ends with a newline."},
		"an unknown encoding":  {"\xe9", "\xe8", "klingon", `refused: Quire does not know the encoding "klingon" that .gitattributes names`},
		"UTF-32":               {"", "\xff\xfe\x00\x00a\x00\x00\x00", "", "refused: it is not text in UTF-16LE with a byte order mark"},
		"a change of encoding alone": {"é\n", utf16LE("é\n"), "", `
The encoding changes from UTF-8 to UTF-16LE with a byte order mark.
The text is the same, but the bytes differ.`},
		"bytes that do not decode": {utf16LE("\ufffd"), "\xff\xfe\x00\xd8", "", `
Some bytes of the new side do not read exactly as UTF-16LE with a byte order mark. A change among them may not show.
The text is the same, but the bytes differ.`},
	} {
		t.Run(name, func(t *testing.T) {
			_, blocks, err := compareDecoded(both(c.before, c.after), c.encoding)
			wantPrinted(t, blocks, err, c.want)
		})
	}
}
