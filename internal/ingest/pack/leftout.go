package pack

import (
	"crypto/sha256"
	"slices"

	"github.com/quire-review/quire/shared/archive"
)

// LeftOutExtension has the changed paths that the user left out of a review. It holds the start of the hash of each,
// so that it answers for a path without listing any.
const LeftOutExtension = "left-out"

const pathHashBytes = 8

type pathHash [pathHashBytes]byte

func hashPath(path string) pathHash {
	sum := sha256.Sum256([]byte(path))
	return pathHash(sum[:])
}

// LeaveOut returns the extension for some paths.
func LeaveOut(paths []string) archive.Extension {
	extension := archive.Extension{Name: LeftOutExtension}
	for _, path := range paths {
		hash := hashPath(path)
		extension.Data = append(extension.Data, hash[:]...)
	}
	return extension
}

// LeftOut is a set of paths that changed, but of which a review says nothing.
type LeftOut map[pathHash]bool

// ParseLeftOut reads the data of the extension.
func ParseLeftOut(data []byte) LeftOut {
	set := LeftOut{}
	for hash := range slices.Chunk(data[:len(data)-len(data)%pathHashBytes], pathHashBytes) {
		set[pathHash(hash)] = true
	}
	return set
}

// Has reports whether a path is in the set.
func (l LeftOut) Has(path string) bool { return len(l) > 0 && l[hashPath(path)] }
