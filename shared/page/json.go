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
	dst = appendNumber(append(dst, `],"nextOffset":`...), p.Next, p.More)
	return append(strconv.AppendBool(append(dst, `,"included":`...), p.Included), '}')
}

func (l *Line) appendJSON(dst []byte) []byte {
	dst = jsonout.AppendString(append(dst, `{"text":`...), l.Text)
	dst = append(append(dst, `,"kind":"`...), l.Kind.String()...)
	dst = appendNumber(append(dst, `","before":`...), l.Before, l.Kind.HasBefore())
	dst = appendNumber(append(dst, `,"after":`...), l.After, l.Kind.HasAfter())
	dst = appendNumber(append(dst, `,"textLength":`...), l.TextLength, true)
	if l.TextOffset == 0 && l.TextEnd == l.TextLength {
		return append(dst, `,"textOffset":0,"nextTextOffset":null}`...)
	}
	dst = appendNumber(append(dst, `,"textOffset":`...), l.TextOffset, true)
	return append(appendNumber(append(dst, `,"nextTextOffset":`...), l.TextEnd, l.TextEnd < l.TextLength), '}')
}

func appendNumber(dst []byte, n int64, present bool) []byte {
	if !present {
		return append(dst, "null"...)
	}
	return strconv.AppendInt(dst, n, 10)
}
