package moves

const (
	stepWork = 1 << 20 // in lines looked at
	// largeLines is the substance of a block that is matched before smaller ones can take lines out of it.
	largeLines = 12
	maxMoves   = 100_000
	maxChanged = 1_000_000
)

// The passes over the added lines, in order.
const (
	// passInPlace goes file by file, so that a block edited where it stands is not paired with its like elsewhere.
	passInPlace = iota
	passLarge
	passSmall
)

// search is how far the matching has come.
type search struct {
	pass  int
	index index
	// unindexed is the end of the deleted lines that the index still lacks.
	unindexed int
	// The added lines from at to end are still to match. No block reaches above floor.
	floor, at, end int
	block          block
	work           int
}

// Step does a bounded part of the matching, once the walk is over. It reads nothing.
func (f *Finder) Step() (done bool) {
	s := &f.search
	for s.work = 0; s.work < stepWork; s.work++ {
		switch {
		case s.unindexed > s.index.first:
			s.unindexed--
			s.index.add(s.unindexed)
		case s.at < s.end && !f.full:
			f.matchNext()
		case !f.nextSweep():
			f.release()
			return true
		}
	}
	return false
}

func (f *Finder) release() {
	f.deleted.chunks, f.deleted.runs, f.added.chunks, f.added.runs = nil, nil, nil, nil
	f.search = search{pass: passSmall}
}

func (f *Finder) nextSweep() bool {
	s := &f.search
	if s.pass == passSmall || f.deleted.count == 0 || f.added.count == 0 {
		return false
	}
	if s.pass == passInPlace && s.end < f.added.count {
		file := f.added.runOf(s.end + 1).file
		s.floor, s.at, s.end = s.end, s.end, f.added.fileStart(file+1)
		first := f.deleted.fileStart(file)
		if s.unindexed = f.deleted.fileStart(file + 1); s.unindexed == first {
			s.at = s.end
		}
		s.index.reset(&f.deleted, first, s.unindexed)
		return true
	}
	if s.pass++; s.pass == passLarge {
		s.unindexed = f.deleted.count
		s.index.reset(&f.deleted, 0, s.unindexed)
	}
	s.floor, s.at, s.end = 0, 0, f.added.count
	return true
}

func (f *Finder) matchNext() {
	s := &f.search
	from, work := s.index.best(&f.added, s.at)
	seed := pair{from, s.at}
	if s.at, s.work = s.at+1, s.work+work; from == 0 {
		return
	}
	b := f.grow(seed)
	if end := b.end().to; f.settle(b) || end-b[0].to > 2*largeLines {
		s.floor, s.at = end, end // or else each line of a long refused block would grow it again
	}
}

// settle takes the lines of a block, if it is one for this pass.
func (f *Finder) settle(b block) bool {
	substance := f.substance(b)
	if substance < minLines || f.search.pass == passLarge && substance < largeLines {
		return false
	}
	from, to := f.deleted.runOf(b[0].from), f.added.runOf(b[0].to)
	if !f.inPlace(b, from, to) {
		if f.search.pass == passInPlace {
			return false
		}
		f.record(b, from, to)
	}
	f.deleted.mark(b[0].from, b.end().from)
	f.added.mark(b[0].to, b.end().to)
	return true
}

// inPlace reports whether a block has passed no unchanged line. One that is indented anew may seem to pass a few,
// where the diff has paired its braces with others.
func (f *Finder) inPlace(b block, from, to *run) bool {
	if from.file != to.file {
		return false
	}
	passed := max(from.unchanged-to.unchanged, to.unchanged-from.unchanged)
	middle := b[0].plus(b[0].lines/2, b[0].lines/2)
	return passed == 0 || passed < int64(b.end().to-b[0].to) && (f.reindented(b[0].pair) || f.reindented(middle))
}

func (f *Finder) reindented(p pair) bool {
	return (f.deleted.at(p.from)^f.added.at(p.to))&indentation != 0
}

func (s *side) mark(first, end int) {
	for i := first; i < end; i++ {
		*s.slot(i) |= taken
	}
}

func (f *Finder) record(b block, from, to *run) {
	at, end := b[0].pair, b.end()
	move := Move{from.end(at.from, end.from), to.end(at.to, end.to)}
	for _, s := range b {
		from.change(&move.From, at.from, s.from)
		to.change(&move.To, at.to, s.to)
		for at = s.pair; at.to < s.to+s.lines; at = at.plus(1, 1) {
			if (from.strict || to.strict) && f.reindented(at) {
				from.change(&move.From, at.from, at.from+1)
				to.change(&move.To, at.to, at.to+1)
			}
		}
	}
	f.moves = append(f.moves, move)
	f.changed += len(move.From.Changed) + len(move.To.Changed)
	f.full = len(f.moves) == maxMoves || f.changed >= maxChanged
}

func (r *run) end(first, end int) End {
	above := int64(first - int(r.first))
	return End{File: int(r.file), Offset: r.offset + above, Rows: int64(end - first), Line: r.number + above}
}

func (r *run) change(e *End, first, end int) {
	for i := first; i < end; i++ {
		e.Changed = append(e.Changed, r.offset+int64(i-int(r.first)))
	}
}
