package patterns

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/shared/diff"
	"github.com/quire-review/quire/shared/internal/order"
	"github.com/quire-review/quire/shared/internal/table"
	"github.com/quire-review/quire/shared/internal/wire"
)

var (
	editTable      = sorted("edit", 512, (*edit).code, (*edit).keys)
	moveEndTable   = sorted("ends", 64, (*moveEnd).code, (*moveEnd).keys)
	hintPlaceTable = sorted("here", 256, (*hint).code, (*hint).keys)
	patternTable   = listed("patt", 64, (*pattern).code)
	moveTable      = listed("move", 256, (*move).code)
	hintTable      = listed("hint", 256, (*hint).code)
	remainderTable = listed("file", 1024, (*remainder).code)
	folderTable    = listed("fold", 128, (*folder).code)
	runTable       = sorted("runs", 512, (*run).code, (*run).keys)
	findingTable   = sorted("read", 512, (*finding).code, (*finding).keys)
	useTable       = listed("uses", 256, (*use).code)
	// indexTable has the index of each pattern, by its number.
	indexTable = listed("indx", 2048, codePosition)
	// These hold positions in editTable.
	placeTable  = listed("plac", 2048, codePosition)
	nearTable   = listed("near", 2048, codePosition)
	uniqueTable = listed("uniq", 2048, codePosition)
	leftTable   = listed("left", 2048, codePosition)
)

func (f *finding) keys() table.Keys { return table.Keys{f.firstSpan} }

func codePosition(position, previous *int64, c *wire.Codec) { c.Delta(position, *previous) }

func sorted[T any](tag string, size int, code func(_, _ *T, _ *wire.Codec), keys func(*T) table.Keys) *table.Layout[T] {
	return &table.Layout[T]{Tag: tag, PerBlock: size, Code: code, Keys: keys}
}

func listed[T any](tag string, perBlock int, code func(_, _ *T, _ *wire.Codec)) *table.Layout[T] {
	return sorted(tag, perBlock, code, func(*T) table.Keys { return table.Keys{} })
}

const (
	prefixSize    = 8 // the size and the checksum of the list of parts
	maxWholeBytes = 16 << 20
)

type part struct {
	tag                    string
	offset, size, checksum int64
}

func codeParts(parts *[]part) func(*wire.Codec) {
	return func(c *wire.Codec) {
		wire.List(c, parts, func(p *part, c *wire.Codec) {
			c.String(&p.tag)
			c.Int(&p.size, &p.checksum)
		})
	}
}

// pieces are bytes end to end. Joining them would need the memory twice.
type pieces [][]byte

func (p pieces) ReadAt(into []byte, offset int64) (n int, err error) {
	for _, piece := range p {
		skipped := min(offset, int64(len(piece)))
		n, offset = n+copy(into[n:], piece[skipped:]), offset-skipped
	}
	if n < len(into) {
		return n, io.EOF
	}
	return n, nil
}

// join lays out a section, with one part for each tag.
// The heads, in capitals, go first, where one read fetches them all.
func join(tables diff.Parts) *io.SectionReader {
	order.Stable(tables, func(a, b diff.Part) int { return strings.Compare(a.Tag, b.Tag) })
	var parts []part
	all, size := pieces{nil, nil}, 0
	for _, t := range tables {
		if len(parts) == 0 || parts[len(parts)-1].tag != t.Tag {
			parts = append(parts, part{tag: t.Tag})
		}
		p := &parts[len(parts)-1]
		p.size += int64(len(t.Data))
		p.checksum = int64(crc32.Update(uint32(p.checksum), crc32.IEEETable, t.Data))
		all = append(all, t.Data)
		size += len(t.Data)
	}
	list := wire.Encode(nil, codeParts(&parts))
	prefix := binary.LittleEndian.AppendUint32(nil, uint32(len(list)))
	all[0], all[1] = binary.LittleEndian.AppendUint32(prefix, uint32(wire.Checksum(list))), list
	return io.NewSectionReader(all, 0, int64(prefixSize+len(list)+size))
}

var errDamaged = archive.ErrAnalysisDamaged

// A section gives the parts of a stored analysis to their tables.
type section struct {
	bytes *io.SectionReader
	parts []part
}

func openSection(bytes *io.SectionReader) (*section, error) {
	s, prefix := &section{bytes: bytes}, make([]byte, prefixSize)
	if err := table.ReadFull(bytes, prefix, 0); err != nil {
		return nil, err
	}
	size, checksum := binary.LittleEndian.Uint32(prefix), binary.LittleEndian.Uint32(prefix[4:])
	list, err := s.read(part{"", prefixSize, int64(size), int64(checksum)})
	if err != nil {
		return nil, err
	}
	if !wire.Decode(list, codeParts(&s.parts)) {
		return nil, errDamaged
	}
	offset := int64(prefixSize + len(list))
	for i := range s.parts {
		s.parts[i].offset = offset
		if offset += s.parts[i].size; offset > bytes.Size() {
			return nil, errDamaged
		}
	}
	return s, nil
}

func (s *section) read(p part) ([]byte, error) {
	if p.size > min(maxWholeBytes, s.bytes.Size()) {
		return nil, errDamaged
	}
	data := make([]byte, p.size)
	if err := table.ReadFull(s.bytes, data, p.offset); err != nil {
		return nil, err
	}
	if wire.Checksum(data) != p.checksum {
		return nil, errDamaged
	}
	return data, nil
}

func (s *section) find(tag string) (part, error) {
	if i := slices.IndexFunc(s.parts, func(p part) bool { return p.tag == tag }); i >= 0 {
		return s.parts[i], nil
	}
	return part{}, errDamaged
}

func (s *section) Whole(tag string) ([]byte, error) {
	p, err := s.find(tag)
	if err != nil {
		return nil, err
	}
	return s.read(p)
}

func (s *section) Ranged(tag string) (*io.SectionReader, error) {
	p, err := s.find(tag)
	return io.NewSectionReader(s.bytes, p.offset, p.size), err
}
