package page

import (
	"errors"

	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/align"
)

// A long edit is aligned in windows, so that a page costs the same in an edit of any length. Their borders depend on
// the edit alone, and so a line has the same partner from every page.
const (
	// windowRows is how many lines of the longer side a window has. The last one also takes the rest.
	windowRows = 512
	// On the shorter side, a border may lie this far before or after the same position. The sum is windowRows, so
	// that borders cannot cross.
	maxLag  = 384
	maxLead = windowRows - maxLag
	// probeRows is how many lines around a border are looked for on the shorter side.
	probeRows = 16

	// A run of more than maxRunUnits is not read, and pairs by position. Of a long line, a scanner passes over at
	// most scannedUnits.
	maxRunUnits  = 256 << 10
	scannedUnits = 64 << 10
)

// A span is count rows of a file from start on.
type span struct{ start, count int64 }

func (s span) end() int64 { return s.start + s.count }

// An edit is a run of deleted rows and the added rows after it, or a window of those.
type edit struct {
	sides [2]span
	split span // its side-by-side rows, as the index counts them
}

// A window is an edit, or a part of a long one, with its lines set side by side.
type window struct {
	edit
	// rows may be up to three times as many as the index counts. They are valid until the next window is made.
	rows []align.Row
	// lines is empty unless the page can show these very lines.
	lines [2][]Line
}

func (w *window) hasLines() bool { return len(w.lines[0])+len(w.lines[1]) > 0 }

// splitOffset returns the counted row to which one of w.rows belongs. The surplus rows are spread evenly.
func (w *window) splitOffset(row int) int64 {
	return w.split.start + int64(row)*w.split.count/int64(len(w.rows))
}

// firstRow returns the first of w.rows that belongs to a counted row, or len(w.rows) past the last.
func (w *window) firstRow(splitOffset int64) int {
	counted := min(splitOffset-w.split.start, w.split.count)
	return int((counted*int64(len(w.rows)) + w.split.count - 1) / w.split.count)
}

// rowOf returns which of w.rows holds a line, or len(w.rows) if none does.
func (w *window) rowOf(side int, offset int64) int {
	for i, row := range w.rows {
		if row.Lines[side] != align.None && w.sides[side].start+int64(row.Lines[side]) == offset {
			return i
		}
	}
	return len(w.rows)
}

// editAt returns what stands on a side-by-side row. Without rows on either side, it is a row that takes both.
func (r *reader) editAt(splitOffset int64) (edit, error) {
	found, err := r.patch.EditAt(r.file.FirstSplitRow + splitOffset)
	left := span{found.Row - r.file.FirstRow, found.Left}
	split := span{found.SplitRow - r.file.FirstSplitRow, max(found.Left, found.Right, 1)}
	holdsRow := split.start <= splitOffset && splitOffset < split.end()
	if err == nil && (left.start < 0 || found.Left < 0 || found.Right < 0 || !holdsRow) {
		err = errUnpaired
	}
	return edit{[2]span{left, {left.end(), found.Right}}, split}, err
}

func (e edit) oneSided() bool { return e.sides[0].count == 0 || e.sides[1].count == 0 }

func (e edit) longerSide() int {
	if e.sides[0].count >= e.sides[1].count {
		return 0
	}
	return 1
}

func (e edit) windows() int64 { return max(e.split.count/windowRows, 1) }

// windowAt returns the window of an edit that holds one of its counted rows.
func (r *reader) windowAt(e edit, splitOffset int64) (*window, error) {
	n := min((splitOffset-e.split.start)/windowRows, e.windows()-1)
	part, err := r.part(e, n)
	if err != nil {
		return nil, err
	}
	return r.window(part)
}

// windowOf returns the window of an edit that holds one of its lines.
func (r *reader) windowOf(e edit, side int, offset int64) (*window, error) {
	n := min((offset-e.sides[side].start)/windowRows, e.windows()-1)
	part, err := r.part(e, n)
	// Borders on the shorter side stray by less than one window.
	if err == nil && offset < part.sides[side].start && n > 0 {
		part, err = r.part(e, n-1)
	} else if err == nil && offset >= part.sides[side].end() && n+1 < e.windows() {
		part, err = r.part(e, n+1)
	}
	if err != nil {
		return nil, err
	}
	if offset < part.sides[side].start || offset >= part.sides[side].end() {
		return nil, errUnpaired
	}
	return r.window(part)
}

