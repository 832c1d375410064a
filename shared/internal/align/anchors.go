package align

import "github.com/quire-review/quire/shared/internal/order"

const slotBits = 12

// anchors returns pairs of equal lines that cut a long edit into short ones: each line occurs once on its side, and
// has an equal neighbour. Lines that share a slot are passed over, and left to the tables between anchors.
func (a *Aligner) anchors() [][2]int {
	const empty, several = 0, -1
	slots := make([][2]int32, 1<<slotBits) // on each side, the line's position + 1
	for side, lines := range [2][]summary{a.left, a.right} {
		for i := range lines {
			slot := &slots[lines[i].key>>(64-slotBits)][side]
			if *slot == empty {
				*slot = int32(i + 1)
			} else {
				*slot = several
			}
		}
	}
	var candidates [][2]int
	for i := range a.left {
		slot := slots[a.left[i].key>>(64-slotBits)]
		j := int(slot[1]) - 1
		if slot[0] != several && j >= 0 && a.left[i].key == a.right[j].key && a.equalNeighbours(i, j) > 0 {
			candidates = append(candidates, [2]int{i, j})
		}
	}
	return order.LongestRising(candidates, func(pair [2]int) int { return pair[1] })
}
