//go:build !wasm

package diff

import "bytes"

func indexNewline(text []byte) int { return bytes.IndexByte(text, '\n') }
