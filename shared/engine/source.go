package engine

import (
	"fmt"
	"io"
	"slices"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/lru"
	"github.com/quire-review/quire/shared/patterns"
	"github.com/quire-review/quire/shared/traits"
)

const (
	// A need is widened to minRead, since the next frame or block is usually wanted too. Needs that follow
	// on from each other double up to maxRead, so that a call which scans far is repeated only a few times.
	minRead = 64 << 10
	maxRead = 8 << 20
	// maxGathered is where gathered ranges stop being joined, since a host takes a longer one for the start of a scan.
	maxGathered = 256 << 10
	// keptBytes is how much of what the host supplied outlives a call.
	keptBytes  = 1 << 20
	spareSpans = 4
)

// missingRange is the error with which a source asks for bytes.
type missingRange struct {
	offset, length int64
	previous       *missingRange // another that is asked for in the same reply
}

func (*missingRange) Error() string { return "bytes not supplied yet" }

type span struct {
	offset int64
	data   []byte
}

func (s span) end() int64 { return s.offset + int64(len(s.data)) }

// A source is an io.ReaderAt over the ranges that the host has supplied.
type source struct {
	size     int64
	spans    []span   // oldest first
	spare    [][]byte // the memory of dropped spans
	waiting  bool     // the last call ended in a need
	gathered *gathering
	archive  *archive.Archive
	traits   lru.Cache[traitsKey, *traits.Traits]
	analyses lru.Cache[*diff.Patch, *patterns.Reader]
}

func (e *Engine) source(r *request) *source {
	name, size := r.text("source"), r.number("size")
	if e.importer != nil && name == e.importer.name {
		return &e.importer.text
	}
	s, ok := e.sources.Get(name)
	if !ok {
		s = new(source)
		e.sources.Capacity = openSources
		e.sources.Add(name, s)
	}
	if s.size != size {
		*s = source{size: size}
	}
	return s
}

func (s *source) supply(offset int64, data []byte) error {
	if offset+int64(len(data)) > s.size {
		return fmt.Errorf("%w: the supplied bytes end past the source", errBadRequest)
	}
	s.spans = append(s.spans, span{offset, append(s.spareBuffer(), data...)})
	return nil
}

func (s *source) spareBuffer() (buffer []byte) {
	if n := len(s.spare); n > 0 {
		buffer, s.spare = s.spare[n-1], s.spare[:n-1]
	}
	return buffer[:0]
}

func (s *source) ReadAt(data []byte, offset int64) (int, error) {
	end := offset + int64(len(data))
	if offset < 0 || end > s.size {
		return 0, io.EOF
	}
	if len(data) == 0 {
		return 0, nil
	}
	for _, held := range slices.Backward(s.spans) {
		if held.offset <= offset && end <= held.end() {
			return copy(data, held.data[offset-held.offset:]), nil
		}
	}
	if s.gathered != nil {
		return 0, s.gathered.add(offset, end)
	}
	return 0, s.widen(offset, end)
}

// A gathering is the ranges that scattered reads lack, none wider than was read.
type gathering struct {
	last *missingRange
	size int64
}

func (g *gathering) add(offset, end int64) *missingRange {
	last := g.last
	if last == nil || offset < last.offset || offset > last.offset+last.length || end-last.offset >= maxGathered {
		g.last = &missingRange{offset: offset, previous: g.last}
	}
	more := max(end-g.last.offset-g.last.length, 0)
	g.last.length, g.size = g.last.length+more, g.size+more
	return g.last
}

// gather returns one need for all that some reads lack, or else their error.
func (s *source) gather(reads func(*gathering) error) error {
	g := new(gathering)
	s.gathered = g
	err := reads(g)
	s.gathered = nil
	if g.last != nil {
		return g.last
	}
	return err
}

// plainText is a patch that lies uncompressed in a source.
type plainText struct {
	*source
	start int64
}

// Chunk implements diff.Text.
func (t plainText) Chunk(position int64) ([]byte, error) {
	position += t.start
	for _, held := range slices.Backward(t.spans) {
		if held.offset <= position && position < held.end() {
			return held.data[position-held.offset:], nil
		}
	}
	return nil, t.widen(position, position+1)
}

func (s *source) widen(offset, end int64) *missingRange {
	length := int64(minRead)
	if n := len(s.spans); s.waiting && n > 0 {
		if last := s.spans[n-1]; last.offset <= offset && offset <= last.end()+minRead {
			length = min(2*int64(len(last.data)), maxRead)
		}
	}
	length = min(max(length, end-offset), s.size)
	return &missingRange{offset: min(offset, s.size-length), length: length}
}

// endCall drops old spans, unless the call is to be repeated.
func (s *source) endCall(waiting bool) {
	if s.waiting = waiting; waiting {
		return
	}
	first, kept := len(s.spans), 0
	for ; first > 0 && kept+len(s.spans[first-1].data) <= keptBytes; first-- {
		kept += len(s.spans[first-1].data)
	}
	for _, dropped := range s.spans[:first] {
		// An archive copies what it reads. An import may still point into its spans.
		if s.archive != nil && cap(dropped.data) == minRead && len(s.spare) < spareSpans {
			s.spare = append(s.spare, dropped.data)
		}
	}
	s.spans = slices.Delete(s.spans, 0, first)
}
