package worddiff

import "bytes"

// match sets the partners of the tokens in a longest common subsequence. If more than maxEdits tokens differ, only
// the common start and end match.
func (d *Differ) match(texts [2][][]byte, maxEdits int) {
	a, b := d.tokens[0], d.tokens[1]
	start := 0
	for start < len(a) && start < len(b) && a[start].hash == b[start].hash {
		d.link(texts, start, start)
		start++
	}
	endA, endB := len(a), len(b)
	for endA > start && endB > start && a[endA-1].hash == b[endB-1].hash {
		endA--
		endB--
		d.link(texts, endA, endB)
	}
	a, b = a[start:endA], b[start:endB]
	if len(a) == 0 || len(b) == 0 {
		return
	}
	edits, found := d.search(a, b, maxEdits)
	if !found {
		return
	}
	x, y := len(a), len(b)
	for ; edits > 0; edits-- {
		previous := d.reach[edits*(edits-1)/2:][:edits]
		deleted := (x - y + edits) / 2
		from, inserts := step(previous, deleted)
		for x > from {
			x--
			y--
			d.link(texts, start+x, start+y)
		}
		if inserts {
			y--
		} else {
			x--
		}
	}
}

// search is Myers's algorithm, for lists whose first tokens differ. For each number of edits, and each number of
// deletions among them, it appends to d.reach how far into a such a path gets.
func (d *Differ) search(a, b []token, maxEdits int) (edits int, found bool) {
	if max(len(a)-len(b), len(b)-len(a)) > maxEdits {
		return 0, false
	}
	d.reach = append(d.reach[:0], 0)
	for edits = 1; edits <= maxEdits; edits++ {
		previous := d.reach[len(d.reach)-edits:]
		for deleted := 0; deleted <= edits; deleted++ {
			x, _ := step(previous, deleted)
			y := x + edits - 2*deleted
			for x < len(a) && y < len(b) && a[x].hash == b[y].hash {
				x++
				y++
			}
			if x == len(a) && y == len(b) {
				return edits, true
			}
			d.reach = append(d.reach, int32(x))
		}
	}
	return 0, false
}

// step extends the better of two paths by one edit, and returns its place in the old tokens.
func step(previous []int32, deleted int) (x int, inserts bool) {
	if deleted == 0 || deleted < len(previous) && previous[deleted-1] < previous[deleted] {
		return int(previous[deleted]), true
	}
	return int(previous[deleted-1]) + 1, false
}

// link compares the bytes too, so that two words with one hash cannot hide a change.
func (d *Differ) link(texts [2][][]byte, i, j int) {
	a, b := &d.tokens[0][i], &d.tokens[1][j]
	if bytes.Equal(texts[0][a.line][a.Start:a.End], texts[1][b.line][b.Start:b.End]) {
		a.partner, b.partner = j, i
	}
}
