//go:build unix

package wasm

import (
	"syscall"

	"github.com/tetratelabs/wazero/experimental"
)

// allocator maps a guest's whole memory at once. Pages cost nothing until they are touched, growing copies
// nothing, and the Go collector does not count them when it sizes the heap.
var allocator = experimental.MemoryAllocatorFunc(mapMemory)

func mapMemory(_, limit uint64) experimental.LinearMemory {
	const access = syscall.PROT_READ | syscall.PROT_WRITE
	mapped, err := syscall.Mmap(-1, 0, int(limit), access, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		return &memory{data: make([]byte, limit)}
	}
	return &memory{data: mapped, mapped: true}
}

type memory struct {
	data   []byte
	mapped bool
}

func (m *memory) Reallocate(size uint64) []byte { return m.data[:size] }

func (m *memory) Free() {
	if m.mapped {
		_ = syscall.Munmap(m.data)
	}
	*m = memory{}
}
