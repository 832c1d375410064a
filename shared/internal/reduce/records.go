package reduce

import "encoding/binary"

const (
	recordBlock = 64 << 10
	maxRecord   = 7 * binary.MaxVarintLen64
)

// record is what is kept of each edit, in about ten bytes.
type record struct {
	Place
	// group is 0 for an edit that was not compared. surplus is 0 where all pieces occur equally often.
	group, surplus uint32
	realigned      bool
}

type records struct {
	blocks [][]byte
	last   Place
}

func (r *records) add(edit record) {
	if len(r.blocks) == 0 || len(r.blocks[len(r.blocks)-1]) > recordBlock-maxRecord {
		r.blocks = append(r.blocks, make([]byte, 0, recordBlock))
	}
	if edit.File != r.last.File {
		r.last.Offset = 0
	}
	notes := (edit.Rows - edit.Deletions - edit.Additions) << 1
	if edit.realigned {
		notes |= 1
	}
	block := &r.blocks[len(r.blocks)-1]
	for _, field := range [...]int64{
		int64(edit.File - r.last.File), edit.Offset - r.last.Offset, edit.Deletions, edit.Additions, notes, int64(edit.group), int64(edit.surplus),
	} {
		*block = binary.AppendUvarint(*block, uint64(field))
	}
	r.last = edit.Place
}

type recordReader struct {
	block  []byte
	blocks [][]byte
	record
}

func (r *recordReader) next() bool {
	if len(r.block) == 0 {
		if len(r.blocks) == 0 {
			return false
		}
		r.block, r.blocks = r.blocks[0], r.blocks[1:]
	}
	if files := r.field(); files > 0 {
		r.File, r.Offset = r.File+int(files), 0
	}
	r.Offset += r.field()
	r.Deletions, r.Additions = r.field(), r.field()
	notes := r.field()
	r.Rows, r.realigned = r.Deletions+r.Additions+notes>>1, notes&1 != 0
	r.group, r.surplus = uint32(r.field()), uint32(r.field())
	return true
}

func (r *recordReader) field() int64 {
	value, size := binary.Uvarint(r.block)
	r.block = r.block[size:]
	return int64(value)
}
