package reduce

import (
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/edits"
)

// maxEditBytes is the largest edit that is compared, both sides together.
const maxEditBytes = 2 << 20

// Grouper takes every piece of every edit in patch order. Its zero value is ready.
type Grouper struct {
	reducer reducer
	groups  groups
	records records

	path     string
	language language
	tooLarge bool
}

// Context takes a row outside edits, as edits.Visitor gives it. It tells which edits lie in a string of several lines.
func (g *Grouper) Context(_ int64, row *diff.Row) {
	old, new := &g.reducer.old, &g.reducer.new
	switch row.Kind {
	case diff.KindHunk:
		old.open, new.open = quote{}, quote{}
	case diff.KindContext:
		agreed := old.open == new.open
		if old.follow(row.Text); agreed {
			new.open = old.open
		} else {
			new.follow(row.Text)
		}
	default:
	}
}

// Add takes a piece of an edit, as edits.Visitor gives it.
func (g *Grouper) Add(e *edits.Edit) {
	r := &g.reducer
	if e.First {
		if e.File.Path != g.path {
			g.path, g.language = e.File.Path, languageOf(e.File.Path)
		}
		r.old.text, r.new.text, r.old.noNewline, r.new.noNewline, g.tooLarge = r.old.text[:0], r.new.text[:0], false, false, false
	}
	if !g.tooLarge {
		r.old.take(e.Deleted)
		r.new.take(e.Added)
		g.tooLarge = len(r.old.text)+len(r.new.text) > maxEditBytes
	}
	if !e.Last {
		return
	}
	edit := record{Place: Place{e.File.Index, e.Offset, e.Rows, e.Deletions, e.Additions}}
	if !g.tooLarge {
		r.reduce(g.language)
		edit.group, edit.surplus = g.number()
		edit.realigned = r.realigned
	}
	g.records.add(edit)
}

func (g *Grouper) number() (group, surplus uint32) {
	if k, uneven := g.reducer.surplus(); uneven {
		if surplus = g.groups.number(k); surplus == 0 {
			return 0, 0
		}
	}
	return g.groups.join(&g.reducer), surplus
}

func (s *side) take(lines []edits.Line) {
	for i := range lines {
		line := &lines[i]
		if s.text = append(s.text, line.Text...); line.From+int64(len(line.Text)) == line.Size {
			s.text, s.noNewline = append(s.text, '\n'), line.NoNewline
		}
	}
}
