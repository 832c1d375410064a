package engine

import (
	"bytes"
	"errors"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/jsonout"
)

// Bounds on one call of lines.
const (
	maxLineText    = 32 << 10
	maxLinesReply  = 512 << 10
	maxScannedRows = 20_000
)

// A lister writes the lines from up to end of one side of a file, from its rows and from its stored contents.
type lister struct {
	file      *openFile
	reply     *jsonout.Writer
	before    bool
	quoting   bool
	from, end int64
	// next is where a call that ran into its bounds is taken up, and 0 for one that did not.
	next int64

	loaded bool
	rest   []byte // the stored contents from line restAt on
	restAt int64
}

func (e *Engine) lines(r *request, f *openFile) error { return e.listLines(r, f, false) }

func (e *Engine) listLines(r *request, f *openFile, quoting bool) error {
	t, err := f.traits()
	if err != nil {
		return err
	}
	l := lister{
		file: f, reply: &e.reply, before: r.text("side") == "before", quoting: quoting,
		from: max(r.number("from"), 1), end: r.number("to"), restAt: 1,
	}
	l.loaded = !expandable(f.File, t)
	oneSided := f.Status == diff.Added || f.Status == diff.Deleted
	wholeInRows := oneSided && f.Omitted == "" && f.Warning == "" && !f.Binary
	e.reply.Object("", func() {
		e.reply.Bool("whole", !l.loaded || wholeInRows)
		e.reply.Array("lines", func() { err = l.list() })
		e.reply.Int("next", l.next)
	})
	return err
}

func (l *lister) list() error {
	before, after := int64(1), int64(1)
	if l.file.Rows > 0 {
		scanner, first, err := l.file.patch.ScanNear(l.file.File, l.before, l.from)
		if err != nil {
			return err
		}
		for offset := first; offset < l.file.Rows; offset++ {
			row, err := scanner.Next()
			if err != nil {
				return err
			}
			before, after = row.Before, row.After
			number := l.pick(before, after)
			if offset-first >= maxScannedRows && number > l.from && number < l.end {
				l.next = number
			}
			switch {
			case l.next != 0 || number >= l.end:
				return nil
			case row.Kind == diff.KindHunk:
				if err := l.listUnchanged(number, after, row.Skipped, offset); err != nil {
					return err
				}
			case l.before && row.Kind.HasBefore() || !l.before && row.Kind.HasAfter():
				l.add(number, offset, row.Kind, false, row.Text, row.Size)
			}
			if row.Kind.HasBefore() {
				before++
			}
			if row.Kind.HasAfter() {
				after++
			}
		}
	}
	return l.listUnchanged(l.pick(before, after), after, maxNumber, max(l.file.Rows-1, 0))
}

func (l *lister) pick(before, after int64) int64 {
	if l.before {
		return before
	}
	return after
}

// listUnchanged lists count lines that no hunk shows. The first has a number on this side, and is line after of the
// contents.
func (l *lister) listUnchanged(number, after, count, nearest int64) (err error) {
	if number+count <= l.from || number >= l.end || l.next != 0 {
		return nil
	}
	if !l.loaded {
		if l.rest, err = l.file.content(false); err != nil && !errors.Is(err, diff.ErrNotFound) {
			return err
		}
		l.loaded = true
	}
	for ; len(l.rest) > 0 && l.restAt < after+min(count, l.end-number) && l.next == 0; l.restAt++ {
		var text []byte
		if text, l.rest, _ = bytes.Cut(l.rest, []byte("\n")); l.restAt >= after {
			l.add(number+l.restAt-after, nearest, diff.KindContext, true, text, int64(len(text)))
		}
	}
	return nil
}

func (l *lister) add(number, offset int64, kind diff.Kind, outside bool, text []byte, size int64) {
	if number < l.from {
		return
	}
	text = text[:min(len(text), maxLineText)]
	if size <= maxLineText {
		size = 0 // the text is whole
	}
	if l.quoting {
		text = []byte(QuoteLine(string(text), size))
	}
	l.reply.Object("", func() {
		l.reply.Int("line", number)
		l.reply.Int("offset", offset)
		l.reply.String("kind", kind.String())
		l.reply.Text("text", text)
		if size > 0 {
			l.reply.Int("size", size)
		}
		if outside {
			l.reply.Bool("outside", true)
		}
	})
	if len(l.reply.Data) > maxLinesReply {
		l.next = number + 1
	}
}
