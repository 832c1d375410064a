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

// Drain passes the blocks so far to emit, so that a large table need not lie in one piece of memory.
// Finish gives the rest under the same tag. No snapshot may be taken before or afterwards.
func (b *Builder[T]) Drain(emit func(tag string, data []byte)) {
	if len(b.body) > 0 {
		emit(b.layout.Tag, bytes.Clone(b.body))
		b.body = b.body[:0]
	}
}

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

// Store makes a whole table, and passes its two sections to emit.
func Store[T any](layout *Layout[T], records []T, emit func(tag string, data []byte)) {
	builder := NewBuilder(layout)
	for i := range records {
		builder.Add(records[i])
	}
	builder.Finish(emit)
}
