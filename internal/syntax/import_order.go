package syntax

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
)

// anchorTokens is how many of the tokens before a run of imports identify it.
const anchorTokens = 8

// A placedImport is an import with what the comparison of two sides found.
type placedImport struct {
	*importEntry
	index   int    // among the side's imports
	run     string // the same for the runs that correspond
	depth   int
	fixed   bool // pinned, or at odds with another of its run
	partner *placedImport
	report  byte // sortedImportEvent, movedImportEvent or 0
}

// compareImports leaves out the imports that only changed their order, and reports those whose new place can matter.
func compareImports(before, after side) Result {
	sameSpelling := func(a, b importEntry) bool { return a.spelling == b.spelling }
	sameOrder := slices.EqualFunc(before.imports, after.imports, sameSpelling)
	if sameOrder || len(before.imports) == 0 || len(after.imports) == 0 {
		return Result{Before: before.stream, After: after.stream}
	}
	was, now := placeImports(before), placeImports(after)
	pairImports(was, now)
	reportCrossings(was)
	for _, run := range splitRuns(was) {
		reportSorted(run)
	}
	return Result{Before: rewriteImports(before.stream, was), After: rewriteImports(after.stream, now)}
}

// placeImports names each run by its depth, the tokens before it, and how many runs before it had the same.
func placeImports(s side) []*placedImport {
	placed := make([]*placedImport, len(s.imports))
	var recent [anchorTokens][]byte
	seen := map[[sha256.Size]byte]int{}
	offset, depth, run := 0, 0, ""
	for i := range s.imports {
		entry := &s.imports[i]
		for rest := s.stream[offset:entry.from]; len(rest) > 0; {
			var e event
			e, rest = nextEvent(rest)
			switch {
			case e.letter == openEvent || e.letter == openBlockEvent:
				depth++
			case e.letter == closeEvent:
				depth--
			case e.text != nil && !e.isComment():
				copy(recent[:], recent[1:])
				recent[anchorTokens-1] = e.text
			}
		}
		offset = entry.to
		if entry.startsRun {
			anchor := sha256.Sum256(fmt.Appendf(nil, "%d %q", depth, recent))
			seen[anchor]++
			run = fmt.Sprintf("%x %d", anchor, seen[anchor])
		}
		placed[i] = &placedImport{importEntry: entry, index: i, run: run, depth: depth, fixed: entry.pinned}
	}
	for _, run := range splitRuns(placed) {
		fixRivals(run)
	}
	return placed
}

func splitRuns(imports []*placedImport) (runs [][]*placedImport) {
	start := 0
	for i := 1; i <= len(imports); i++ {
		if i == len(imports) || imports[i].startsRun {
			runs = append(runs, imports[start:i])
			start = i
		}
	}
	return runs
}

// fixRivals finds the imports that bind one name to different things, of which the last wins.
func fixRivals(run []*placedImport) {
	targets := map[string]string{}
	contested := map[string]bool{}
	for _, p := range run {
		for _, b := range p.bindings {
			if target, bound := targets[b.name]; bound && (target != b.target || target == "") {
				contested[b.name] = true
			}
			targets[b.name] = b.target
		}
	}
	for _, p := range run {
		for _, b := range p.bindings {
			p.fixed = p.fixed || contested[b.name]
		}
	}
}

// pairImports pairs equal imports of corresponding runs, and then those that are left at the same depth.
func pairImports(was, now []*placedImport) {
	type place struct {
		key, run string
		depth    int
	}
	inRun := func(p *placedImport) place { return place{key: p.key, run: p.run} }
	inFile := func(p *placedImport) place { return place{key: p.key, depth: p.depth} }
	for _, placeOf := range []func(*placedImport) place{inRun, inFile} {
		waiting := map[place][]*placedImport{}
		for _, p := range now {
			if p.partner == nil {
				waiting[placeOf(p)] = append(waiting[placeOf(p)], p)
			}
		}
		for _, p := range was {
			if queue := waiting[placeOf(p)]; p.partner == nil && len(queue) > 0 {
				p.partner, queue[0].partner = queue[0], p
				waiting[placeOf(p)] = queue[1:]
			}
		}
	}
}

func (p *placedImport) isFixed() bool { return p.fixed || p.partner.fixed }

func (p *placedImport) reportBoth(letter byte) {
	p.report = letter
	p.partner.report = letter
}

// reportCrossings finds the fixed imports that changed place with another.
func reportCrossings(was []*placedImport) {
	for _, p := range was {
		if p.partner == nil || !p.isFixed() {
			continue
		}
		if p.spelling != p.partner.spelling && p.bindsTwice() {
			p.reportBoth(movedImportEvent)
		}
		for _, other := range was {
			if other.partner != nil && (other.index < p.index) != (other.partner.index < p.partner.index) {
				p.reportBoth(movedImportEvent)
				other.reportBoth(movedImportEvent)
			}
		}
	}
}

func (e *importEntry) bindsTwice() bool {
	names := map[string]bool{}
	for _, b := range e.bindings {
		names[b.name] = true
	}
	return len(names) < len(e.bindings)
}

// reportSorted finds the imports of a run that may be left out.
func reportSorted(run []*placedImport) {
	var common []*placedImport
	for _, p := range run {
		if p.partner != nil && p.partner.run == p.run {
			common = append(common, p)
		}
	}
	inOrder := slices.IsSortedFunc(common, func(a, b *placedImport) int { return a.partner.index - b.partner.index })
	for _, p := range common {
		reordered := !inOrder || p.spelling != p.partner.spelling
		standsAlone := !p.sharesLine && !p.partner.sharesLine
		if reordered && standsAlone && p.report == 0 && !p.isFixed() {
			p.reportBoth(sortedImportEvent)
		}
	}
}

func rewriteImports(stream []byte, imports []*placedImport) []byte {
	if !slices.ContainsFunc(imports, func(p *placedImport) bool { return p.report != 0 }) {
		return stream
	}
	rewritten := make([]byte, 0, len(stream))
	offset := 0
	for _, p := range imports {
		if p.report == 0 {
			continue
		}
		rewritten = append(rewritten, stream[offset:p.from]...)
		offset = p.from
		rewritten = append(rewritten, p.report)
		rewritten = binary.AppendUvarint(rewritten, uint64(p.firstLine))
		rewritten = binary.AppendUvarint(rewritten, uint64(p.lastLine))
		if p.report == sortedImportEvent {
			rewritten = appendComments(rewritten, stream[p.from:p.to])
			offset = p.to
		}
	}
	return append(rewritten, stream[offset:]...)
}

func appendComments(dst, stream []byte) []byte {
	for len(stream) > 0 {
		e, rest := nextEvent(stream)
		if e.isComment() {
			dst = append(dst, stream[:len(stream)-len(rest)]...)
		}
		stream = rest
	}
	return dst
}
