package report

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
)

// shownRows is how many rows are shown of each side of an edit.
const shownRows = 6

// WriteText writes the report for a person, with up to most items of each list. It says what it leaves out.
func (o Of) WriteText(ctx context.Context, w io.Writer, most int) error {
	head, err := o.Head(ctx)
	if err != nil {
		return err
	}
	t, totals := text{Of: o, ctx: ctx, out: bufio.NewWriter(w), most: most}, head.Totals
	t.line("%s in %s: %s in %s, %s unique", count(totals.Edits, "edit"), count(totals.Files, "file"),
		number(totals.Edits-totals.Unique), count(totals.Patterns, "pattern"), number(totals.Unique))
	t.line("Lines: %s in patterns, %s moved, %s generated, %s unique",
		number(totals.Lines.Patterns), number(totals.Lines.Moved), number(totals.Lines.Generated), number(totals.Lines.Unique))
	for _, limit := range totals.Limits {
		t.line("%s", terminal.Line(limit))
	}
	if totals.Hints > 0 {
		t.line("\nRead these first. They are hints by rule, and do not find everything:")
		section(&t, "hint", o.Reader.Hints, t.hint)
	}
	section(&t, "pattern", o.Reader.Patterns, t.pattern)
	if totals.Moves > 0 {
		t.line("\nMoved:")
		section(&t, "move", o.Reader.Moves, t.move)
	}
	t.differing(totals)
	return cmp.Or(t.err, t.out.Flush())
}

// text keeps its first error.
type text struct {
	Of
	ctx  context.Context
	out  *bufio.Writer
	most int
	err  error
}

func (t *text) line(format string, args ...any) { fmt.Fprintf(t.out, format+"\n", args...) }

func section[T any](t *text, noun string, list lister[T], write func(T)) {
	left, err := each(t.ctx, t.View, list, t.most, func(item T) error {
		write(item)
		return t.err
	})
	if t.err = cmp.Or(t.err, err); left > 0 {
		t.line("… and %s; --limit 0 shows all", count(left, "more "+noun))
	}
}

func (t *text) hint(h driver.Hint) {
	where := terminal.Line(h.Path)
	if h.Offset != nil {
		for _, r := range t.rows(h.File, *h.Offset, 1) {
			where = at(h.Path, cmp.Or(r.After, r.Before))
		}
	}
	t.line("  %s: %s", where, terminal.Line(h.Reason))
}

func (t *text) pattern(p driver.Pattern) {
	t.line("\nPattern %d: this edit %s in %s: %s", p.Index+1, count(p.Count, "time"), count(p.Files, "file"), terminal.Line(p.Label))
	if p.Kind == "significant_whitespace" {
		t.line("  This white space can change what the code does.")
	}
	t.edit(p.Example, "")
}

func (t *text) move(m driver.Move) {
	edited := ""
	if m.Edited > 0 {
		edited = ", " + number(m.Edited) + " edited"
	}
	t.line("  %s -> %s, %s%s", at(m.From.Path, m.From.Line), at(m.To.Path, m.To.Line), count(m.To.Rows, "line"), edited)
}

func (t *text) differing(totals driver.Overview) {
	left, err := t.Reader.UniqueLeft(t.ctx, t.View, 0, 1)
	t.err = cmp.Or(t.err, err)
	switch {
	case left.Total == 1:
		t.line("\nThis one differs:")
	case left.Total > 1:
		t.line("\nThese %s differ:", number(left.Total))
	}
	section(t, "edit", t.Reader.UniqueLeft, func(e driver.Edit) {
		note := ""
		if e.Near != nil {
			note = fmt.Sprintf(", nearly pattern %d", *e.Near+1)
		}
		t.edit(e, note)
	})
	if folded := totals.Unique - left.Total; folded > 0 {
		t.line("\nNot shown: %s of moved or generated code; --json lists every edit", count(folded, "unique edit"))
	}
}

func (t *text) edit(e driver.Edit, note string) {
	t.line("  %s%s", at(e.Path, e.Line), note)
	t.side(e.File, e.Offset, e.Deleted)
	t.side(e.File, e.Offset+e.Deleted, e.Rows-e.Deleted)
}

func (t *text) side(file int, offset, rows int64) {
	shown := t.rows(file, offset, min(rows, shownRows))
	for _, r := range shown {
		marker, cut := map[string]string{"added": "+", "deleted": "-"}[r.Kind], ""
		if r.NextTextOffset != nil {
			cut = "…"
		}
		t.line("    %s%s%s", marker, terminal.Code(r.Text), cut)
	}
	if more := rows - int64(len(shown)); more > 0 {
		t.line("    … and %s", count(more, "more line"))
	}
}

type row struct {
	Text, Kind     string
	Before, After  int64
	NextTextOffset *int64
}

func (t *text) rows(file int, offset, most int64) []row {
	if most == 0 || t.err != nil {
		return nil
	}
	var page struct{ Lines []row }
	document, err := t.Reader.Page(t.ctx, driver.Place{View: t.View, File: file, Offset: offset})
	t.err = cmp.Or(err, json.Unmarshal(document, &page))
	return page.Lines[:min(int(most), len(page.Lines))]
}

func at(path string, line int64) string { return fmt.Sprintf("%s:%d", terminal.Line(path), line) }

func number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

func count[N int | int64](n N, noun string) string {
	return number(n) + " " + english.PluralWord(int(n), noun, noun+"s")
}
