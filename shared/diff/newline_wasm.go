package diff

import (
	"math/bits"
	"unsafe"
)

// indexNewline looks at eight bytes at a time, because in wasm bytes.IndexByte looks at one.
func indexNewline(text []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	start, i := unsafe.Pointer(unsafe.SliceData(text)), 0
	for ; i+8 <= len(text); i += 8 {
		word := *(*uint64)(unsafe.Add(start, i)) ^ '\n'*ones // wasm allows unaligned loads
		if found := (word - ones) &^ word & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for ; i < len(text); i++ {
		if text[i] == '\n' {
			return i
		}
	}
	return -1
}
