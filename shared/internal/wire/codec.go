// Package wire encodes the records of an archive. One function describes a record's fields to a Codec,
// which either writes or reads them, so the two directions cannot drift apart.
package wire

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
)

// ErrCorrupt marks stored bytes that are damaged or cut.
var ErrCorrupt = errors.New("corrupt archive")

// Checksum is the CRC-32 (IEEE) that guards every stored piece.
// Only the fuzz test replaces it, to reach the code behind the checks.
var Checksum = func(data []byte) int64 { return int64(crc32.ChecksumIEEE(data)) }

// maxValue keeps sums of a few stored numbers from overflowing.
const maxValue = 1 << 56

// Codec writes or reads fields. Fields past the end of a record read as zero, and fields that are never
// read are skipped, so later releases can add some.
type Codec struct {
	data    []byte
	reading bool
	bad     bool
}

// Encode appends the fields that code describes to dst.
func Encode(dst []byte, code func(*Codec)) []byte {
	c := Codec{data: dst}
	code(&c)
	return c.data
}

// Decode fills the fields that code describes, and reports whether data was well formed.
func Decode(data []byte, code func(*Codec)) bool {
	c := Codec{data: data, reading: true}
	code(&c)
	return !c.bad
}

func (c *Codec) fail() { c.bad, c.data = true, nil }

func (c *Codec) uvarint(v uint64) uint64 {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, v)
		return v
	}
	if len(c.data) == 0 {
		return 0
	}
	v, n := binary.Uvarint(c.data)
	if n <= 0 || v > 2*maxValue {
		c.fail()
		return 0
	}
	c.data = c.data[n:]
	return v
}

// Int codes numbers that are not negative.
func (c *Codec) Int(numbers ...*int64) {
	for _, v := range numbers {
		*v = int64(c.uvarint(uint64(*v)))
	}
}

// Delta codes a number that is not negative by its distance from previous.
func (c *Codec) Delta(v *int64, previous int64) {
	d := *v - previous
	zigzag := c.uvarint(uint64(d<<1) ^ uint64(d>>63))
	*v = previous + (int64(zigzag>>1) ^ -int64(zigzag&1))
	if *v < 0 || *v > maxValue {
		*v = 0
		c.fail()
	}
}

// Count codes a number that fits 31 bits.
func (c *Codec) Count(v *int) {
	n := c.uvarint(uint64(*v))
	if n > math.MaxInt32 {
		n = 0
		c.fail()
	}
	*v = int(n)
}

// Bool codes a flag.
func (c *Codec) Bool(v *bool) {
	var n uint64
	if *v {
		n = 1
	}
	*v = c.uvarint(n) != 0
}

func (c *Codec) take() []byte {
	n := c.uvarint(0)
	if n > uint64(len(c.data)) {
		c.fail()
		return nil
	}
	taken := c.data[:n:n]
	c.data = c.data[n:]
	return taken
}

// Bytes codes a length and that many bytes. When reading, *v shares the decoded data.
func (c *Codec) Bytes(v *[]byte) {
	if c.reading {
		*v = c.take()
		return
	}
	c.uvarint(uint64(len(*v)))
	c.data = append(c.data, *v...)
}

// String codes a length and that many bytes.
func (c *Codec) String(v *string) {
	if c.reading {
		*v = string(c.take())
		return
	}
	c.uvarint(uint64(len(*v)))
	c.data = append(c.data, *v...)
}

// Suffix codes a string as the length of the prefix that it shares with previous, and the rest.
func (c *Codec) Suffix(v *string, previous string) {
	shared := 0
	for shared < min(len(*v), len(previous)) && (*v)[shared] == previous[shared] {
		shared++
	}
	rest := (*v)[shared:]
	c.Count(&shared)
	c.String(&rest)
	if shared > len(previous) {
		c.fail()
	} else if c.reading {
		*v = previous[:shared] + rest
	}
}

// Record codes a length and then the fields that code describes.
func (c *Codec) Record(code func()) {
	if c.reading {
		if len(c.data) == 0 {
			c.fail()
		}
		record := c.take()
		rest := c.data
		c.data = record
		code()
		c.data = rest
		return
	}
	start := len(c.data)
	code()
	var buffer [binary.MaxVarintLen64]byte
	length := binary.AppendUvarint(buffer[:0], uint64(len(c.data)-start))
	c.data = append(c.data, length...)
	copy(c.data[start+len(length):], c.data[start:])
	copy(c.data[start:], length)
}

// maxList bounds what a damaged count can make a reader allocate.
const maxList = 1 << 20

// List codes a count and then one record for each item.
func List[T any](c *Codec, items *[]T, code func(*T, *Codec)) {
	n := len(*items)
	c.Count(&n)
	if c.reading {
		if n > len(c.data) || n > maxList {
			c.fail()
			return
		}
		*items = make([]T, n)
	}
	for i := range *items {
		c.Record(func() { code(&(*items)[i], c) })
	}
}
