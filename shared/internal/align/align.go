// Package align sets the deleted and the added lines of an edit side by side, so that alike lines share a row.
// It uses integers alone, so every build gives the same rows.
package align

// None stands for the line of an empty side.
const None = -1

// smallCells is the size of a table that is cheap enough to fill entirely.
const smallCells = 4096

// Row is one row side by side.
type Row struct {
	// Lines holds the position of its left and its right line.
	Lines [2]int
	// Steady says that both lines start and end alike, so no text was wrapped into or out of them.
	Steady bool
}

// Aligner keeps its buffers from one edit to the next.
type Aligner struct {
	left, right []summary
	rows        []Row
	placed      [2]int // the lines of each side that have a row
	best        []int32
	moves       []move
}

// Rows returns rows that hold each line once and in order, valid until the next call. Between two rows of alike lines,
// the others share rows from the top.
func (a *Aligner) Rows(left, right [][]byte) []Row {
	a.rows, a.placed = a.rows[:0], [2]int{}
	if len(left)*len(right) > 1 {
		a.left = appendSummaries(a.left[:0], left)
		a.right = appendSummaries(a.right[:0], right)
		a.pairAlike()
	}
	a.rows = appendByPosition(a.rows, a.placed, [2]int{len(left), len(right)})
	a.doubtSteadyRows()
	return a.rows
}

// doubtSteadyRows takes Steady from the edited rows beside an unsteady one, since four bytes can agree by chance.
func (a *Aligner) doubtSteadyRows() {
	above := true
	for i := range a.rows {
		row := &a.rows[i]
		below := i+1 == len(a.rows) || a.rows[i+1].Steady
		seemed := row.Steady
		if seemed && (!above || !below) {
			row.Steady = a.left[row.Lines[0]].key == a.right[row.Lines[1]].key
		}
		above = seemed
	}
}

// ByPosition returns the rows of so many lines without regard to their text.
func ByPosition(left, right int) []Row {
	return appendByPosition(make([]Row, 0, max(left, right)), [2]int{}, [2]int{left, right})
}

func appendSummaries(summaries []summary, lines [][]byte) []summary {
	if cap(summaries) < len(lines) {
		summaries = make([]summary, 0, 2*len(lines))
	}
	for _, text := range lines {
		key, size := keyOf(text)
		summaries = append(summaries, summary{text: text, key: key, size: size})
	}
	return summaries
}

func (a *Aligner) pairAlike() {
	var from [2]int
	if len(a.left)*len(a.right) > smallCells {
		for _, anchor := range a.anchors() {
			a.pairBetween(from, anchor)
			a.pair(anchor[0], anchor[1])
			from = a.placed
		}
	}
	a.pairBetween(from, [2]int{len(a.left), len(a.right)})
}

// pair gives two alike lines a row, after rows for the lines above them that have none yet.
func (a *Aligner) pair(i, j int) {
	lines := [2]int{i, j}
	a.rows = appendByPosition(a.rows, a.placed, lines)
	a.rows = append(a.rows, Row{lines, sameEnds(&a.left[i], &a.right[j])})
	a.placed = [2]int{i + 1, j + 1}
}

func appendByPosition(rows []Row, from, to [2]int) []Row {
	for n := range max(to[0]-from[0], to[1]-from[1]) {
		row := Row{Lines: [2]int{None, None}}
		for side := range row.Lines {
			if line := from[side] + n; line < to[side] {
				row.Lines[side] = line
			}
		}
		rows = append(rows, row)
	}
	return rows
}
