package readable

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"github.com/quire-review/quire/internal/comments/markdown"
)

// The styles of prose, besides h1 to h6.
const (
	styleParagraph = "paragraph"
	styleHeader    = "header" // of a table
	styleRow       = "row"
	styleRule      = "rule"
)

// The styles of parts that are more than a look.
const (
	styleMarker = "marker" // of a list's item
	styleCell   = "cell"   // starts the next cell of a row
	styleTarget = "target" // of a link or an image
)

// A leaf is a block of Markdown that holds no other. It owns all lines up to the next, so every line has an owner.
type leaf struct {
	// look has no Style if the leaf is best read as its source: code, HTML, front matter and reference definitions.
	look  Block
	parts []Part
	lines []line // less the blank ones at the end
	whole []byte // with them
	first int    // its first line, from 0
}

// A document cuts a text into leaves.
type document struct {
	source []byte
	starts []int // of its lines
	leaves []leaf
	marker string // of the items that have begun since the last leaf
}

func readLeaves(text []byte) ([]leaf, error) {
	if len(text) > maxMarkdownBytes {
		return nil, tooLarge
	}
	lines := numberedLines(text, 1)
	d := document{source: withoutFrontMatter(text, lines), starts: startsOf(textsOf(lines), 0)}
	tree := markdown.Parse(d.source)
	if tree == nil {
		return nil, refusal("its Markdown would take too long to draw")
	}
	d.addChildren(tree, Block{})
	if len(d.leaves) == 0 || d.leaves[0].first > 0 {
		d.leaves = slices.Insert(d.leaves, 0, leaf{})
	}
	end := len(lines)
	for i := range slices.Backward(d.leaves) {
		l := &d.leaves[i]
		l.lines, l.whole = lines[l.first:end], text[d.starts[l.first]:d.starts[end]]
		for len(l.lines) > 0 && len(bytes.TrimSpace(l.lines[len(l.lines)-1].text)) == 0 {
			l.lines = l.lines[:len(l.lines)-1]
		}
		end = l.first
	}
	return slices.DeleteFunc(d.leaves, func(l leaf) bool { return len(l.whole) == 0 }), nil
}

// withoutFrontMatter blanks it out, so that it is not taken for a rule and a heading.
func withoutFrontMatter(text []byte, lines []line) []byte {
	isFence := func(l line) bool { return string(bytes.TrimSpace(l.text)) == "---" }
	if len(lines) == 0 || !isFence(lines[0]) {
		return text
	}
	last := slices.IndexFunc(lines[1:], isFence) + 1
	if last == 0 {
		return text
	}
	size := len(bytes.Join(textsOf(lines[:last+1]), nil))
	return slices.Concat(bytes.Repeat(newline, size), text[size:])
}

func (d *document) addChildren(parent ast.Node, within Block) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		look := within
		switch node.(type) {
		case *ast.List:
			look.Depth++
			d.addChildren(node, look)
		case *ast.Blockquote:
			look.Quotes++
			d.addChildren(node, look)
		case *extension.Table:
			d.addChildren(node, look)
		case *ast.ListItem:
			d.marker += markerAt(d.source, node.Pos())
			if d.addChildren(node, look); !node.HasChildren() {
				d.addLeaf(node, look)
			}
		default:
			d.addLeaf(node, look)
		}
	}
}

// markerAt keeps an item's number as it is written, so that a new item does not change all that follow.
func markerAt(source []byte, at int) string {
	rest := source[min(max(at, 0), len(source)):]
	if digits := len(rest) - len(bytes.TrimLeft(rest, "0123456789")); digits > 0 {
		return string(rest[:digits]) + ". "
	}
	return "• "
}

