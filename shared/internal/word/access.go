//go:build !wasm

package word

import (
	"bytes"
	"encoding/binary"
)

// At returns the eight bytes from i on, which text must have.
func At(text []byte, i int) uint64 { return binary.LittleEndian.Uint64(text[i:]) }

// Put sets the eight bytes from i on, which text must have.
func Put(text []byte, i int, w uint64) { binary.LittleEndian.PutUint64(text[i:], w) }

// IndexByte is bytes.IndexByte.
func IndexByte(text []byte, b byte) int { return bytes.IndexByte(text, b) }

// Count returns how often b occurs in text.
func Count(text []byte, b byte) int { return bytes.Count(text, []byte{b}) }
