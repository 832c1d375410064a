package packages

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/quire-review/quire/internal/explain/packages/lockfile"
)

// checksumReason finds a version whose bytes may not be what they were, or are checked less than they were.
func checksumReason(old, now copies) string {
	oldVersions, newVersions, weakestOld := old.byVersion(), now.byVersion(), old.weakest()
	for _, version := range slices.Sorted(maps.Keys(newVersions)) {
		before, after := oldVersions[version], newVersions[version]
		if before == nil {
			if weakestOld > unchecked && weakestOld < unfetched && after.weakest() == unchecked {
				return fmt.Sprintf("Version %s has no checksum, and the old one had.", fit(version))
			}
			continue
		}
		if reason := changedChecksum(before, after); reason != "" {
			return fmt.Sprintf("At the same version, %s, %s.", fit(version), reason)
		}
	}
	return ""
}

// changedChecksum compares hashes of the same file by the same algorithm. So a better algorithm is no concern, nor is
// a file that a release has gained.
func changedChecksum(before, after copies) string {
	known := map[lockfile.Checksum]bool{} // also without the hash, and without the algorithm
	strengths := map[string]int{}
	for _, entry := range before {
		strengths[entry.Place] = strengthOf(entry)
		for _, sum := range entry.Checksums {
			known[sum] = true
			known[lockfile.Checksum{File: sum.File, Algorithm: sum.Algorithm}] = true
			known[lockfile.Checksum{File: sum.File}] = true
		}
	}
	weakest, sharesFile := before.weakest(), false
	for _, entry := range after {
		for _, sum := range entry.Checksums {
			sharesFile = sharesFile || known[lockfile.Checksum{File: sum.File}]
			switch {
			case known[sum] || !known[lockfile.Checksum{File: sum.File, Algorithm: sum.Algorithm}]:
			case sum.File == "":
				return "its checksum changed"
			default:
				return "the checksum of " + fit(sum.File) + " changed"
			}
		}
		had, samePlace := strengths[entry.Place]
		if !samePlace {
			had = weakest
		}
		switch has := strengthOf(entry); {
		case has >= had || had == unfetched:
		case has == unchecked:
			return "its checksum was removed"
		default:
			return "its checksum was replaced by a weaker kind"
		}
	}
	if !sharesFile && slices.ContainsFunc(before, isHashed) && slices.ContainsFunc(after, isHashed) {
		return "all its files are different ones"
	}
	return ""
}

func isHashed(entry *lockfile.Entry) bool { return isUsed(entry) && len(entry.Checksums) > 0 }

// How well a copy is checked.
const (
	unchecked = iota
	weaklyChecked
	checked
	// unfetched is a copy that needs no checksum: a folder, a commit, or a part of another package.
	unfetched
)

// strengthOf goes by the best hash of the file that is checked least.
func strengthOf(entry *lockfile.Entry) int {
	if len(entry.Checksums) == 0 {
		if len(entry.Sources) == 0 || entry.Sources[0].IsOwn() || entry.Sources[0].Kind == lockfile.Git {
			return unfetched
		}
		return unchecked
	}
	byFile := map[string]int{}
	for _, sum := range entry.Checksums {
		byFile[sum.File] = max(byFile[sum.File], strengthOfHash(sum))
	}
	return slices.Min(slices.Collect(maps.Values(byFile)))
}

// strengthOfHash counts an algorithm that it does not know as none, since a package manager may skip such a hash.
func strengthOfHash(sum lockfile.Checksum) int {
	algorithm, _, _ := strings.Cut(sum.Algorithm, " ")
	switch {
	case sum.Hash == "":
		return unchecked
	case algorithm == "md5" || algorithm == "sha1":
		return weaklyChecked
	case slices.Contains([]string{"sha224", "sha256", "sha384", "sha512", "blake2b", "h1", "zip"}, algorithm):
		return checked
	}
	return unchecked
}

func (all copies) weakest() int {
	weakest := unfetched
	for _, entry := range all {
		weakest = min(weakest, strengthOf(entry))
	}
	return weakest
}
