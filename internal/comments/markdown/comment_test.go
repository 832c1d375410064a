package markdown

import (
	"strings"
	"testing"
)

func TestComment(t *testing.T) {
	const figure = `<figure class="suggestion"><figcaption>Suggested change</figcaption><del>	if a &lt; b {</del>`
	for source, want := range map[string]string{
		"one\r\ntwo":                          "<p>one<br>\ntwo</p>",
		"<img src=x onerror=y> &amp;lt;":      "<p>&lt;img src=x onerror=y&gt; &amp;lt;</p>",
		"![a](https://example.com/a.png)":     `<p><a href="https://example.com/a.png">a</a></p>`,
		"[a](javascript:b)":                   "<p>a (javascript:b)</p>",
		"a\u202eb `c\u200b` &#x202E;":         `<p>a<span class="mark">U+202E</span>b <code>c<span class="mark">U+200B</span></code> <span class="mark">U+202E</span></p>`,
		"```go\r\na\r\n```":                   "<pre><code class=\"language-go\">a\n</code></pre>",
		"```suggestion\r\n\t</ins>\r\n\n```":  figure + "<ins>\t&lt;/ins&gt;</ins><ins></ins></figure>",
		"```suggestion\n```":                  figure + "</figure>",
		"````suggestion\n```\n\u2066\n````\n": figure + "<ins>```</ins><ins><span class=\"mark\">U+2066</span></ins></figure>",
	} {
		if got := strings.TrimSpace(Comment(source, []string{"\tif a < b {\r"})); got != want {
			t.Errorf("%q gave %q, want %q", source, got, want)
		}
	}
}

func TestSuggestionWithoutLinesIsCode(t *testing.T) {
	if got := Comment("```suggestion\na\n```", nil); !strings.HasPrefix(got, "<pre>") {
		t.Errorf("got %q", got)
	}
}

func TestSuggestionsRepeatABoundedQuote(t *testing.T) {
	const fences = 3000
	got := Comment(strings.Repeat("```suggestion\nnew\n```\n", fences), []string{strings.Repeat("x", 10_000)})
	if len(got) > 4*maxRepeatedQuote || strings.Count(got, "new") != fences {
		t.Errorf("%d bytes with %d of %d suggestions", len(got), strings.Count(got, "new"), fences)
	}
}
