// Package table stores ordered records in small checksummed blocks, so that one can be found by reading
// the table's head and one block.
package table

import (
	"fmt"
	"io"
	"sort"
	"strings"

	"github.com/quire-review/quire/shared/internal/lru"
	"github.com/quire-review/quire/shared/internal/wire"
)

// Keys are a record's sort keys. None may fall from one record to the next.
type Keys [2]int64

// Layout describes one kind of table.
type Layout[T any] struct {
	// Tag names the section with the blocks. The section with the head has the same tag in capitals.
	Tag      string
	PerBlock int
	// Code describes a record. For the first of a block, previous is the zero record.
	Code func(record, previous *T, c *wire.Codec)
	Keys func(*T) Keys
}

// Sections gives the stored sections of one patch or stream.
type Sections interface {
	// Whole returns a section after checking its checksum.
	Whole(tag string) ([]byte, error)
	// Ranged returns a section for reading in pieces.
	Ranged(tag string) (*io.SectionReader, error)
}

const (
	cachedBlocks  = 12
	maxBlockBytes = 4 << 20
	maxPerBlock   = 1 << 12
)

type block struct {
	offset, size, checksum int64
	first                  Keys
}

type head struct {
	count, perBlock int
	blocks          []block
}

func (h *head) code(c *wire.Codec) {
	c.Count(&h.count)
	c.Count(&h.perBlock)
	var previous block
	wire.List(c, &h.blocks, func(b *block, c *wire.Codec) {
		b.offset = previous.offset + previous.size
		c.Int(&b.size)
		c.Int(&b.checksum)
		c.Delta(&b.first[0], previous.first[0])
		c.Delta(&b.first[1], previous.first[1])
		previous = *b
	})
}

// Table reads records. It is not safe for concurrent use.
type Table[T any] struct {
	layout *Layout[T]
	head
	body  io.ReaderAt
	tail  []T // records of a growing table that are in no block yet
	cache lru.Cache[int, []T]
}

// Open reads a table's head.
func Open[T any](layout *Layout[T], sections Sections) (*Table[T], error) {
	data, err := sections.Whole(strings.ToUpper(layout.Tag))
	if err != nil {
		return nil, err
	}
	body, err := sections.Ranged(layout.Tag)
	if err != nil {
		return nil, err
	}
	t := &Table[T]{layout: layout, body: body}
	t.cache.Capacity = cachedBlocks
	if !wire.Decode(data, t.code) || !t.fits(body.Size()) {
		return nil, t.damaged()
	}
	return t, nil
}

func (h *head) fits(bodySize int64) bool {
	if h.perBlock < 1 || h.perBlock > maxPerBlock || len(h.blocks) != (h.count+h.perBlock-1)/h.perBlock {
		return false
	}
	for _, b := range h.blocks {
		if b.size > maxBlockBytes || b.offset+b.size > bodySize {
			return false
		}
	}
	return true
}

func (t *Table[T]) damaged() error {
	return fmt.Errorf("%w: its %q table is damaged", wire.ErrCorrupt, t.layout.Tag)
}

// Len returns the number of records.
func (t *Table[T]) Len() int { return t.count + len(t.tail) }

// At returns record i, which the caller must not change.
func (t *Table[T]) At(i int) (*T, error) {
	if i < 0 || i >= t.Len() {
		return nil, t.damaged()
	}
	if i >= t.count {
		return &t.tail[i-t.count], nil
	}
	records, err := t.block(i / t.perBlock)
	if err != nil {
		return nil, err
	}
	return &records[i%t.perBlock], nil
}

// Last returns the position of the last record that is within a bound, or -1 if none is. within gets a
// record's position and keys, and must hold for a prefix of the table.
func (t *Table[T]) Last(within func(i int, keys Keys) bool) (int, error) {
	if i := t.lastOf(t.tail, t.count, within); i >= t.count {
		return i, nil
	}
	n := sort.Search(len(t.blocks), func(n int) bool { return !within(n*t.perBlock, t.blocks[n].first) }) - 1
	if n < 0 {
		return -1, nil
	}
	records, err := t.block(n)
	if err != nil {
		return 0, err
	}
	return t.lastOf(records, n*t.perBlock, within), nil
}

// Floor returns the last record whose given key is at most limit, and its position. There must be one.
func (t *Table[T]) Floor(key int, limit int64) (*T, int, error) {
	i, err := t.Last(func(_ int, keys Keys) bool { return keys[key] <= limit })
	if err != nil {
		return nil, 0, err
	}
	record, err := t.At(i)
	return record, i, err
}

func (t *Table[T]) lastOf(records []T, start int, within func(int, Keys) bool) int {
	isPast := func(i int) bool { return !within(start+i, t.layout.Keys(&records[i])) }
	return start - 1 + sort.Search(len(records), isPast)
}

func (t *Table[T]) block(n int) ([]T, error) {
	if records, ok := t.cache.Get(n); ok {
		return records, nil
	}
	data := make([]byte, t.blocks[n].size)
	if err := ReadFull(t.body, data, t.blocks[n].offset); err != nil {
		return nil, err
	}
	records := make([]T, min(t.perBlock, t.count-n*t.perBlock))
	if wire.Checksum(data) != t.blocks[n].checksum || !wire.Decode(data, t.layout.coder(records)) {
		return nil, t.damaged()
	}
	t.cache.Add(n, records)
	return records, nil
}

func (l *Layout[T]) coder(records []T) func(*wire.Codec) {
	return func(c *wire.Codec) {
		previous := new(T)
		for i := range records {
			c.Record(func() { l.Code(&records[i], previous, c) })
			previous = &records[i]
		}
	}
}

// ReadFull fills data from source, and calls an early end a cut archive.
func ReadFull(source io.ReaderAt, data []byte, offset int64) error {
	n, err := source.ReadAt(data, offset)
	switch {
	case n == len(data):
		return nil
	case err == nil || err == io.EOF: // io.ReaderAt returns it bare
		return fmt.Errorf("%w: it is cut short", wire.ErrCorrupt)
	default:
		return err
	}
}
