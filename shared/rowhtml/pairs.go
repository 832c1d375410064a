package rowhtml

import (
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/page"
)

// AppendPairs appends one element for each pair. Its links name unified rows, as those of AppendRows do.
func AppendPairs(dst []byte, file *diff.File, pairs []page.Pair, link string) []byte {
	r := newRenderer(file, link)
	for _, pair := range pairs {
		line := pair.Left
		if line == nil {
			line = pair.Right
		}
		dst = appendNumber(dst, `<div class="pair" data-row="`, line.SplitOffset, `">`)
		if line.Side == diff.BothSides && line.Kind != diff.KindContext {
			dst = r.appendRow(dst, line, ` data-line="`, diff.BothSides)
		} else {
			dst = r.appendSide(dst, pair.Left, diff.LeftSide)
			dst = r.appendSide(dst, pair.Right, diff.RightSide)
		}
		dst = append(dst, "</div>"...)
	}
	return dst
}

func (r *renderer) appendSide(dst []byte, line *page.Line, side diff.Side) []byte {
	if line == nil {
		return append(dst, `<div class="void"></div>`...)
	}
	return r.appendRow(dst, line, ` data-line="`, side)
}

// AppendContext appends unchanged lines that the patch does not hold. They are no rows, so they have no offset and no
// link. Lines must have their numbers.
func AppendContext(dst []byte, lines []page.Line, split bool) []byte {
	for i := range lines {
		if !split {
			dst = appendExpanded(dst, &lines[i], diff.BothSides)
			continue
		}
		dst = append(dst, `<div class="pair">`...)
		dst = appendExpanded(dst, &lines[i], diff.LeftSide)
		dst = appendExpanded(dst, &lines[i], diff.RightSide)
		dst = append(dst, "</div>"...)
	}
	return dst
}

func appendExpanded(dst []byte, line *page.Line, side diff.Side) []byte {
	dst = append(dst, `<div data-kind="context" data-expanded`...)
	dst = appendNumbers(dst, line, side)
	dst = append(dst, "><code>"...)
	dst = appendCode(dst, line, nil)
	if left := line.TextLength - line.TextEnd; left > 0 {
		dst = appendCount(dst, `<span class="part">`, left, " more unchanged characters</span>")
	}
	return append(dst, "</code></div>"...)
}

// AppendTail appends the place of the unchanged lines from new line from up to to, after a file's last row. shift is
// what a new line's number lacks to be the old one.
func AppendTail(dst []byte, from, to, shift int64) []byte {
	dst = append(dst, `<div class="gap"`...)
	dst = appendGap(dst, from, to, shift)
	return append(dst, "></div>"...)
}

func appendGap(dst []byte, from, to, shift int64) []byte {
	dst = appendNumber(dst, ` data-from="`, from, `"`)
	dst = appendNumber(dst, ` data-to="`, to, `"`)
	return appendNumber(dst, ` data-shift="`, shift, `"`)
}
