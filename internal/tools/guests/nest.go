package main

import (
	"encoding/binary"
	"slices"
)

// A label is a block or a loop, by what a branch to it leads to.
type label struct {
	// part is nil for a block that is no way to a stretch.
	part *part
	loop bool
}

// A nester writes a function with blocks and loops in place of Go's jumps.
type nester struct {
	*function
	out []instruction
	// open has the outermost label first, which is the one that unwinds.
	open    []label
	hasLoop bool
}

// nest returns the code of a function in which only a goroutine that resumes passes through a br_table.
func (f *function) nest() []instruction {
	n := nester{function: f, out: slices.Clone(f.start)}
	parts := arrange(f.reachable(), false)
	n.hasLoop = slices.ContainsFunc(parts, func(p *part) bool { return p.body != nil })
	n.begin(opBlock, label{})
	n.writeParts(parts)
	n.end()
	return append(n.out, constant(1), instruction{opEnd})
}

func (n *nester) begin(opcode byte, l label) {
	n.out = append(n.out, instruction{opcode, emptyType})
	n.open = append(n.open, l)
}

func (n *nester) end() {
	n.out = append(n.out, instruction{opEnd})
	n.open = n.open[:len(n.open)-1]
}

// writeParts puts each part after the end of a block, which is the way to it.
func (n *nester) writeParts(parts []*part) {
	for _, p := range slices.Backward(parts) {
		n.begin(opBlock, label{part: p})
	}
	n.writeDispatch(parts)
	for _, p := range parts {
		n.end()
		if p.body == nil {
			n.writeStretch(p.head)
			continue
		}
		n.begin(opLoop, label{part: p, loop: true})
		n.writeParts(p.body)
		n.end()
	}
}

// writeDispatch leads to the part with the stretch that local 0 names. That is 0 unless such a way is being taken.
func (n *nester) writeDispatch(parts []*part) {
	labels := map[*stretch]int{}
	first, last := len(n.targets), 0
	for i, p := range parts {
		for _, s := range p.members {
			if s.dispatched {
				labels[s] = i + 1
				first, last = min(first, s.target), max(last, s.lastTarget)
			}
		}
	}
	if len(labels) == 0 || len(labels) == 1 && labels[parts[0].head] > 0 {
		return
	}
	table := withOperand(opBrTable, last+1-first)
	for _, s := range n.targets[first : last+1] {
		table = binary.AppendUvarint(table, uint64(labels[s]))
	}
	table = append(table, 0)
	n.out = append(n.out, getTarget, instruction{opI32Eqz}, withOperand(opBrIf, 0))
	n.out = append(n.out, instruction{opBlock, emptyType}, getTarget)
	if first > 0 {
		n.out = append(n.out, constant(first), instruction{opI32Sub})
	}
	n.out = append(n.out, table, instruction{opEnd}, instruction{opUnreachable})
}

func (n *nester) writeStretch(s *stretch) {
	if s.dispatched && n.hasLoop {
		n.out = append(n.out, constant(0), setTarget)
	}
	outside := len(n.open)
	for _, next := range s.steps {
		switch depth := len(n.open) - outside; {
		case next.opensBlock():
			n.out, n.open = append(n.out, next.instruction), append(n.open, label{})
		case next.is(opEnd):
			n.end()
		case next.unwinds && depth > 0: // only calls that never return are conditional, and 1 is their result
			n.out = append(n.out, instruction{opReturn})
		case next.unwinds:
			n.out = append(n.out, withOperand(next.instruction[0], len(n.open)-1))
		case next.to != nil:
			n.writeJump(next.to)
		default:
			n.out = append(n.out, next.instruction)
		}
	}
}

func (n *nester) writeJump(to *stretch) {
	for depth := range n.open {
		l := n.open[len(n.open)-1-depth]
		if l.part == nil || l.part.head != to && (l.loop || !slices.Contains(l.part.members, to)) {
			continue
		}
		if l.part.head != to {
			n.out = append(n.out, constant(to.target), setTarget)
		}
		n.out = append(n.out, withOperand(opBr, depth))
		return
	}
	panic("a jump leads to no open block")
}
