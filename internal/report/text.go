package report

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
)

// These are how many rows are shown of each side.
const (
	findingRows = 6
	exampleRows = 3
)

// WriteText writes the report for a person, with up to most items of each list. It says what it leaves out.
func (o Of) WriteText(ctx context.Context, w io.Writer, most int) error {
	head, err := o.Head(ctx)
	if err != nil {
		return err
	}
	t := &text{Of: o, ctx: ctx, out: bufio.NewWriter(w), most: most}
	totals := head.Totals
	t.summary(totals)
	if totals.Hints > 0 {
		t.line("\nRead these first. They are hints by rule, and do not find everything:")
		section(t, "hint", o.Reader.Hints, t.hint)
	}
	if totals.Findings > 0 {
		t.line("\nTo read, most pressing first:")
		section(t, "edit", o.Reader.Findings, t.finding)
	}
	if totals.Patterns > 0 {
		t.line("\nRules, each with an example:")
		section(t, "rule", o.Reader.Patterns, t.rule)
	}
	if totals.Moves > 0 {
		t.line("\nMoved:")
		section(t, "move", o.Reader.Moves, t.move)
	}
	if len(totals.Unparsed) > 0 {
		t.line("\nJudged by tokens alone, without a syntax tree:")
	}
	for _, unparsed := range totals.Unparsed {
		t.line("  %s: %s", count(unparsed.Files, "file"), unparsed.Reason)
	}
	if err := t.out.Flush(); t.err == nil {
		return err
	}
	return t.err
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

// section writes the first items of a list, and says how many it leaves out.
func section[T any](t *text, noun string, list lister[T], write func(T)) {
	for from := 0; t.err == nil; {
		var found driver.List[T]
		found, t.err = list(t.ctx, t.View, from, min(t.most-from, MaxItems))
		for _, item := range found.Items {
			write(item)
		}
		from += len(found.Items)
		switch {
		case t.err != nil, from >= found.Total:
			return
		case from >= t.most:
			t.line("… and %s; --limit 0 shows all", count(found.Total-from, "more "+noun))
			return
		case len(found.Items) == 0:
			t.err = errors.New("a list of the analysis is shorter than it says")
		}
	}
}

func (t *text) summary(totals driver.Overview) {
	t.line("%s", terminal.Line(totals.Summary))
	changed := totals.Left + totals.Folded - totals.Unchanged
	left := number(totals.Left-totals.Unchanged) + " of " + count(changed, "changed line")
	if totals.Unchanged > 0 {
		left += " and " + count(totals.Unchanged, "unchanged line")
	}
	if totals.FilesLeft > 0 {
		left += ", in " + number(totals.FilesLeft) + " of " + count(totals.Files, "file")
	}
	if totals.Findings == 0 && totals.Left > 0 {
		left += ": only the examples of the rules"
	}
	t.line("Left to read: %s.", left)
	for _, limit := range totals.Limits {
		t.line("%s", terminal.Line(limit))
	}
}

func (t *text) hint(h driver.Hint) {
	where := terminal.Line(h.Path)
	if h.Line != nil {
		where = at(h.Path, *h.Line)
	}
	t.line("  %s: %s", where, terminal.Line(h.Reason))
}

func (t *text) finding(f driver.Finding) {
	t.line("\n  %s: %s", placeOf(f.Sides), terminal.Line(f.Reason))
	t.code(f.Sides, findingRows)
}

func (t *text) rule(p driver.Pattern) {
	name := terminal.Line(p.Label)
	switch p.Rule { // the labels of the others are their kind
	case "rename":
		name = "Rename " + name
	case "rewrite":
		name = "Rewrite " + name
	}
	t.line("  %s: %s in %s, such as %s", name, count(p.Uses, "place"), count(p.Files, "file"), placeOf(p.Shown))
	t.code(p.Shown, exampleRows)
}

func (t *text) move(m driver.Move) {
	edited := ""
	if m.Edited > 0 {
		edited = ", " + number(m.Edited) + " edited"
	}
	t.line("  %s -> %s, %s%s", at(m.From.Path, m.From.Line), at(m.To.Path, m.To.Line), count(m.To.Rows, "line"), edited)
}

// placeOf names the new side if there is one, and also the old if that lies in another file.
func placeOf(sides driver.Sides) string {
	before, after := sides.Before, sides.After
	switch {
	case before == nil && after == nil:
		return "no line"
	case after == nil:
		return at(before.Path, before.Line)
	case before == nil || before.File == after.File:
		return at(after.Path, after.Line)
	}
	return at(before.Path, before.Line) + " -> " + at(after.Path, after.Line)
}

func (t *text) code(sides driver.Sides, most int64) {
	t.side(sides.Before, most)
	t.side(sides.After, most)
}

func (t *text) side(side *driver.Extent, most int64) {
	if side == nil {
		return
	}
	if side.Rows <= most+1 { // one more row takes no more room than saying so
		most = side.Rows
	}
	shown := t.rows(side.File, side.Offset, most)
	for _, r := range shown {
		cut := ""
		if r.NextTextOffset != nil {
			cut = "…"
		}
		t.line("    %s%s%s", r.marker(), terminal.Code(r.Text), cut)
	}
	if more := side.Rows - int64(len(shown)); more > 0 {
		t.line("    … and %s", count(more, "more line"))
	}
}

type row struct {
	Text, Kind     string
	NextTextOffset *int64
}

func (r row) marker() string {
	switch r.Kind {
	case "added":
		return "+"
	case "deleted":
		return "-"
	}
	return " "
}

func (t *text) rows(file int, offset, most int64) []row {
	if most == 0 || t.err != nil {
		return nil
	}
	var page struct{ Lines []row }
	document, err := t.Reader.Page(t.ctx, driver.Position{View: t.View, File: file, Offset: offset})
	if err == nil {
		err = json.Unmarshal(document, &page)
	}
	t.err = err
	return page.Lines[:min(int(most), len(page.Lines))]
}

func at(path string, line int64) string { return fmt.Sprintf("%s:%d", terminal.Line(path), line) }

func number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

func count[N int | int64](n N, noun string) string {
	return number(n) + " " + english.PluralWord(int(n), noun, noun+"s")
}
