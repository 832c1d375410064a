package lockfile

import (
	"errors"
	"fmt"
)

// Limits that keep time and memory in step with the size of a file. Real lockfiles are far below each.
const (
	maxDepth          = 100
	maxEntries        = 50_000
	maxWorkspaceDepth = 16
	maxPlaceBytes     = 1024
	maxVersionBytes   = 256
	// maxSeparators bounds the values of a file, each of which takes over 100 bytes in a syntax tree.
	maxSeparators = 1_500_000
	// maxGrowth bounds a file's size, once all that its entries share is written out for each, as a multiple.
	maxGrowth = 16
)

var (
	errTooDeep    = fmt.Errorf("it is nested more than %d levels deep", maxDepth)
	errTooDense   = errors.New("it has more values than Quire reads")
	errRepetitive = errors.New("its entries share more text than Quire reads")
)

func checkDensity(text []byte) error {
	separators := 0
	for _, each := range text {
		switch each {
		case ',', '\n', '[', '{', '-', '?', '=':
			separators++
		}
	}
	if separators > maxSeparators {
		return errTooDense
	}
	return nil
}

func checkEntrySizes(entries []Entry, textBytes int) error {
	if len(entries) > maxEntries {
		return fmt.Errorf("it has more than %d entries", maxEntries)
	}
	size := 0
	for _, entry := range entries {
		size += len(entry.Name)*len(entry.Names()) + len(entry.Version)
		for _, source := range entry.Sources {
			size += len(source.Kind) + len(source.Where)
		}
		for _, sum := range entry.Checksums {
			size += len(sum.Algorithm)
		}
	}
	if size > maxGrowth*textBytes {
		return errRepetitive
	}
	return nil
}
