package linediff

// An Edit replaces the old lines from From up to To by the new ones from NewFrom up to NewTo. Lines count from 0.
type Edit struct{ From, To, NewFrom, NewTo int }

// Edits returns what Hunks would show, in order.
func Edits(before, after []byte) []Edit {
	return exported(compare(linesOf(before), linesOf(after), searchBudget))
}

// Between is Edits for any pieces, such as words. It searches less far, so that its cost is in proportion to their
// number however often it is called.
func Between(before, after [][]byte) []Edit { return exported(compare(before, after, 0)) }

func exported(a, b *side) (edits []Edit) {
	for _, e := range editsOf(a, b) {
		edits = append(edits, Edit{From: e.from.a, To: e.to.a, NewFrom: e.from.b, NewTo: e.to.b})
	}
	return edits
}
