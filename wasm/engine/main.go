//go:build wasip1

// Command engine is shared/engine as a WASI reactor. docs/internals/engine.md describes its exports.
package main

import (
	"unsafe"

	"github.com/quire-review/quire/shared/engine"
)

var (
	instance      engine.Engine
	input, output []byte
)

//go:wasmexport input
func reserveInput(size uint32) unsafe.Pointer {
	if int(size) > cap(input) {
		input = make([]byte, size)
	}
	input = input[:size]
	return unsafe.Pointer(unsafe.SliceData(input))
}

//go:wasmexport call
func call(requestSize uint32) uint32 {
	collectIfDue()
	output = instance.Call(input[:requestSize], input[requestSize:])
	return uint32(len(output))
}

//go:wasmexport reply
func reply() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(output)) }

func main() {}
