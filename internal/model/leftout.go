package model

import (
	"crypto/sha256"
	"slices"
)

// LeftOutExtension names the extension of an archive that has the changed paths which the user left out. It holds the
// start of the hash of each, so that it answers for a path without listing any.
const LeftOutExtension = "left-out"

const pathHashBytes = 8

type pathHash [pathHashBytes]byte

func hashPath(path string) pathHash {
	sum := sha256.Sum256([]byte(path))
	return pathHash(sum[:])
}

// EncodeLeftOut returns the data of the extension for some paths.
func EncodeLeftOut(paths []string) (data []byte) {
	for _, path := range paths {
		hash := hashPath(path)
		data = append(data, hash[:]...)
	}
	return data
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
