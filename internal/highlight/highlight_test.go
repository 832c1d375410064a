package highlight

import (
	"context"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/shared/rowhtml"
)

// layouts renders lines of a patch, each starting with its marker, unified and side by side.
func layouts(patch ...string) []string {
	kinds := map[byte]diff.Kind{'+': diff.KindAdded, '-': diff.KindDeleted, ' ': diff.KindContext, '@': diff.KindHunk}
	lines, pairs := make([]page.Line, len(patch)), make([]page.Pair, len(patch))
	for i, text := range patch {
		size := int64(len(text) - 1)
		lines[i] = page.Line{
			Kind:       kinds[text[0]],
			Before:     1,
			After:      1,
			Text:       []byte(text[1:]),
			TextEnd:    size,
			TextLength: size,
		}
		switch pairs[i] = (page.Pair{Left: &lines[i], Right: &lines[i]}); text[0] {
		case '-':
			pairs[i].Right, lines[i].Side = nil, diff.LeftSide
		case '+':
			pairs[i].Left, lines[i].Side = nil, diff.RightSide
			if i > 0 && patch[i-1][0] == '-' {
				lines[i].Partner, lines[i-1].Partner = &lines[i-1], &lines[i]
			}
		}
	}
	file := &diff.File{Path: "a"}
	return []string{
		string(rowhtml.AppendRows(nil, file, lines, "?")),
		string(rowhtml.AppendPairs(nil, file, pairs, "?")),
	}
}

func TestTokensGetClasses(t *testing.T) {
	for name, c := range map[string]struct {
		patch []string
		want  string
	}{
		"keyword":           {[]string{"+return 1"}, `<span class="tk">return</span> <span class="tn">1</span>`},
		"entities":          {[]string{`+x("<&")`}, `<span class="ts">"&lt;&amp;"</span>`},
		"marks":             {[]string{"+// a\u202eb"}, `<span class="tc">// a</span><span class="mark">U+202E</span><span class="tc">b</span>`},
		"words":             {[]string{"-return x + 1", "+return x + 2"}, `<span class="word"><span class="tn">2</span></span>`},
		"across lines":      {[]string{" /* a", "-return", " */"}, `<code><span class="tc">return</span></code>`},
		"sides lexed apart": {[]string{"-/* a", " ", "+return", "-*/"}, `<span class="tk">return</span>`},
		"hunks afresh":      {[]string{" /* a", "@@", " return", " */"}, `<span class="tk">return</span>`},
	} {
		for _, html := range layouts(c.patch...) {
			if got := Rows(t.Context(), "dir/a.go", html, math.MaxInt); !strings.Contains(got, c.want) {
				t.Errorf("%s: no %s in %s", name, c.want, got)
			}
		}
	}
}

func TestRowsStayPlain(t *testing.T) {
	html, long := layouts("+return 1")[0], layouts("+return " + strings.Repeat("1+", maxLineBytes))[0]
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, same := range map[string]bool{
		"unknown language": Rows(t.Context(), "a.unheard-of", html, 9) == html,
		"out of time":      Rows(ended, "a.go", html, 9) == html,
		"long line":        Rows(t.Context(), "a.go", long, 9) == long,
		"past the limit":   strings.Count(Rows(t.Context(), "a.go", html+html, 1), `"tk"`) == 1,
	} {
		if !same {
			t.Errorf("%s: got colour", name)
		}
	}
}

func TestLanguageAgreesWithChroma(t *testing.T) {
	for _, name := range strings.Fields("a.go a.test.ts a.h a.py Makefile Dockerfile CMakeLists.txt a.json a.yml .bashrc a.md a.rs a.sql a.m") {
		if got, want := Language("src/"+name), lexers.Match(name).Config().Name; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if got := Language("notes.txt"); got != "" {
		t.Errorf("plain text is %q", got)
	}
}

func TestGatheredLexersLexAsChromasDo(t *testing.T) {
	const source = "# Title\nfunc f(x int) { return \"a\" + 12 } // c\n<a href='b'>SELECT $x</a>\nkey: [true]\n"
	for _, name := range strings.Fields("a.go a.ts a.tsx a.c a.py a.rb a.rs a.java a.html a.css a.md a.yml a.sh a.sql Makefile") {
		got, err := classesOf(t.Context(), lexerFor(name), source)
		want, wantErr := classesOf(t.Context(), lexers.Match(name), source)
		if err != nil || wantErr != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q (%v), want %q (%v)", name, got, err, want, wantErr)
		}
	}
}

func TestALexerThatGoesRoundInACircleIsGivenUpOn(t *testing.T) {
	if html := layouts("+# Title", "+func f(x int) { return 12 }", "+<a>")[0]; Language("a.jungle") == "" ||
		Rows(t.Context(), "a.jungle", html, 9) != html {
		t.Error("Jungle's lexer is gone, or no longer circles on this text")
	}
}

func TestPHPNeedsNoOpeningTag(t *testing.T) {
	got := Rows(t.Context(), "a.php", layouts("+return $x;")[0], 9)
	if !strings.Contains(got, `<span class="tk">return</span>`) {
		t.Errorf("no keyword in %s", got)
	}
}

func TestColourChangesNothingElse(t *testing.T) {
	pieces := strings.Split(
		"func|return| |\t|\"|'|`|/*|*/|//|#|<|>|&|&amp;|</code>|<div data-kind=\"|x|42|é|😀|\u00a0|\u202e|\xff|\r|\x00|\\|{|}|```go|<script>|<?php|: ",
		"|",
	)
	spans := regexp.MustCompile(`<span class="t[a-z]">([^<]+)</span>`)
	random, changed := rand.New(rand.NewPCG(1, 2)), 0
	for range 200 {
		patch := make([]string, 1+random.IntN(12))
		for i := range patch {
			patch[i] = string("++--  @"[random.IntN(7)])
			for range random.IntN(10) {
				patch[i] += pieces[random.IntN(len(pieces))]
			}
		}
		path := []string{"a.go", "a.py", "a.html", "a.md", "a.yaml", "a.php", "a.sh"}[random.IntN(7)]
		for _, html := range layouts(patch...) {
			got := Rows(t.Context(), path, html, math.MaxInt)
			if spans.ReplaceAllString(got, "$1") != html || Rows(t.Context(), path, got, math.MaxInt) != got {
				t.Fatalf("%s: colour turned\n%s\ninto\n%s", path, html, got)
			}
			if got != html {
				changed++
			}
		}
	}
	if changed < 200 {
		t.Errorf("only %d of 400 blocks got colour", changed)
	}
}
