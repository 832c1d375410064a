//go:build !unix

package wasm

import "github.com/tetratelabs/wazero/experimental"

// allocator is nil, so wazero keeps guest memory on the Go heap.
var allocator experimental.MemoryAllocator
