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
	rowLink []byte
	words   worddiff.Differ
	ahead   []comparedLine // added lines whose deleted partners have been drawn
}

type comparedLine struct {
	line  *page.Line
	words []worddiff.Span
}

func newRenderer(file *diff.File, link string) *renderer {
	return &renderer{rowLink: append(appendFileLink(nil, file, link), "&amp;offset="...)}
}

// appendNumbers appends those of a line's numbers that belong to a side.
func appendNumbers(dst []byte, line *page.Line, side diff.Side) []byte {
	if line.Kind.HasBefore() && side != diff.RightSide {
		dst = append(appendNumber(dst, ` data-before="`, line.Before), '"')
	}
	if line.Kind.HasAfter() && side != diff.LeftSide {
		dst = append(appendNumber(dst, ` data-after="`, line.After), '"')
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
		if spans, added = r.words.Changes(line.Text, partner.Text); partner.Partner == line {
			r.ahead = append(r.ahead, comparedLine{partner, slices.Clone(added)})
		}
	} else if len(r.ahead) > 0 && r.ahead[0].line == line {
		spans, r.ahead = r.ahead[0].words, r.ahead[1:]
	} else {
		_, spans = r.words.Changes(partner.Text, line.Text)
	}
	whole := line.TextEnd-line.TextOffset == line.TextLength && partner.TextEnd-partner.TextOffset == partner.TextLength
	return spans, whole && worddiff.SameButForSpace(line.Text, partner.Text)
}

// appendRow puts the line's offset in the attribute that offsetName opens.
func (r *renderer) appendRow(dst []byte, line *page.Line, offsetName string, side diff.Side) []byte {
	rowLink := r.rowLink
	dst = append(append(append(dst, `<div data-kind="`...), line.Kind.String()...), '"')
	dst = appendNumbers(append(appendNumber(dst, offsetName, line.Offset), '"'), line, side)
	words, onlySpace := r.changedWords(line)
	if onlySpace {
		dst = append(dst, " data-space"...)
	}
	if line.Skipped > 0 {
		dst = appendGap(dst, line.After, line.After+line.Skipped, line.Before-line.After)
	}
	dst = append(dst, `><a tabindex="-1" aria-label="`...)
	dst = appendLabel(dst, line)
	dst = appendRowLink(dst, line, rowLink)
	dst = append(dst, `"></a><code>`...)
	if line.TextOffset > 0 && line.TextLength > 0 {
		dst = appendEarlier(dst, line, rowLink)
	}
	dst = appendCode(dst, line, words)
	if line.TextEnd < line.TextLength {
		dst = appendLater(dst, line, rowLink)
	}
	return append(dst, "</code></div>"...)
}

func appendLabel(dst []byte, line *page.Line) []byte {
	switch line.Kind {
	case diff.KindAdded:
		return appendNumber(dst, "Added line ", line.After)
	case diff.KindDeleted:
		return appendNumber(dst, "Deleted line ", line.Before)
	case diff.KindContext:
		return appendNumber(dst, "Line ", line.After)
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
			dst = append(AppendText(dst, text[start:word.Start]), `<span class="word">`...)
			dst, start = append(AppendText(dst, text[word.Start:end]), "</span>"...), end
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

func appendEarlier(dst []byte, line *page.Line, rowLink []byte) []byte {
	dst = appendRowLink(append(dst, `<a class="part" data-text-offset="0`...), line, rowLink)
	dst = appendCount(append(dst, `">`...), min(line.TextOffset, line.TextLength))
	return append(dst, " earlier characters</a>"...)
}

func appendLater(dst []byte, line *page.Line, rowLink []byte) []byte {
	dst = appendNumber(dst, `<a class="part" data-text-offset="`, line.TextEnd)
	dst = appendNumber(appendRowLink(dst, line, rowLink), "&amp;text_offset=", line.TextEnd)
	left := line.TextLength - line.TextEnd
	dst = appendCount(append(dst, `">`...), left)
	if left == 1 {
		return append(dst, " more character</a>"...)
	}
	return append(dst, " more characters</a>"...)
}

// appendRowLink closes the open attribute and leaves href open.
func appendRowLink(dst []byte, line *page.Line, rowLink []byte) []byte {
	dst = append(append(dst, `" href="`...), rowLink...)
	return strconv.AppendInt(dst, line.Offset, 10)
}

func appendNumber(dst []byte, prefix string, n int64) []byte {
	return strconv.AppendInt(append(dst, prefix...), n, 10)
}
