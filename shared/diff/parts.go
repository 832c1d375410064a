package diff

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/quire-review/quire/shared/internal/wire"
)

// Part is one section of a stored index.
type Part struct {
	Tag  string
	Data []byte
}

// Parts is an index in stored form, held in memory.
type Parts []Part

func (p *Parts) code(c *wire.Codec) {
	wire.List(c, (*[]Part)(p), func(part *Part, c *wire.Codec) {
		c.String(&part.Tag)
		c.Bytes(&part.Data)
	})
}

// Append appends the parts to dst, for ParseParts.
func (p Parts) Append(dst []byte) []byte {
	const framing = 32 // bytes for each part, at most
	size := framing
	for _, part := range p {
		size += len(part.Data) + framing
	}
	return wire.Encode(slices.Grow(dst, size), p.code)
}

// ParseParts reads what Append wrote. The parts share data.
func ParseParts(data []byte) (Parts, error) {
	var parts Parts
	if !wire.Decode(data, parts.code) {
		return nil, fmt.Errorf("%w: its index is damaged", ErrCorrupt)
	}
	return parts, nil
}

// Whole implements Sections.
func (p Parts) Whole(tag string) ([]byte, error) {
	for _, part := range p {
		if part.Tag == tag {
			return part.Data, nil
		}
	}
	return nil, fmt.Errorf("%w: its index has no %q section", ErrCorrupt, tag)
}

// Ranged implements Sections.
func (p Parts) Ranged(tag string) (*io.SectionReader, error) {
	data, err := p.Whole(tag)
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}
