package rowhtml

import (
	"html"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
)

var tags = regexp.MustCompile(`<[^>]*>`)

func shown(markup []byte) string {
	return html.UnescapeString(tags.ReplaceAllString(string(markup), ""))
}

func TestTextShowsWhatABrowserWouldHide(t *testing.T) {
	for text, want := range map[string]string{
		"<script>&amp;\t":            "<script>&amp;\t",
		"caf\xe9 café \ufffd":        `caf\xE9 café ` + "\ufffd",
		"\x00\x1b[0m\r\x7f\u0085":    "U+0000U+001B[0mU+000DU+007FU+0085",
		"a\u202eb\u2066\ufeff":       "aU+202EbU+2066U+FEFF",
		"x\U000E0041":                "xU+E0041",
		"admin\u200d":                "adminU+200D",
		"\U0001F469\u200d\U0001F4BB": "\U0001F469\u200d\U0001F4BB",
	} {
		if got := shown(AppendText(nil, []byte(text))); got != want {
			t.Errorf("%q shows as %q, want %q", text, got, want)
		}
	}
}

func TestAnyBytesGiveCleanHTML(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	marks := regexp.MustCompile(`<span class="mark"[^<>]*>[^<>]+</span>`)
	for range 2000 {
		text := make([]byte, random.IntN(24))
		for i := range text {
			text[i] = byte(random.Uint32())
		}
		got := marks.ReplaceAllString(string(AppendText(nil, text)), "")
		unsafe := strings.ContainsFunc(got, func(r rune) bool { return r == '<' || unicode.IsControl(r) && r != '\t' })
		if unsafe || !utf8.ValidString(got) {
			t.Fatalf("%q gave %q", text, got)
		}
	}
}

func TestLongLineLinksToItsNextPart(t *testing.T) {
	file := &diff.File{Index: 3, Path: "a \"&#+\xff.go"}
	line := page.Line{Kind: diff.KindAdded, Offset: 7, After: 2, Text: []byte("ab\r"), TextLength: 5003, TextEnd: 3}
	markup := AppendRows(nil, file, []page.Line{line}, "/reviews/r?view=v")
	if got, want := shown(markup), "abU+000D5,000 more characters"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	links := regexp.MustCompile(`href="([^"]*)"`).FindAllSubmatch(markup, -1)
	link, err := url.Parse(html.UnescapeString(string(links[len(links)-1][1])))
	if err != nil {
		t.Fatal(err)
	}
	want := url.Values{"view": {"v"}, "path": {file.Path}, "file": {"3"}, "offset": {"7"}, "text_offset": {"3"}}
	if got := link.Query().Encode(); got != want.Encode() {
		t.Errorf("got %s, want %s", got, want.Encode())
	}
}

func TestTrailingCarriageReturnIsMarkedOutsideTheText(t *testing.T) {
	line := page.Line{Kind: diff.KindContext, Text: []byte("ab\r"), TextLength: 3, TextEnd: 3}
	markup := AppendRows(nil, &diff.File{}, []page.Line{line}, "")
	if shown(markup) != "ab" || !strings.Contains(string(markup), `class="cr"`) {
		t.Errorf("got %s", markup)
	}
}

func TestHeadingShowsARenameOnce(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"a/pay/x/F.java", "a/bill/x/F.java", "a/{pay → bill}/x/F.java"},
		{"a/pay/Pay.java", "a/bill/Bill.java", "a/{pay → bill}/{Pay.java → Bill.java}"},
		{"a/old", "a/new", "a/{old → new}"},
		{"f", "a/b/f", "{ → a/b}/f"},
		{"a/a/f", "a/f", "a/{a → }/f"},
		{"a/c/f", "a/b/c/f", "a/{ → b}/c/f"},
		{`"/f`, "<i>/f", `{" → <i>}/f`},
	} {
		file := &diff.File{Status: diff.Renamed, PreviousPath: c.from, Path: c.to}
		if got, _, _ := strings.Cut(shown(AppendHeading(nil, file, "")), "renamed"); got != c.want {
			t.Errorf("%s to %s shows as %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func TestHeadingSaysWhatRowsCannot(t *testing.T) {
	for want, file := range map[string]diff.File{
		"from 100644 (file) to 100755 (executable)": {OldMode: modeFile, NewMode: modeExecutable},
		"Binary file":         {Binary: true},
		"Symbolic link":       {NewMode: modeSymlink, Rows: 2},
		"Submodule":           {OldMode: modeSubmodule, Rows: 2},
		"Empty file":          {Status: diff.Added},
		"/{<old> → <new>}":    {Status: diff.Renamed, PreviousPath: "<old>", Path: "dir/<new>"},
		"Not shown: <reason>": {Omitted: "<reason>"},
		"Warning: <cut>":      {Warning: "<cut>"},
		"<subject>":           {Commit: &diff.Commit{Subject: "<subject>"}},
		"+1,234,005 −7":       {Additions: 1234005, Deletions: 7},
	} {
		if got := shown(AppendHeading(nil, &file, "")); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
