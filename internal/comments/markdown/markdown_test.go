package markdown

import (
	"strings"
	"testing"
)

func TestHTMLRunsAndLoadsNothing(t *testing.T) {
	for source, want := range map[string]string{
		"**a** `b`":                        "<strong>a</strong> <code>b</code>",
		"<script>x</script>":               "&lt;script&gt;x&lt;/script&gt;",
		"Vec<T> <!-- y -->":                "Vec&lt;T&gt; &lt;!-- y --&gt;",
		"[a](https://example.com/?b&c)":    `<a href="https://example.com/?b&amp;c">a</a>`,
		"![a](https://example.com/a.png)":  `<a href="https://example.com/a.png">a</a>`,
		"![](data:image/png,<b>)":          "image (data:image/png,&lt;b&gt;)",
		"[*a* b](JavaScript:x)":            "<em>a</em> b (JavaScript:x)",
		"[a](//example.com) [b](/sign-in)": "a (//example.com) b (/sign-in)",
		"<file:///etc/hosts>":              "file:///etc/hosts",
	} {
		if got := strings.TrimSpace(HTML(source)); got != "<p>"+want+"</p>" {
			t.Errorf("%q gave %q, want %q", source, got, want)
		}
	}
}

func TestHeadlineIsPlainText(t *testing.T) {
	if got := Headline("\n# Fix `a<b>` & **more**\n\nBody"); got != "Fix a<b> & more" {
		t.Errorf("got %q", got)
	}
}

func TestAnExcerptIsPlainText(t *testing.T) {
	for body, want := range map[string]string{
		"## Why\n\n- **not** [this](https://example.com)\n- `a_b < c`?": "Why not this a_b < c?",
		"Rather:\n````suggestion\nreturn x\n````":                       "Rather: (suggested change)",
		strings.Repeat("é", 2000):                                       strings.Repeat("é", 148) + "…",
	} {
		if got := Excerpt(body); got != want {
			t.Errorf("%.40q: got %q, want %q", body, got, want)
		}
	}
}
