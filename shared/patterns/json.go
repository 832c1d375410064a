package patterns

import (
	"encoding/hex"
	"math"
	"slices"
)

// The kinds of pattern. Only the first rules give the last.
const (
	tokensKind = iota
	whitespaceKind
	significantKind
)

var (
	kindNames = [...]string{"tokens", "whitespace", "significant_whitespace"}
	ruleNames = [...]string{"formatting", "imports", "rename", "rewrite"} // by folding.Kind
)

// position narrows a stored number. One that is too large finds nothing.
func position(n int64) int { return int(min(n, math.MaxInt32)) }

// path keeps its last answer, since a list names one file many times in a row.
func (r *Reader) path(file int64) string {
	if r.err == nil && (r.lastFile.Path == "" || r.lastFile.Index != position(file)) {
		r.lastFile, r.err = r.patch.File(position(file))
	}
	return r.lastFile.Path
}

// writeCounted writes a number that is stored from 1, with 0 for none.
func (r *Reader) writeCounted(name string, n int64) { r.out.IntOrNull(name, n-1, n != 0) }

// indexOf returns the index of the pattern with a number, counted from 1. It leaves 0, for none, as it is.
func (r *Reader) indexOf(number int64) int64 {
	if number == 0 || r.summary.rules == firstRules {
		return number
	}
	return *at(r, r.indexes, position(number-1)) + 1
}

// indexesOf returns in order the indexes of the patterns whose numbers are given less a shift.
func (r *Reader) indexesOf(numbers []int64, shift int64) []int64 {
	indexes := make([]int64, len(numbers))
	for i, number := range numbers {
		indexes[i] = r.indexOf(number+shift) - 1
	}
	slices.Sort(indexes)
	return indexes
}

func (r *Reader) writeLines(l *lineTotals) {
	w := &r.out
	w.Object("lines", func() {
		w.Int("generated", l.generated)
		w.Int("patterns", l.patterns)
		w.Int("moved", l.moved)
		w.Int("unique", l.unique)
	})
	w.Int("left", l.left)
}

func (r *Reader) writeNumbers(name string, numbers []int64) {
	r.out.Array(name, func() {
		for _, n := range numbers {
			r.out.Int("", n)
		}
	})
}

func (r *Reader) writeSummary() {
	w, s := &r.out, &r.summary
	w.Int("edits", s.edits)
	w.Int("unique", s.unique)
	w.Int("patterns", s.patterns)
	w.Int("moves", s.moves)
	w.Int("hints", s.hints)
	w.Int("files", int64(r.remainders.Len()))
	w.Int("files_left", s.filesLeft)
	r.writeLines(&s.lines)
	w.Int("folded", s.lines.all()+s.unchanged-s.lines.left)
	w.Strings("limits", s.limits)
	w.Bool("current", r.Current())
	w.String("summary", s.sentence)
	w.Int("findings", max(int64(r.findings.Len())-s.examples, 0))
	w.Int("unchanged", s.unchanged)
	w.Array("unparsed", func() {
		for reason, files := range s.unparsed[:min(len(s.unparsed), len(unparsedWords))] {
			if words := unparsedWords[reason]; files > 0 && words.name != "" {
				w.Object("", func() {
					w.String("code", words.name)
					w.String("reason", words.phrase)
					w.Int("files", files)
				})
			}
		}
	})
}

func (r *Reader) writeEdit(name string, e *edit, path string) {
	w := &r.out
	own, near := int64(0), r.indexOf(e.pattern)
	if e.is(inPattern) {
		own, near = near, own
	}
	w.Object(name, func() {
		r.writeExtent(&extent{e.spot, e.rows, e.line}, path)
		w.Int("deleted", e.deleted)
		w.Int("added", e.added)
		r.writeCounted("pattern", own)
		r.writeCounted("near", near)
		w.Bool("example", e.is(isExample))
		w.Bool("generated", e.is(isGenerated))
		w.Bool("hinted", e.is(isHinted))
		w.Int("moved", e.moved)
		w.Int("left", r.leftOf(e))
	})
}

func (r *Reader) writeExtent(e *extent, path string) {
	w := &r.out
	w.Int("file", e.file)
	w.String("path", path)
	w.Int("offset", e.offset)
	w.Int("rows", e.rows)
	w.Int("line", e.line)
}

func (r *Reader) writePattern(index int) {
	w, p := &r.out, at(r, r.patterns, index)
	if r.summary.rules == firstRules {
		p = p.asFirstRules()
	}
	if p.kind >= int64(len(kindNames)) || p.rule >= int64(len(ruleNames)) {
		r.fail(errDamaged)
		return
	}
	w.Object("", func() {
		w.Int("index", int64(index))
		w.String("id", hex.EncodeToString([]byte(p.id)))
		w.String("label", p.label)
		w.String("kind", kindNames[p.kind])
		w.Int("count", p.count)
		w.Int("files", p.files)
		w.Int("lines", p.lines)
		w.Int("near", p.near)
		w.String("rule", ruleNames[p.rule])
		w.Int("uses", p.uses)
		r.writeEdit("example", &p.example, p.path)
		w.Object("shown", func() { r.writeSides(&p.shown) })
	})
}

// writeMove writes the members of a move.
func (r *Reader) writeMove(index int) {
	w, m := &r.out, at(r, r.moves, index)
	w.Int("index", int64(index))
	w.Object("from", func() { r.writeExtent(&m.from, r.path(m.from.file)) })
	w.Object("to", func() { r.writeExtent(&m.to, r.path(m.to.file)) })
	w.Int("edited", m.edited)
}

func (r *Reader) writeHint(h *hint) {
	w := &r.out
	w.Object("", func() {
		w.String("rule", h.rule)
		w.String("reason", h.reason)
		w.Int("file", h.file)
		w.String("path", r.path(h.file))
		r.writeCounted("offset", h.offset)
		switch h.side {
		case beforeSide:
			w.String("side", "before")
		case afterSide:
			w.String("side", "after")
		default:
			w.Null("side")
		}
		w.IntOrNull("line", h.line, h.line != 0)
	})
}

func (r *Reader) writeFolder(name string, index int) {
	w, f := &r.out, at(r, r.folders, index)
	w.Object(name, func() {
		w.Int("index", int64(index))
		w.String("path", f.path)
		w.Int("files", f.files)
		w.Int("first_file", f.firstFile)
		w.Int("folders", f.folders)
		r.writeLines(&f.lines)
	})
}

func (r *Reader) writeRemainder(left *remainder) {
	w := &r.out
	w.Array("", func() {
		w.Bool("", left.read)
		w.Int("", left.left)
		w.Int("", left.folded)
		if len(left.patterns) == 0 {
			w.Null("")
		} else {
			r.writeNumbers("", r.indexesOf(left.patterns, 1))
		}
	})
}
