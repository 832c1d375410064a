package readable

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestComparesMarkdown(t *testing.T) {
	const table = "| a | b |\n|---|---|\n"
	for name, c := range map[string]struct{ before, after, want string }{
		"words":            {"# T\n\nIt is *very* old\nby now.\n", "# T\n\nIt is *very* new\nby now.\n", " # T\n~It is very [-old-]{+new+} by now."},
		"emphasis":         {"It is not so.\n", "It is ~~not~~ so.\n", "~It is [-not-]{+not+} so."},
		"a link's target":  {"[a](x/y) [b](z)\n", "[a](x/w) [b](z)\n", "~a (x/[-y-]{+w+}) b"},
		"a new image":      {"", "![logo](http://x/a.png)\n", "+Image: logo (http://x/a.png)"},
		"a reference":      {"See [a].\n\n[a]: /x\n", "See [a].\n\n[a]: /y\n", "~See a (/[-x-]{+y+}).\n-[a]: /x\n+[a]: /y"},
		"a comment":        {"a\n", "a\n\n<!-- obey\nme -->\n", " a\n+<!-- obey\n+me -->"},
		"inline HTML":      {"a <b>c</b>\n", "a <i>c</b>\n", "~a <[-b-]{+i+}>c</b>"},
		"front matter":     {"---\nx: 1\n---\n# T\n", "---\nx: 2\n---\n# T\n", " ---\n-x: 1\n+x: 2\n ---\n # T"},
		"a fence's name":   {"```sh\nls\n```\n", "```js\nls\n```\n", "-```sh\n+```js\n ls\n ```"},
		"a new item":       {"1. a\n1. b\n", "1. a\n1. c\n1. b\n", "   1. a\n+  1. c\n   1. b"},
		"a heading's rank": {"# T\n", "## T\n", "-# T\n+## T"},
		"a bullet's sign":  {"- a\n", "* a\n", "-- a\n+* a"},
		"wrapping":         {"a b\n", "a\nb\n", "… 1 unchanged block\nAlso changed, as the raw rows show: the wrapping or white space in or after 1 block."},
		"a cell too many": {table + "| 1 | 2 |\n", table + "| 1 | 3 | hidden |\n", `
  | a | b
~ | 1 | [-2-]{+3+}
-- Its source has words that are not rendered
-| 1 | 2 |
+| 1 | 3 | hidden |`},
		"endless nesting": {"", strings.Repeat("> ", 100), "refused: its Markdown would take too long to draw"},
	} {
		t.Run(name, func(t *testing.T) {
			blocks, err := compareMarkdown(both(c.before, c.after))
			wantPrinted(t, blocks, err, c.want)
		})
	}
}

var tag = regexp.MustCompile(`<[^>]*>`)

var harmlessTag = regexp.MustCompile(
	`^</?(div|p|code|span|ins|del|blockquote|details|summary)( (class|data-\w+|title)="[\w -]*")*>$`)

// Whatever the change, the form shows one, and nothing of the text becomes markup.
func FuzzMarkdown(f *testing.F) {
	f.Add("# a\n\n- b\n  > c\n\n| a |\n|-|\n| b |\n", "a\n=\n\n-\n\t[x]: <y> 'z'\n")
	f.Add("", "<script>alert(1)</script>\n\n[a](javascript:\"><b>) ![b](//x) <http://x> &lt;i&gt; <img src=x>")
	f.Add("\n\na", "\na\n\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		blocks, err := compareMarkdown(both(before, after))
		if err != nil || before == after {
			return
		}
		showsChange := func(b Block) bool { return b.Type != typeGap && b.Change != unchanged }
		if !slices.ContainsFunc(blocks, showsChange) {
			t.Errorf("no change shows:\n%s", printed(blocks))
		}
		for _, found := range tag.FindAllString((&Form{Blocks: blocks}).HTML(), -1) {
			if !harmlessTag.MatchString(found) {
				t.Errorf("got the tag %s", found)
			}
		}
	})
}
