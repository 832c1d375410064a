package page

import (
	"strconv"

	"github.com/quire-review/quire/shared/internal/jsonout"
)

// AppendJSON appends the page in the shape that letagents gives it. Invalid UTF-8 becomes U+FFFD.
func (p *Page) AppendJSON(dst []byte) []byte {
	dst = append(dst, `{"lines":[`...)
	for i := range p.Lines {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = p.Lines[i].appendJSON(dst)
	}
	dst = appendNumber(dst, `],"nextOffset":`, p.Next, p.More)
	dst = append(dst, `,"included":`...)
	dst = strconv.AppendBool(dst, p.Included)
	return append(dst, '}')
}

func (l *Line) appendJSON(dst []byte) []byte {
	dst = append(dst, `{"text":`...)
	dst = jsonout.AppendString(dst, l.Text)
	dst = append(dst, `,"kind":"`...)
	dst = append(dst, l.Kind.String()...)
	dst = appendNumber(dst, `","before":`, l.Before, l.Kind.HasBefore())
	dst = appendNumber(dst, `,"after":`, l.After, l.Kind.HasAfter())
	dst = appendNumber(dst, `,"textLength":`, l.TextLength, true)
	if l.TextOffset == 0 && l.TextEnd == l.TextLength {
		return append(dst, `,"textOffset":0,"nextTextOffset":null}`...)
	}
	dst = appendNumber(dst, `,"textOffset":`, l.TextOffset, true)
	dst = appendNumber(dst, `,"nextTextOffset":`, l.TextEnd, l.TextEnd < l.TextLength)
	return append(dst, '}')
}

func appendNumber(dst []byte, before string, n int64, present bool) []byte {
	dst = append(dst, before...)
	if !present {
		return append(dst, "null"...)
	}
	return strconv.AppendInt(dst, n, 10)
}
