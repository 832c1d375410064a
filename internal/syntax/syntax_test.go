package syntax

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

// tokensOf returns each token as its letter, its line, "_" if it is spaced, and its text.
func tokensOf(stream []byte) (tokens []string) {
	for len(stream) > 0 {
		var e event
		if e, stream = nextEvent(stream); e.text != nil {
			tokens = append(
				tokens,
				fmt.Sprintf("%c%d%s%s", e.letter, e.first>>1, strings.Repeat("_", int(e.first&1)), e.text),
			)
		}
	}
	return tokens
}

func TestTokensHaveTheirLettersAndLines(t *testing.T) {
	for _, c := range []struct {
		path, source string
		want         []string
	}{
		{"a.js", "x = `a\n${b}`/* c\n d */", []string{"T1x", "O1_=", "Q1_`", "S1a\n", "O2_${", "T2b", "O2}", "E2`", "M2/* c", "N3_ d */"}},
		{"a.js", `/a b/g`, []string{"Q1/", "S1a b", "E1/g"}},
		{"a.py", "x=Rb'''a\nb''' 'c'", []string{"T1x", "O1=", `Q1rb"`, "S1a\n", "S2_b", `E2rb"`, `Q2_"`, "S2c", `E2"`}},
		{"a.c", "#define A b \\\n c\n", []string{"O1#define", "T1_A", "L1_b", "L2_c"}},
		{"a.rs", "/// a\nuse b;", []string{"M1/// a", "O2_use", "T2_b", "O2;"}},
		{"a.go", "// only a comment", []string{"M1// only a comment"}},
	} {
		if got := tokensOf(read(t, c.path, c.source, "").Before); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.source, got, c.want)
		}
	}
}

func TestEachStatementOfABlockIsMarked(t *testing.T) {
	var got []byte
	for _, e := range describe(t, read(t, "a.js", "switch (a) { case 1: b; c }", "").Before) {
		got = append(got, e[0])
	}
	if want := "{;(O(OTO){O;{OTO;(T);(T))O)))"; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnAbsentSideGivesAnEmptyStream(t *testing.T) {
	if result := read(t, "a.py", "", "a"); len(result.Before) != 0 || len(result.After) == 0 || result.Skipped != 0 {
		t.Errorf("got %+v, want only a stream after", result)
	}
}

func TestMarksAndCRLFReadLikeACleanFile(t *testing.T) {
	source := "# a\nx = '''b\nc''' + \\\n  d\n"
	result := read(t, "a.py", source, "\uFEFF"+strings.ReplaceAll(source, "\n", "\r\n"))
	if result.Skipped != 0 || !bytes.Equal(result.Before, result.After) {
		t.Errorf("got %q and %q with reason %d, want the same", result.Before, result.After, result.Skipped)
	}
}

func TestFilesAreSkippedWithTheirReason(t *testing.T) {
	for _, c := range []struct {
		name, path, source string
		want               Reason
	}{
		{"unknown extension", "a.txt", "a", NoGrammar},
		{"unclosed bracket", "a.go", "func f( {", SyntaxError},
		{"unclosed string", "a.rb", `"a`, SyntaxError},
		{"lone CR", "a.py", "# a\rb()", SyntaxError},
		{"zero byte", "a.c", "int a;\x00", SyntaxError},
		{"too long", "a.json", strings.Repeat(" ", maxSourceBytes) + "1", TooComplex},
		{"too deep", "a.json", strings.Repeat("[", 5000) + strings.Repeat("]", 5000), TooComplex},
		{"too much memory", "a.js", strings.Repeat("a;", maxSourceBytes/2), TooComplex},
		{"too much work", "a.py", "if a:\n b\n" + strings.Repeat(" # c\n", 20000) + " d\n", TooComplex},
		{"types in JavaScript", "a.js", "let a: B = <c/>", 0},
		{"C in a header", "a.h", "int f(a) int a; { return a; }", 0},
		{"invalid UTF-8 in a string", "a.js", "'\xff\xc3'", 0},
		{"a long list", "a.json", "[" + strings.Repeat("1,", 50000) + "1]", 0},
		{"after a trap", "a.js", "a", 0},
	} {
		result := read(t, c.path, "", c.source)
		if result.Skipped != c.want || (result.After == nil) != (c.want != 0) {
			t.Errorf(
				"%s: got reason %d and %d bytes, want reason %d",
				c.name,
				result.Skipped,
				len(result.After),
				c.want,
			)
		}
	}
}

func TestBothSidesUseOneGrammar(t *testing.T) {
	got := read(t, "a.js", "let a = 1", "let a: B = 1").Before
	if want := read(t, "a.tsx", "let a = 1", "").Before; !bytes.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACancelledContextIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, "a.go", nil, []byte("package a")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func TestConcurrentReadsKeepTheirTextsApart(t *testing.T) {
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			name := fmt.Sprint("concurrent", i)
			result, err := Read(t.Context(), []string{"a.py", "a.rb"}[i%2], nil, []byte(name))
			if got := tokensOf(result.After); err != nil || !slices.Equal(got, []string{"T1" + name}) {
				t.Errorf("got %q and %v, want %s", got, err, name)
			}
		})
	}
	group.Wait()
}

func TestTheCacheStaysWithinItsBudget(t *testing.T) {
	var c sideCache
	large := side{stream: make([]byte, cacheBytes/10)}
	for i := range byte(50) {
		c.put(cacheKey{sum: [32]byte{i}}, large)
	}
	if held := len(c.recent) + len(c.older); held > 10 {
		t.Errorf("got %d entries, want at most 10", held)
	}
	if _, found := c.get(cacheKey{sum: [32]byte{49}}); !found {
		t.Error("the last entry is gone")
	}
}

// A misspelt kind would be passed over in silence.
func TestTablesNameKindsThatExist(t *testing.T) {
	known := map[*language]map[string]bool{}
	for extension, grammars := range grammarsByExtension {
		g := grammars[0]
		read(t, "a"+extension, "1", "")
		if known[g.language] == nil {
			known[g.language] = map[string]bool{}
		}
		for name := range g.kinds.byName {
			known[g.language][name] = true
		}
	}
	for l, names := range known {
		lists := []string{
			l.comments,
			l.blocks,
			l.headedBlocks,
			l.spliced,
			l.interpolations,
			l.infix,
			l.imports.kinds,
			l.imports.lists,
		}
		for _, level := range l.precedence {
			lists = append(lists, level.kinds)
		}
		for _, r := range l.rules {
			lists = append(lists, r.kinds)
		}
		for _, w := range l.writers {
			lists = append(lists, w.kinds)
		}
		for name := range strings.FieldsSeq(strings.Join(lists, " ")) {
			if !names[name] {
				t.Errorf("no kind is named %s in the grammar with %.30q", name, l.blocks)
			}
		}
	}
}
