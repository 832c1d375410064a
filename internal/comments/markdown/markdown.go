// Package markdown renders untrusted summaries and comments as HTML that runs nothing and loads nothing.
package markdown

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/quire-review/quire/internal/model"
)

// headingShift puts a summary's headings below those of the page.
const headingShift = 2

var converter = sync.OnceValue(func() goldmark.Markdown {
	// Without their parsers, tags are text like any other.
	readsTags := func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
	}
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), readsTags)
	inlines := slices.DeleteFunc(parser.DefaultInlineParsers(), readsTags)
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(blocks...), parser.WithInlineParsers(inlines...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithParserOptions(guards()...),
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough, extension.TaskList,
			// The default is a style attribute, which the content security policy refuses.
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(htmlrenderer.WithHardWraps()),
	)
})

// HTML renders Markdown. Tags show as text, an image becomes a link, and a link that is not http, https or
// mailto shows its address as text. A text that would cost far more than its length is shown plain.
func HTML(summary string) string { return renderOrPlain(summary, disarm) }

// A rewriter is called for every node, children first.
type rewriter func(node ast.Node, source []byte)

func renderOrPlain(markdown string, rewrite rewriter) string {
	if rendered, ok := render(markdown, rewrite); ok {
		return rendered
	}
	const note = "<p><em>This is shown as plain text, since its Markdown would take too long to draw.</em></p>"
	return note + "<pre>" + html.EscapeString(markdown) + "</pre>"
}

func render(markdown string, rewrite rewriter) (rendered string, ok bool) {
	source := []byte(markdown)
	document := parse(source)
	if document == nil {
		return "", false
	}
	nodes := descendants(nil, document)
	if repeatsAddresses(nodes, source) {
		return "", false
	}
	for _, node := range nodes {
		rewrite(node, source)
	}
	var out strings.Builder
	err := converter().Renderer().Render(&out, source, document)
	return out.String(), err == nil
}

// Headline returns the first line of text, without its markup.
func Headline(summary string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(summary), "\n")
	return textOf(first)
}

var suggestionFence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)^`{3,}suggestion") })

// Excerpt returns the start of a comment on one line, without its markup or the code of a suggestion.
func Excerpt(body string) string {
	const readBytes, shownBytes = 1000, 300
	parts := suggestionFence().Split(model.Fit(body, readBytes), 2)
	text := textOf(parts[0])
	if len(parts) > 1 {
		text += " (suggested change)"
	}
	return model.Fit(strings.Join(strings.Fields(text), " "), shownBytes)
}

func textOf(markdown string) string {
	rendered, ok := render(markdown, disarm)
	if !ok {
		return strings.TrimSpace(markdown)
	}
	var line strings.Builder
	for piece := range strings.SplitSeq(rendered, "<") {
		// In rendered HTML, every angle bracket belongs to a tag.
		line.WriteString(piece[strings.IndexByte(piece, '>')+1:])
	}
	return strings.TrimSpace(html.UnescapeString(line.String()))
}

func descendants(found []ast.Node, parent ast.Node) []ast.Node {
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		found = append(descendants(found, child), child)
	}
	return found
}

func disarm(node ast.Node, source []byte) {
	switch n := node.(type) {
	case *ast.Heading:
		n.Level = min(n.Level+headingShift, 6)
	case *ast.Link:
		relink(n, n.Destination)
	case *ast.Image:
		if !n.HasChildren() {
			n.AppendChild(n, literal("image"))
		}
		relink(n, n.Destination)
	case *extensionast.TaskCheckBox: // a real one would have no label
		box := "☐ "
		if n.IsChecked {
			box = "☑ "
		}
		n.Parent().ReplaceChild(n.Parent(), n, literal(box))
	case *ast.AutoLink:
		if n.AutoLinkType == ast.AutoLinkURL && !isSafe(n.URL(source)) {
			n.Parent().ReplaceChild(n.Parent(), n, literal(string(n.Label(source))))
		}
	}
}

// relink replaces a link or an image by a link with its text, or by that text and the address.
func relink(node ast.Node, address []byte) {
	parent := node.Parent()
	if isSafe(address) {
		link := ast.NewLink()
		link.Destination = address
		for node.HasChildren() {
			link.AppendChild(link, node.FirstChild())
		}
		parent.ReplaceChild(parent, node, link)
		return
	}
	for node.HasChildren() {
		parent.InsertBefore(parent, node, node.FirstChild())
	}
	parent.ReplaceChild(parent, node, literal(" ("+string(address)+")"))
}

func literal(s string) ast.Node {
	node := ast.NewString([]byte(s))
	node.SetRaw(true) // escaped, but not read for entities
	return node
}

func isSafe(address []byte) bool {
	lower := strings.ToLower(string(address))
	return strings.HasPrefix(lower, "https://") || strings.HasPrefix(lower, "http://") ||
		strings.HasPrefix(lower, "mailto:")
}