func (d *document) addLeaf(node ast.Node, look Block) {
	start := node.Pos()
	if start < 0 && node.Lines().Len() > 0 {
		start = node.Lines().At(0).Start
	}
	l := leaf{look: look, first: min(sort.SearchInts(d.starts, start+1), len(d.starts)-1) - 1}
	l.look.Style = styleOf(node)
	var text inlineText
	text.add(d.marker, styleMarker)
	d.marker = ""
	if l.look.Style != "" {
		text.addChildren(node, d.source, "")
	}
	l.parts = text.parts()
	if _, isLink := node.FirstChild().(*ast.AutoLink); !isLink &&
		bytes.HasPrefix(d.source[min(max(start, 0), len(d.source)):], []byte("<")) {
		l.look.Style = "" // HTML
	}
	if last := len(d.leaves) - 1; last >= 0 && l.first <= d.leaves[last].first {
		d.leaves[last].look.Style = "" // it keeps these lines, and only its source can show them
	} else if l.first >= 0 {
		d.leaves = append(d.leaves, l)
	}
}

func styleOf(node ast.Node) string {
	switch n := node.(type) {
	case *ast.Heading:
		return fmt.Sprint("h", n.Level)
	case *ast.Paragraph, *ast.TextBlock, *ast.ListItem:
		return styleParagraph
	case *ast.ThematicBreak:
		return styleRule
	case *extension.TableHeader:
		return styleHeader
	case *extension.TableRow:
		return styleRow
	}
	return ""
}

// inlineText gathers runs of text, each with one style.
type inlineText struct {
	texts  [][]byte
	styles []string
}

func (t *inlineText) add(text, style string) {
	last := len(t.texts) - 1
	switch {
	case text == "":
	case last >= 0 && t.styles[last] == style && style != styleCell:
		t.texts[last] = append(t.texts[last], text...)
	default:
		t.texts, t.styles = append(t.texts, []byte(text)), append(t.styles, style)
	}
}

func (t *inlineText) parts() (parts []Part) {
	for i, text := range t.texts {
		parts = append(parts, Part{Text: string(text), Style: t.styles[i]})
	}
	return parts
}

func (t *inlineText) addChildren(parent ast.Node, source []byte, style string) {
	with := func(more string) string {
		if strings.Contains(style, more) {
			return style
		}
		return strings.TrimSpace(style + " " + more)
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch n := node.(type) {
		case *ast.Text:
			t.add(textOf(n, source), style)
		case *ast.String:
			t.add(string(n.Value), style)
		case *ast.CodeSpan:
			t.addChildren(n, source, with("code"))
		case *ast.Emphasis:
			t.addChildren(n, source, with([]string{"em", "strong"}[n.Level-1]))
		case *extension.Strikethrough:
			t.addChildren(n, source, with("struck"))
		case *ast.AutoLink:
			t.add(string(n.Label(source)), with("link"))
		case *ast.Link:
			t.addChildren(n, source, with("link"))
			t.add(targetOf(n.Destination, n.Title), styleTarget)
		case *ast.Image:
			t.add("Image: ", with("image"))
			t.addChildren(n, source, with("image"))
			t.add(targetOf(n.Destination, n.Title), styleTarget)
		case *extension.TaskCheckBox:
			t.add(boxOf(n), "code")
			t.add(" ", "")
		case *extension.TableCell:
			t.add(" | ", styleCell)
			t.addChildren(n, source, style)
		default:
			t.addChildren(n, source, style)
		}
	}
}

func textOf(node *ast.Text, source []byte) string {
	text := node.Value(source)
	if !node.IsRaw() {
		text = util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(text)))
	}
	oneLine := strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", " "), "\n", " ")
	switch {
	case node.HardLineBreak():
		return oneLine + "↵ "
	case node.SoftLineBreak():
		return oneLine + " "
	}
	return oneLine
}

func targetOf(destination, title []byte) string {
	if len(title) > 0 {
		return fmt.Sprintf(" (%s %q)", destination, title)
	}
	return fmt.Sprintf(" (%s)", destination)
}

func boxOf(box *extension.TaskCheckBox) string {
	if box.IsChecked {
		return "[x]"
	}
	return "[ ]"
}
