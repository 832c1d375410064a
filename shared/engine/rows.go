package engine

import (
	"bytes"
	"fmt"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/units"
	"github.com/quire-review/quire/shared/page"
	"github.com/quire-review/quire/shared/rowhtml"
	"github.com/quire-review/quire/shared/traits"
)

func (r *request) split() bool { return r.text("layout") == "split" }

func (e *Engine) rows(r *request, f *openFile) error {
	options, link, raw := r.pageOptions(), r.text("link"), r.flag("raw")
	t, err := f.traits()
	if err != nil {
		return err
	}
	var count, total int64
	if r.split() {
		pairs, end, err := page.ReadAligned(f.patch, f.File, options)
		if err != nil {
			return err
		}
		e.html, count, total = rowhtml.AppendPairs(e.html[:0], f.File, pairs, link), end-options.Offset, f.SplitRows
	} else {
		rows, err := page.Read(f.patch, f.File, options)
		if err == nil {
			err = page.FindMarks(f.patch, f.File, rows.Lines)
		}
		if err != nil {
			return err
		}
		e.html, count, total = rowhtml.AppendRows(e.html[:0], f.File, rows.Lines, link), int64(len(rows.Lines)), f.Rows
	}
	if options.Offset+count == total && options.TextOffset == 0 && expandable(f.File, t) {
		if e.html, err = f.appendTail(e.html, t.After.Lines); err != nil {
			return err
		}
	}
	e.reply.Object("", func() {
		writeFile(&e.reply, "file", f.File, t)
		e.reply.Int("offset", options.Offset)
		e.reply.Int("end", options.Offset+count)
		if !raw {
			e.reply.Text("html", e.html)
		}
		heading := rowhtml.AppendHeading(nil, f.File, link)
		e.reply.Text("heading", rowhtml.AppendTraits(heading, f.File, t, r.text("images")))
	})
	if raw {
		e.reply.Data = append(e.reply.Data, '\n')
		e.reply.Data = append(e.reply.Data, e.html...)
	}
	return nil
}

func expandable(file *diff.File, t *traits.Traits) bool {
	return t.After != nil && t.After.Stored && !file.Binary
}

// appendTail marks the unchanged lines after the file's last row, if there are any.
func (f *openFile) appendTail(dst []byte, lines int64) ([]byte, error) {
	before, after := int64(1), int64(1)
	last, err := page.Read(f.patch, f.File, page.Options{Offset: f.Rows - 1})
	for _, line := range last.Lines {
		before, after = line.Before, line.After
		if line.Kind.HasBefore() {
			before++
		}
		if line.Kind.HasAfter() {
			after++
		}
	}
	if 0 < after && after <= lines {
		dst = rowhtml.AppendTail(dst, after, lines+1, before-after)
	}
	return dst, err
}

// convert gives a row's offset in the other layout.
func (e *Engine) convert(r *request, f *openFile) (err error) {
	offset := r.number("offset")
	if r.text("to") == "split" {
		offset, err = f.splitOffset(offset, r.flag("edge"))
	} else {
		offset, err = f.unifiedOffset(offset)
	}
	e.reply.Object("", func() { e.reply.Int("offset", offset) })
	return err
}

// splitOffset finds the row that shows a line. With edge it finds the border above the line instead: an edit starts at
// its first deleted line, although added ones may stand higher.
func (f *openFile) splitOffset(offset int64, edge bool) (int64, error) {
	rows, err := page.Read(f.patch, f.File, page.Options{Offset: offset, Limit: 1})
	if len(rows.Lines) == 0 {
		return f.SplitRows, err
	}
	if edge {
		return rows.Lines[0].SplitOffset, nil
	}
	return page.AlignedOffset(f.patch, f.File, &rows.Lines[0])
}

// unifiedOffset takes the left line of a side-by-side row, if there is one.
func (f *openFile) unifiedOffset(offset int64) (int64, error) {
	pairs, _, err := page.ReadAligned(f.patch, f.File, page.Options{Offset: offset, Limit: 1})
	switch {
	case len(pairs) == 0:
		return f.Rows, err
	case pairs[0].Left != nil:
		return pairs[0].Left.Offset, nil
	default:
		return pairs[0].Right.Offset, nil
	}
}

func (f *openFile) content(before bool) (data []byte, err error) {
	stored := false
	if f.archive != nil {
		data, stored, err = f.archive.Content(f.view, f.Index, before)
	}
	if !stored && err == nil {
		err = fmt.Errorf("the whole of %q is %w: only one that is made from git holds files, up to a size",
			f.Path, diff.ErrNotFound)
	}
	return data, err
}

func (e *Engine) content(r *request, f *openFile) error {
	data, err := f.content(r.text("side") == "before")
	e.reply.Data = append(e.reply.Data, data...)
	return err
}

// context renders unchanged lines from the stored contents, by the page rules.
func (e *Engine) context(r *request, f *openFile) error {
	data, err := f.content(false)
	if err != nil {
		return err
	}
	from, shift := max(r.number("from"), 1), r.signed("shift")
	end := from + min(r.number("count"), page.MaxRows)
	var lines []page.Line
	number, budget := int64(0), int64(page.MaxPageUnits)
	for text := range bytes.Lines(data) {
		if number++; number >= end || budget <= 0 {
			break
		}
		if number >= from {
			text = bytes.TrimSuffix(text, []byte("\n"))
			size, shown := units.Advance(text, page.MaxRowUnits)
			lines = append(lines, page.Line{
				Kind: diff.KindContext, Before: number + shift, After: number, Text: text[:size],
				TextEnd: shown, TextLength: units.Count(text),
			})
			budget -= shown
		}
	}
	e.html = rowhtml.AppendContext(e.html[:0], lines, r.split())
	e.reply.Object("", func() {
		e.reply.Int("from", from)
		e.reply.Int("end", from+int64(len(lines)))
		e.reply.Text("html", e.html)
	})
	return nil
}
