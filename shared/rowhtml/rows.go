// Package rowhtml writes the HTML of file headings and rows. It is the only row renderer: the server and the browser
// both run it in the engine. Its output is valid UTF-8 whatever bytes the patch holds.
package rowhtml

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/worddiff"
	"github.com/quire-review/quire/shared/page"
)

// AppendRows appends one element for each line. Links within rows extend the URL link with their own query fields.
// Line numbers and the + and - markers are drawn by the style sheet, which keeps them out of copied text.
func AppendRows(dst []byte, file *diff.File, lines []page.Line, link string) []byte {
	r := newRenderer(file, link)
	for i := range lines {
		dst = r.appendRow(dst, &lines[i], ` data-row="`, diff.BothSides)
	}
	return dst
}

type renderer struct {
	rowLink string // it closes an attribute, and leaves href open for the row's offset
	words   worddiff.Differ
	ahead   []comparedLine // added lines whose deleted partners have been drawn
}

type comparedLine struct {
	line  *page.Line
	words []worddiff.Span
}

func newRenderer(file *diff.File, link string) *renderer {
	return &renderer{rowLink: `" href="` + string(appendFileLink(nil, file, link, "&amp;offset="))}
}

// appendNumbers appends those of a line's numbers that belong to a side.
func appendNumbers(dst []byte, line *page.Line, side diff.Side) []byte {
	if line.Kind.HasBefore() && side != diff.RightSide {
		dst = appendNumber(dst, ` data-before="`, line.Before, `"`)
	}
	if line.Kind.HasAfter() && side != diff.LeftSide {
		dst = appendNumber(dst, ` data-after="`, line.After, `"`)
	}
	return dst
}

// changedWords also reports whether a line differs from its partner in white space alone.
func (r *renderer) changedWords(line *page.Line) (spans []worddiff.Span, onlySpace bool) {
	partner := line.Partner
	if line.Kind == diff.KindMetadata || line.Kind == diff.KindContext || line.Kind == diff.KindHunk {
		return nil, false
	}
	if line.Marks != nil {
		return line.Marks.Words, line.Marks.OnlySpace
	}
	if partner == nil || partner.Kind == diff.KindMetadata {
		return nil, line.TextLength == int64(len(line.Text)) && worddiff.SameButForSpace(line.Text, nil)
	}
	if line.Kind == diff.KindDeleted {
		var added []worddiff.Span
		spans, added, _ = r.words.Compare(line.Text, partner.Text)
		if partner.Partner == line {
			r.ahead = append(r.ahead, comparedLine{partner, slices.Clone(added)})
		}
	} else if len(r.ahead) > 0 && r.ahead[0].line == line {
		spans, r.ahead = r.ahead[0].words, r.ahead[1:]
	} else {
		_, spans, _ = r.words.Compare(partner.Text, line.Text)
	}
	whole := line.TextEnd-line.TextOffset == line.TextLength && partner.TextEnd-partner.TextOffset == partner.TextLength
	return spans, whole && worddiff.SameButForSpace(line.Text, partner.Text)
}

// appendRow puts the line's offset in the attribute that offsetName opens.
func (r *renderer) appendRow(dst []byte, line *page.Line, offsetName string, side diff.Side) []byte {
	dst = append(dst, `<div data-kind="`...)
	dst = append(dst, line.Kind.String()...)
	dst = append(dst, '"')
	dst = appendNumber(dst, offsetName, line.Offset, `"`)
	dst = appendNumbers(dst, line, side)
	words, onlySpace := r.changedWords(line)
	if onlySpace {
		dst = append(dst, " data-space"...)
	}
	if line.Skipped > 0 {
		dst = appendGap(dst, line.After, line.After+line.Skipped, line.Before-line.After)
	}
	dst = append(dst, `><a tabindex="-1" aria-label="`...)
	dst = appendLabel(dst, line)
	dst = appendNumber(dst, r.rowLink, line.Offset, `"></a><code>`)
	if line.TextOffset > 0 && line.TextLength > 0 {
		dst = append(dst, `<a class="part" data-text-offset="0`...)
		dst = appendNumber(dst, r.rowLink, line.Offset, `">`)
		dst = appendCount(dst, "", min(line.TextOffset, line.TextLength), " earlier characters</a>")
	}
	dst = appendCode(dst, line, words)
	if line.TextEnd < line.TextLength {
		dst = r.appendLater(dst, line)
	}
	return append(dst, "</code></div>"...)
}

func appendLabel(dst []byte, line *page.Line) []byte {
	switch line.Kind {
	case diff.KindAdded:
		return appendNumber(dst, "Added line ", line.After, "")
	case diff.KindDeleted:
		return appendNumber(dst, "Deleted line ", line.Before, "")
	case diff.KindContext:
		return appendNumber(dst, "Line ", line.After, "")
	default:
		return append(dst, "Link to this row"...)
	}
}

func appendCode(dst []byte, line *page.Line, words []worddiff.Span) []byte {
	text, endsInCR := line.Text, false
	if line.TextEnd >= line.TextLength {
		text, endsInCR = bytes.CutSuffix(text, []byte{'\r'})
	}
	start := 0
	for _, word := range words {
		if end := min(word.End, len(text)); word.Start < end {
			dst = AppendText(dst, text[start:word.Start])
			dst = append(dst, `<span class="word">`...)
			dst = AppendText(dst, text[word.Start:end])
			dst = append(dst, "</span>"...)
			start = end
		}
	}
	dst = AppendText(dst, text[start:])
	if n := len(words); endsInCR && n > 0 && words[n-1].End > len(text) {
		dst = append(dst, `<span class="cr word" title="Carriage return"></span>`...)
	} else if endsInCR {
		dst = append(dst, `<span class="cr" title="Carriage return"></span>`...)
	}
	if len(text) == 0 {
		dst = append(dst, "<br>"...) // browsers leave empty elements out of copied text
	}
	return dst
}

func (r *renderer) appendLater(dst []byte, line *page.Line) []byte {
	dst = appendNumber(dst, `<a class="part" data-text-offset="`, line.TextEnd, "")
	dst = appendNumber(dst, r.rowLink, line.Offset, "")
	dst = appendNumber(dst, "&amp;text_offset=", line.TextEnd, `">`)
	if left := line.TextLength - line.TextEnd; left != 1 {
		return appendCount(dst, "", left, " more characters</a>")
	}
	return append(dst, "1 more character</a>"...)
}

// appendNumber appends a number between two pieces of markup.
func appendNumber(dst []byte, before string, n int64, after string) []byte {
	dst = append(dst, before...)
	dst = strconv.AppendInt(dst, n, 10)
	return append(dst, after...)
}
