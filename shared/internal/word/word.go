// Package word looks at text eight bytes at a time. Go's wasm has no vector instructions and makes every
// turn of a loop an indirect jump, so that matters there far more than natively.
package word

// Size is the bytes in a word.
const Size = 8

const (
	// Ones has 1 in every byte.
	Ones = 0x0101010101010101
	// Highs has the high bit of every byte.
	Highs = 0x80 * Ones
)

// Below sets the high bit of the first byte of w that is less than limit, and of no byte before it.
func Below(w uint64, limit byte) uint64 { return (w - Ones*uint64(limit)) &^ w & Highs }

// Equal sets the high bit of the first byte of w that is b, and of no byte before it.
func Equal(w uint64, b byte) uint64 { return Below(w^Ones*uint64(b), 1) }
