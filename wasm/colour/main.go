//go:build wasip1

// Command colour is internal/highlight as a WASI reactor, with the engine's exports and form of request. Its operations
// take the field path: "language" names the file's language, and "rows" colours the row HTML in the payload.
package main

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/quire-review/quire/internal/highlight"
)

// softLimit keeps this module and the engine together within what a page may use.
const softLimit = 16 << 20

var input, output []byte

func init() { debug.SetMemoryLimit(softLimit) }

//go:wasmexport input
func reserveInput(size uint32) unsafe.Pointer {
	input = make([]byte, size)
	return unsafe.Pointer(unsafe.SliceData(input))
}

//go:wasmexport call
func call(requestSize uint32) uint32 {
	request := string(input[:requestSize])
	_, path, _ := strings.Cut(request, "\x00path=")
	if strings.HasPrefix(request, "language\x00") {
		output = []byte("R" + highlight.Language(path))
	} else {
		output = []byte("R" + highlight.Rows(context.Background(), path, string(input[requestSize:]), math.MaxInt))
	}
	runtime.Gosched() // the collector's goroutines run only within a call
	return uint32(len(output))
}

//go:wasmexport reply
func reply() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(output)) }

func main() {}
