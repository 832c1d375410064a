package reduce

import "encoding/binary"

// The caps that bound memory. Past maxGroups a reduction not seen before stays unique, and past
// maxLabelled so does one not seen twice. Past maxKeptMarks no nearest pattern is named for it.
const (
	maxGroups    = 1 << 20
	maxLabelled  = 1 << 17
	maxKeptMarks = 6 << 20

	groupsPerBlock = 1 << 10
)

// group is all edits with one reduction.
type group struct {
	key   key
	count uint32
	label uint32 // from 1, once there are two edits
	marks uint32 // where its marks start in its block
	size  uint8  // how many it has
	kind  Kind
}

type block struct {
	groups []group
	marks  []mark
}

// groups numbers reductions from 1. It grows by blocks, so that nothing large is ever copied.
type groups struct {
	blocks    []block
	count     uint32
	slots     []uint32 // open addressing, at most half full
	labels    []string
	keptMarks int
}

func (g *groups) at(id uint32) *group {
	return &g.blocks[(id-1)/groupsPerBlock].groups[(id-1)%groupsPerBlock]
}

func (g *groups) marksOf(id uint32) []mark {
	entry := g.at(id)
	return g.blocks[(id-1)/groupsPerBlock].marks[entry.marks:][:entry.size]
}

func (g *groups) slot(k key) *uint32 {
	for i := binary.LittleEndian.Uint32(k[:]); ; i++ {
		if slot := &g.slots[i&uint32(len(g.slots)-1)]; *slot == 0 || g.at(*slot).key == k {
			return slot
		}
	}
}

// number returns the number of a key, or 0 if it is not known and there is no room.
func (g *groups) number(k key) uint32 {
	if int(g.count) >= len(g.slots)/2 && g.count < maxGroups {
		g.slots = make([]uint32, max(2*len(g.slots), groupsPerBlock))
		for id := uint32(1); id <= g.count; id++ {
			*g.slot(g.at(id).key) = id
		}
	}
	slot := g.slot(k)
	if *slot == 0 && g.count < maxGroups {
		if g.count%groupsPerBlock == 0 {
			g.blocks = append(g.blocks, block{groups: make([]group, groupsPerBlock)})
		}
		g.count++
		*slot, g.at(g.count).key = g.count, k
	}
	return *slot
}

// join counts an edit in the group of its reduction, and returns that, or 0 where a cap is reached.
func (g *groups) join(r *reducer) uint32 {
	id := g.number(r.key(0))
	if id == 0 {
		return 0
	}
	entry := g.at(id)
	switch {
	case entry.count == 0 && g.keptMarks < maxKeptMarks:
		home := &g.blocks[(id-1)/groupsPerBlock]
		start := len(home.marks)
		home.marks = r.appendMarks(home.marks)
		entry.marks, entry.size = uint32(start), uint8(len(home.marks)-start)
		g.keptMarks += int(entry.size)
	case entry.count == 1 && len(g.labels) == maxLabelled:
		return 0
	case entry.count == 1:
		g.labels = append(g.labels, r.label())
		entry.label, entry.kind = uint32(len(g.labels)), r.kind
	}
	entry.count++
	return id
}
