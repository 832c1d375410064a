package readable

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/quire-review/quire/shared/rowhtml"
)

// HTML draws a form. It has no links, and no address but those of its images, which hold their own bytes.
// static/src/readable/draw.js lists the markup that a browser accepts from an archive.
func (f *Form) HTML() string {
	var w htmlWriter
	w.element(`<div class="form"><p class="form-label">`, f.Label, "</p>")
	w.blocks(f.Blocks)
	w.WriteString("</div>")
	return w.String()
}

type htmlWriter struct{ bytes.Buffer }

func (w *htmlWriter) element(start, text, end string) {
	w.WriteString(start)
	w.Write(rowhtml.AppendText(w.AvailableBuffer(), []byte(text)))
	w.WriteString(end)
}

func (w *htmlWriter) blocks(blocks []Block) {
	for i := range blocks {
		switch block := &blocks[i]; block.Type {
		case typeLine:
			w.startRow(block)
			w.line(block.Parts)
		case typeProse:
			w.startRow(block)
			w.prose(block)
		case typeImage:
			if i == 0 || blocks[i-1].Type != typeImage {
				w.WriteString(`<div class="images">`)
			}
			w.image(block)
			if i == len(blocks)-1 || blocks[i+1].Type != typeImage {
				w.WriteString("</div>")
			}
		case typeFold:
			w.element(`<details data-change="`+block.Change+`"><summary>`, block.Text, "</summary>")
		case typeTitle:
			w.element(`<p class="form-title" data-change="`+block.Change+`">`, block.Text, "</p>")
		case typeGap:
			w.element(`<p class="form-gap">`, block.Text, "</p>")
		case typeWarning:
			w.element(`<p class="note warning">`, block.Text, "</p>")
		default:
			w.element(`<p class="note">`, block.Text, "</p>")
		}
		isOpen := blocks[i].InFold || blocks[i].Type == typeFold
		if isOpen && (i == len(blocks)-1 || !blocks[i+1].InFold) {
			w.WriteString("</details>")
		}
	}
}

// startRow names the numbers otherwise than raw rows do, so that scripts do not take the text for that of the lines.
func (w *htmlWriter) startRow(block *Block) {
	fmt.Fprintf(w, `<div data-kind="%s"`, block.Change)
	if block.Before > 0 {
		fmt.Fprintf(w, ` data-old="%d"`, block.Before)
	}
	if block.After > 0 {
		fmt.Fprintf(w, ` data-new="%d"`, block.After)
	}
	if block.Offset != nil {
		fmt.Fprintf(w, ` data-line="%d"`, *block.Offset)
	}
	if block.firstRow < block.lastRow {
		fmt.Fprintf(w, ` data-span="%d %d"`, block.firstRow, block.lastRow)
	}
	w.WriteString(">")
}

func (w *htmlWriter) line(parts []Part) {
	w.WriteString("<code>")
	for i, part := range parts {
		text, endsInCR := part.Text, false
		if i == len(parts)-1 {
			text, endsInCR = strings.CutSuffix(text, "\r")
		}
		start, end := "", ""
		if part.Change != "" {
			start, end = `<span class="word">`, "</span>"
		} else if part.Style == styleCount {
			start, end = `<span class="part">`, "</span>"
		}
		if endsInCR {
			end = `<span class="cr"></span>` + end
		}
		w.element(start, text, end)
	}
	w.WriteString("</code></div>\n")
}

func (w *htmlWriter) prose(block *Block) {
	const maxDepth = 6
	fmt.Fprintf(w, `<div class="rendered" data-style="%s" data-depth="%d">`, block.Style, min(block.Depth, maxDepth))
	w.WriteString(strings.Repeat("<blockquote>", block.Quotes))
	w.WriteString("<p>")
	for i, part := range block.Parts {
		if part.Style != styleCell {
			w.styled(part)
		} else if i > 0 {
			w.WriteString("</p><p>")
		}
	}
	w.WriteString("</p>")
	w.WriteString(strings.Repeat("</blockquote>", block.Quotes))
	w.WriteString("</div></div>\n")
}

func (w *htmlWriter) styled(part Part) {
	tag := "span"
	switch part.Change {
	case added:
		tag = "ins"
	case deleted:
		tag = "del"
	}
	switch {
	case part.Style != "":
		w.element("<"+tag+` data-style="`+part.Style+`">`, part.Text, "</"+tag+">")
	case part.Change != "":
		w.element("<"+tag+">", part.Text, "</"+tag+">")
	default:
		w.element("", part.Text, "")
	}
}

func (w *htmlWriter) image(block *Block) {
	side, name := "both", "Unchanged"
	switch block.Change {
	case deleted:
		side, name = "before", "Before"
	case added:
		side, name = "after", "After"
	}
	w.element(`<figure data-side="`+side+`"><figcaption><b>`+name+"</b> ", block.Text, "</figcaption>")
	w.WriteString(`<img alt="An image in this cell" src="` + block.Image + `"></figure>`)
}
