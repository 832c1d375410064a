package linediff

// An Edit replaces the old lines from From up to To by the new ones from NewFrom up to NewTo. Lines count from 0.
type Edit struct{ From, To, NewFrom, NewTo int }

// Edits returns what Hunks would show, in order.
func Edits(before, after []byte) (edits []Edit) {
	for _, e := range editsOf(compare(before, after)) {
		edits = append(edits, Edit{From: e.from.a, To: e.to.a, NewFrom: e.from.b, NewTo: e.to.b})
	}
	return edits
}
