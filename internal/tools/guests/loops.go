package main

import (
	"cmp"
	"slices"
)

// A part is a stretch, or a loop that starts with one.
type part struct {
	head *stretch
	// members are all its stretches.
	members []*stretch
	// body has the parts of a loop.
	body []*part
	// entries counts the jumps to it from parts that have no place yet.
	entries int
}

// A graph has the jumps among some stretches.
type graph map[*stretch][]*stretch

// arrange finds the loops among some stretches, and orders the parts so that every jump between them goes forward. The
// first stretch stays first. In a loop, jumps to it go around that loop, and so do not count.
func arrange(stretches []*stretch, inLoop bool) []*part {
	jumps := graph{}
	for _, s := range stretches {
		jumps[s] = nil
	}
	for _, s := range stretches {
		for _, to := range s.successors() {
			if _, within := jumps[to]; within && (to != stretches[0] || !inLoop) {
				jumps[s] = append(jumps[s], to)
			}
		}
	}
	parts, partOf := jumps.findCycles(stretches)
	partOf[stretches[0]].head = stretches[0]
	for _, s := range stretches {
		for _, to := range jumps[s] {
			if partOf[to] != partOf[s] {
				partOf[to].enterAt(to)
			}
		}
	}
	for _, p := range parts {
		p.head = cmp.Or(p.head, p.members[0]) // only a br_table leads into it
		if len(p.members) > 1 || slices.Contains(jumps[p.head], p.head) {
			others := slices.DeleteFunc(slices.Clone(p.members), func(s *stretch) bool { return s == p.head })
			p.body = arrange(slices.Insert(others, 0, p.head), true)
		}
	}
	return jumps.inOrder(parts, partOf)
}

// enterAt notes a jump into a part. A loop has one head, so a br_table there leads on to its other entries.
func (p *part) enterAt(s *stretch) {
	p.entries++
	p.head = cmp.Or(p.head, s)
	if s != p.head {
		s.dispatched = true
	}
}

// findCycles puts stretches that lead to each other into one part, by Tarjan's method. The parts keep their order.
func (g graph) findCycles(stretches []*stretch) (parts []*part, partOf map[*stretch]*part) {
	partOf = map[*stretch]*part{}
	depthOf := map[*stretch]int{}
	var open []*stretch
	var visit func(*stretch) (lowest int)
	visit = func(s *stretch) int {
		if partOf[s] != nil {
			return len(stretches)
		}
		if depth, isOpen := depthOf[s]; isOpen {
			return depth
		}
		depthOf[s] = len(open)
		open = append(open, s)
		lowest := depthOf[s]
		for _, to := range g[s] {
			lowest = min(lowest, visit(to))
		}
		if lowest == depthOf[s] {
			found := new(part)
			for _, member := range open[lowest:] {
				partOf[member] = found
			}
			open = open[:lowest]
		}
		return lowest
	}
	for _, s := range stretches {
		visit(s)
		if partOf[s].members == nil {
			parts = append(parts, partOf[s])
		}
		partOf[s].members = append(partOf[s].members, s)
	}
	return parts, partOf
}

// inOrder takes the first part that no other one still jumps to, again and again. Go has put the likely code first.
func (g graph) inOrder(parts []*part, partOf map[*stretch]*part) (ordered []*part) {
	for len(parts) > 0 {
		at := slices.IndexFunc(parts, func(p *part) bool { return p.entries == 0 })
		next := parts[at]
		ordered, parts = append(ordered, next), slices.Delete(parts, at, at+1)
		for _, s := range next.members {
			for _, to := range g[s] {
				partOf[to].entries--
			}
		}
	}
	return ordered
}
