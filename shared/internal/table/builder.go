package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/quire-review/quire/shared/internal/wire"
)

// Builder makes a table from records in key order. It holds them encoded, a few bytes each.
type Builder[T any] struct {
	layout *Layout[T]
	head
	body []byte
	tail []T
}

// NewBuilder starts an empty table.
func NewBuilder[T any](layout *Layout[T]) *Builder[T] {
	return &Builder[T]{layout: layout, head: head{perBlock: layout.PerBlock}}
}

// Add appends a record.
func (b *Builder[T]) Add(record T) {
	if b.tail = append(b.tail, record); len(b.tail) == b.perBlock {
		b.seal()
	}
}

// Reserve makes room for blocks of this many bytes, so that a large table is not copied as it grows.
func (b *Builder[T]) Reserve(bytes int) { b.body = slices.Grow(b.body, bytes) }

// Size returns the bytes that full blocks take.
func (b *Builder[T]) Size() int { return len(b.body) }

func (b *Builder[T]) seal() {
	start := len(b.body)
	b.body = wire.Encode(b.body, b.layout.coder(b.tail))
	data := b.body[start:]
	b.blocks = append(b.blocks, block{int64(start), int64(len(data)), wire.Checksum(data), b.layout.Keys(&b.tail[0])})
	b.count += len(b.tail)
	b.tail = b.tail[:0]
}

// Snapshot returns the table so far, followed by extra. Later additions do not change it.
func (b *Builder[T]) Snapshot(extra ...T) *Table[T] {
	t := &Table[T]{layout: b.layout, head: b.head, body: bytes.NewReader(b.body), tail: slices.Concat(b.tail, extra)}
	t.cache.Capacity = cachedBlocks
	return t
}

// Finish passes the table's two sections to emit. Nothing may be added afterwards.
func (b *Builder[T]) Finish(emit func(tag string, data []byte)) {
	if len(b.tail) > 0 {
		b.seal()
	}
	emit(b.layout.Tag, b.body)
	emit(strings.ToUpper(b.layout.Tag), wire.Encode(nil, b.code))
}
