package page

import (
	"bytes"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/align"
	"github.com/quire-review/quire/shared/internal/worddiff"
)

// maxPassageRows bounds the rows that are searched for text that was wrapped anew.
const maxPassageRows = 200

// Marks is what differs in a changed line.
type Marks struct {
	Words     []Span // in order; they may reach past a Text that the page has cut
	OnlySpace bool
}

// Span is a range of bytes in a line's Text.
type Span = worddiff.Span

// A comparer aligns lines and marks their words. It keeps its buffers from one edit to the next.
type comparer struct {
	aligner align.Aligner
	differ  worddiff.Differ
	texts   [2][][]byte // of the lines aligned last
	// The marks of a page share a few allocations.
	marks []Marks
	spans []Span
}

// MarkRuns marks the words in which two runs of lines differ, wherever they lie and whatever their kinds.
func MarkRuns(before, after []Line) {
	var c comparer
	lines := [2][]Line{before, after}
	rows := c.align(lines)
	c.mark(lines, rows, 0, len(rows))
}

func (c *comparer) align(lines [2][]Line) []align.Row {
	for side := range lines {
		c.texts[side] = appendTexts(c.texts[side][:0], lines[side])
	}
	return c.aligner.Rows(c.texts[0], c.texts[1])
}

// appendTexts takes a row that is no line of the file, such as a note on its end, as empty.
func appendTexts(texts [][]byte, lines []Line) [][]byte {
	for i := range lines {
		if lines[i].isCode() {
			texts = append(texts, lines[i].Text)
		} else {
			texts = append(texts, nil)
		}
	}
	return texts
}

func (l *Line) isCode() bool { return l.Kind != diff.KindMetadata && l.Kind != diff.KindHunk }

// mark gives Marks to the lines aligned last, at least to those in rows[first:end]. A passage, which is the rows
// between two steady ones, is marked as a whole wherever the page starts.
func (c *comparer) mark(lines [2][]Line, rows []align.Row, first, end int) {
	for start := 0; start < end; {
		stop := passageEnd(rows, start)
		switch {
		case stop <= first, marked(lines, rows[start]) && stop-start <= maxPassageRows:
		case stop-start > maxPassageRows:
			c.markByLine(lines, rows[max(start, first):min(stop, end)])
		default:
			common := c.markByLine(lines, rows[start:stop])
			c.markRewrapped(lines, rows[start:stop], common)
		}
		start = stop
	}
}

func marked(lines [2][]Line, row align.Row) bool {
	if left := lineAt(lines[0], row.Lines[0]); left != nil {
		return left.Marks != nil
	}
	return lines[1][row.Lines[1]].Marks != nil
}

func passageEnd(rows []align.Row, start int) int {
	end := start + 1
	for !rows[start].Steady && end < len(rows) && !rows[end].Steady {
		end++
	}
	return end
}

// markByLine compares the two lines of each row, and returns the bytes that they have in common.
func (c *comparer) markByLine(lines [2][]Line, rows []align.Row) (common int) {
	for _, row := range rows {
		left, right := lineAt(lines[0], row.Lines[0]), lineAt(lines[1], row.Lines[1])
		if left == nil || right == nil || !left.isCode() || !right.isCode() {
			c.markAlone(left)
			c.markAlone(right)
			continue
		}
		inLeft, inRight, shared := c.differ.Compare(left.Text, right.Text)
		onlySpace := left.whole() && right.whole() && worddiff.SameButForSpace(left.Text, right.Text)
		left.Marks = c.newMarks(inLeft, onlySpace || left.blank())
		right.Marks = c.newMarks(inRight, onlySpace || right.blank())
		common += shared
	}
	return common
}

func (c *comparer) markAlone(line *Line) {
	if line != nil {
		line.Marks = c.newMarks(nil, line.blank())
	}
}

func (l *Line) blank() bool { return l.isCode() && l.whole() && worddiff.SameButForSpace(l.Text, nil) }

func (c *comparer) newMarks(words []Span, onlySpace bool) *Marks {
	const batch = 128
	if len(c.marks) == cap(c.marks) {
		c.marks = make([]Marks, 0, batch)
	}
	if len(c.spans)+len(words) > cap(c.spans) {
		c.spans = make([]Span, 0, max(batch, len(words)))
	}
	start := len(c.spans)
	c.spans = append(c.spans, words...)
	c.marks = append(c.marks, Marks{c.spans[start:len(c.spans):len(c.spans)], onlySpace})
	return &c.marks[len(c.marks)-1]
}

// markRewrapped replaces the marks of a passage if its text went to other lines.
func (c *comparer) markRewrapped(lines [2][]Line, rows []align.Row, commonByLine int) {
	if len(rows) == 1 {
		return
	}
	var texts [2][][]byte
	for side := range lines {
		first, end := linesIn(rows, side)
		lines[side], texts[side] = lines[side][first:end], c.texts[side][first:end]
		if first == end || !allWhole(lines[side]) {
			return
		}
	}
	spans, ok := c.differ.Rewrapped(texts, commonByLine)
	if !ok {
		return
	}
	onlySpace := worddiff.SameButForSpace(bytes.Join(texts[0], nil), bytes.Join(texts[1], nil))
	for side, own := range lines {
		for i := range own {
			*own[i].Marks = Marks{OnlySpace: onlySpace && own[i].isCode() || own[i].blank()}
		}
		for _, changed := range spans[side] {
			marks := own[changed.Line].Marks
			marks.Words = append(marks.Words, changed.Span)
		}
	}
}

// linesIn returns the lines of one side that some rows hold, from first up to end.
func linesIn(rows []align.Row, side int) (first, end int) {
	for _, row := range rows {
		if line := row.Lines[side]; line != align.None {
			if end == 0 {
				first = line
			}
			end = line + 1
		}
	}
	return first, end
}

func lineAt(lines []Line, i int) *Line {
	if 0 <= i && i < len(lines) {
		return &lines[i]
	}
	return nil
}
