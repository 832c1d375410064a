package page

import "github.com/quire-review/quire/shared/internal/jsonout"

// AppendJSON appends the page in the shape that letagents gives it. Invalid UTF-8 becomes U+FFFD.
func (p *Page) AppendJSON(dst []byte) []byte {
	w := jsonout.Writer{Data: dst}
	w.Object("", func() {
		w.Array("lines", func() {
			for i := range p.Lines {
				w.Object("", func() { p.Lines[i].writeJSON(&w) })
			}
		})
		w.IntOrNull("nextOffset", p.Next, p.More)
		w.Bool("included", p.Included)
	})
	return w.Data
}

func (l *Line) writeJSON(w *jsonout.Writer) {
	w.Text("text", l.Text)
	w.String("kind", l.Kind.String())
	w.IntOrNull("before", l.Before, l.Kind.HasBefore())
	w.IntOrNull("after", l.After, l.Kind.HasAfter())
	w.Int("textLength", l.TextLength)
	w.Int("textOffset", l.TextOffset)
	w.IntOrNull("nextTextOffset", l.TextEnd, l.TextEnd < l.TextLength)
}
