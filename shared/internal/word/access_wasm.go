package word

import (
	"math/bits"
	"unsafe"
)

// These leave out the bounds checks that the native build makes on the same calls, under the same tests.
// wasm allows unaligned access.

func address(text []byte, i int) *uint64 {
	return (*uint64)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(text)), i))
}

// At returns the eight bytes from i on, which text must have.
func At(text []byte, i int) uint64 { return *address(text, i) }

// Put sets the eight bytes from i on, which text must have.
func Put(text []byte, i int, w uint64) { *address(text, i) = w }

// IndexByte is bytes.IndexByte, which in wasm looks at one byte at a time.
func IndexByte(text []byte, b byte) int {
	i := 0
	for ; i+Size <= len(text); i += Size {
		if found := Equal(At(text, i), b); found != 0 {
			return i + bits.TrailingZeros64(found)/Size
		}
	}
	for ; i < len(text); i++ {
		if text[i] == b {
			return i
		}
	}
	return -1
}

// Count returns how often b occurs in text.
func Count(text []byte, b byte) (n int) {
	i := 0
	for ; i+Size <= len(text); i += Size {
		w := At(text, i) ^ Ones*uint64(b)
		n += bits.OnesCount64(^((w | Highs) - Ones | w) & Highs)
	}
	for ; i < len(text); i++ {
		if text[i] == b {
			n++
		}
	}
	return n
}