// part returns the rows of an edit's window n.
func (r *reader) part(e edit, n int64) (part edit, err error) {
	from, err := r.border(e, n)
	if err != nil {
		return part, err
	}
	to, err := r.border(e, n+1)
	for side, whole := range e.sides {
		part.sides[side] = span{whole.start + from[side], to[side] - from[side]}
	}
	longer := e.longerSide()
	part.split = span{e.split.start + from[longer], part.sides[longer].count}
	return part, err
}

// border returns how many lines of each side come before window n.
func (r *reader) border(e edit, n int64) (lines [2]int64, err error) {
	if n == e.windows() {
		return [2]int64{e.sides[0].count, e.sides[1].count}, nil
	}
	longer := e.longerSide()
	position, shorter := n*windowRows, e.sides[1-longer]
	lines[longer], lines[1-longer] = position, min(position, shorter.count)
	const half = probeRows / 2
	first := position - maxLag - half
	if n == 0 || first >= shorter.count || r.byPosition {
		return lines, nil
	}
	probe, err := r.readRun(span{e.sides[longer].start + position - half, probeRows})
	if probe == nil {
		return lines, err
	}
	among, err := r.readRun(span{shorter.start + first, min(windowRows+probeRows, shorter.count-first)})
	if among == nil {
		return lines, err
	}
	place := align.Find(appendTexts(nil, probe), appendTexts(nil, among), maxLag)
	lines[1-longer] = min(first+int64(place)+half, position+maxLead, shorter.count)
	return lines, nil
}

// window reads and aligns the lines of an edit that is not too long.
func (r *reader) window(e edit) (*window, error) {
	var lines [2][]Line
	var err error
	if !r.byPosition && !e.oneSided() {
		lines[0], err = r.readRun(e.sides[0])
	}
	if lines[0] != nil {
		lines[1], err = r.readRun(e.sides[1])
	}
	if err != nil {
		return nil, err
	}
	if lines[1] == nil {
		return &window{edit: e, rows: align.ByPosition(int(e.sides[0].count), int(e.sides[1].count))}, nil
	}
	w := &window{edit: e, rows: r.align(lines)}
	if r.textOffset == 0 {
		w.lines = lines
	}
	return w, nil
}

// readRun returns the first part of every row in a span. It returns nil if they are too long, or if some lie in a
// damaged frame, so that the others can still be shown.
func (r *reader) readRun(rows span) ([]Line, error) {
	scanner, err := r.patch.Scan(r.file.FirstRow + rows.start)
	if err != nil {
		return nil, unlessDamaged(err)
	}
	lines := make([]Line, rows.count)
	texts := make([]byte, 0, rows.count*48)
	var units int64
	for i := range lines {
		line := &lines[i]
		if *line, err = readLine(scanner, 0, MaxRowUnits); err != nil {
			return nil, unlessDamaged(err)
		}
		if units += min(line.TextLength, scannedUnits); units > maxRunUnits {
			return nil, nil
		}
		start := len(texts)
		texts = append(texts, line.Text...)
		line.Offset, line.Text = rows.start+int64(i), texts[start:len(texts):len(texts)]
	}
	return lines, nil
}

func unlessDamaged(err error) error {
	if errors.Is(err, diff.ErrCorrupt) {
		return nil
	}
	return err
}

// windowOfPage makes a window of a whole edit from lines that a page has read. It returns nil if they could differ
// from those that readRun gives.
func (r *reader) windowOfPage(left, right []Line) *window {
	first := left
	if len(left) == 0 {
		first = right
	}
	w := &window{lines: [2][]Line{left, right}}
	w.sides[0] = span{first[0].Offset, int64(len(left))}
	w.sides[1] = span{w.sides[0].end(), int64(len(right))}
	w.split = span{first[0].SplitOffset, int64(max(len(left), len(right)))}
	switch {
	case r.byPosition || w.oneSided():
		w.rows = align.ByPosition(len(left), len(right))
	case r.textOffset == 0 && allWhole(left) && allWhole(right):
		w.rows = r.align(w.lines)
	default:
		return nil
	}
	return w
}

func allWhole(lines []Line) bool {
	for i := range lines {
		if !lines[i].whole() {
			return false
		}
	}
	return true
}

func (l *Line) whole() bool { return l.TextEnd-l.TextOffset == l.TextLength }
