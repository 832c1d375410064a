// Package rowhtml writes the HTML of file headings and rows. It is the only row renderer: the server and the browser
// both run it in the engine. Its output is valid UTF-8 whatever bytes the patch holds.
package rowhtml

import (
	"bytes"
	"strconv"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
)

// AppendRows appends one element for each line. Links within rows extend the URL link with their own query fields.
// Line numbers and the + and - markers are drawn by the style sheet, which keeps them out of copied text.
func AppendRows(dst []byte, file *diff.File, lines []page.Line, link string) []byte {
	rowLink := append(appendFileLink(nil, file, link), "&amp;offset="...)
	for i := range lines {
		dst = appendRow(dst, &lines[i], rowLink)
	}
	return dst
}

func appendRow(dst []byte, line *page.Line, rowLink []byte) []byte {
	dst = append(dst, `<div data-kind="`...)
	dst = append(dst, line.Kind.String()...)
	dst = appendNumber(dst, `" data-row="`, line.Offset)
	if line.Kind.HasBefore() {
		dst = appendNumber(dst, `" data-before="`, line.Before)
	}
	if line.Kind.HasAfter() {
		dst = appendNumber(dst, `" data-after="`, line.After)
	}
	dst = append(dst, `"><a tabindex="-1" aria-label="`...)
	dst = appendLabel(dst, line)
	dst = appendRowLink(dst, line, rowLink)
	dst = append(dst, `"></a><code>`...)
	if line.TextOffset > 0 && line.TextLength > 0 {
		dst = appendEarlier(dst, line, rowLink)
	}
	dst = appendCode(dst, line)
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

func appendCode(dst []byte, line *page.Line) []byte {
	text, endsInCR := line.Text, false
	if line.TextEnd >= line.TextLength {
		text, endsInCR = bytes.CutSuffix(text, []byte{'\r'})
	}
	dst = AppendText(dst, text)
	if endsInCR {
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
