package main

import (
	"encoding/binary"
	"slices"
)

// joinData makes one segment of a module's data. The linker leaves out runs of zeros by writing tens of thousands of
// segments, whose addresses compress far worse than those zeros. This saves 7% of the engine's download.
func joinData(module []byte) []byte {
	return rewriteSection(module, dataSection, func(segments reader) []byte {
		var memory, firstHead []byte
		start := 0
		for i := range segments.number() {
			head := segments.data
			segments.number() // the index of the memory
			address := segments.instruction().operand()
			segments.instruction() // the end of the address
			if i == 0 {
				firstHead, start = head[:len(head)-len(segments.data)], address
			}
			data := segments.take(segments.number())
			if missing := address - start + len(data) - len(memory); missing > 0 {
				memory = append(memory, make([]byte, missing)...)
			}
			copy(memory[address-start:], data)
		}
		return appendSized(slices.Concat(binary.AppendUvarint(nil, 1), firstHead), memory)
	})
}
