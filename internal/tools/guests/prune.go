package main

import (
	"encoding/binary"
	"slices"
)

// A function's br_table can reach every stretch of its code, and a compiler must keep each of those ways open: no value
// stays in a register from one stretch to the next. Once forward jumps are direct, few of the ways are ever taken.

const stackPointerLocal = 1

// A stretch is the code between the ends of two of a br_table's blocks.
type stretch struct {
	calls          bool
	readsRegisters bool
	jumpedTo       bool
}

// pruneDispatch makes the br_table of one function trap for the stretches that nothing jumps to or resumes at.
func pruneDispatch(code []instruction) []instruction {
	at := slices.IndexFunc(code, func(i instruction) bool { return i.is(opBrTable) })
	if at < 0 {
		return code
	}
	table := findDispatch(code[:at+1], 0)
	if table == nil {
		return code
	}
	stretches := table.stretches(code[at+1:])
	pruned := binary.AppendUvarint(instruction{opBrTable}, uint64(len(table.labels)-1))
	for _, label := range table.labels {
		if isEntered(stretches, label) {
			pruned = binary.AppendUvarint(pruned, uint64(label+1))
		} else {
			pruned = append(pruned, 0)
		}
	}
	trapping := []instruction{{opBlock, emptyType}, code[at-1], pruned, {opEnd}, {opUnreachable}}
	return slices.Concat(code[:at-1], trapping, code[at+1:])
}

// isEntered follows Go's runtime. A goroutine starts at the top and resumes after a call. After a recovered panic it
// goes to the call of deferreturn, which has a stretch of its own and, like every resumed one, finds no register set.
func isEntered(stretches []stretch, i int) bool {
	mayBeDeferReturn := stretches[i].calls && !stretches[i].readsRegisters
	return i == 0 || stretches[i].jumpedTo || stretches[i-1].calls || mayBeDeferReturn
}

// stretches reads the code that follows the br_table. Its result is indexed by label.
func (d *dispatch) stretches(code []instruction) []stretch {
	all := make([]stretch, slices.Max(d.labels)+1)
	depth, open := d.depth, d.depth
	for i, next := range code {
		current := &all[min(max(d.depth-open-1, 0), len(all)-1)]
		switch {
		case next.opensBlock():
			depth++
		case next.is(opEnd):
			depth--
			open = min(open, depth)
		case next.is(opCall), next.is(opCallIndirect):
			current.calls = true
		case next.is(opLocalGet) && next.operand() > stackPointerLocal:
			current.readsRegisters = true
		case next.is(opLocalSet) && next.operand() == 0 && code[i-1].is(opI32Const):
			all[d.labels[min(code[i-1].operand(), len(d.labels)-1)]].jumpedTo = true
		}
	}
	return all
}
