package packages

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/mod/module"

	"github.com/quire-review/quire/internal/explain/packages/lockfile"
)

// versionReasons returns the reasons that lie in versions, by their kind of concern.
func (c *comparison) versionReasons(name string, old, now copies) map[string]string {
	reasons := map[string]string{}
	if c.format.OnlyChecksums {
		return reasons
	}
	before, after := c.versionsOf(old, isChosen), c.versionsOf(now, isChosen)
	if left, ok := c.leftModules[moduleFamily(name)]; ok && len(old) == 0 {
		before = []lockfile.Version{left}
	}
	// The project may move to another version while both stay in the lockfile for other packages.
	isChosenDirectly := func(entry *lockfile.Entry) bool { return entry.Direct && isChosen(entry) }
	maps.Copy(reasons, moves(before, after))
	maps.Copy(reasons, moves(c.versionsOf(old, isChosenDirectly), c.versionsOf(now, isChosenDirectly)))
	return reasons
}

// isChosen leaves out the project's own packages, whose versions it sets itself.
func isChosen(entry *lockfile.Entry) bool {
	return entry.Version != unversioned && (len(entry.Sources) == 0 || !entry.Sources[0].IsOwn())
}

// moves judges each version that is new. Both lists go from the lowest up.
func moves(before, after []lockfile.Version) map[string]string {
	if len(before) == 0 {
		return nil
	}
	had, highestBefore := indexVersions(before)
	has, highestAfter := indexVersions(after)
	gone := slices.DeleteFunc(slices.Clone(before), func(version lockfile.Version) bool { return has[version.Text] })
	reasons := map[string]string{}
	for _, version := range after {
		if had[version.Text] {
			continue
		}
		sameSeries, knownSeries := highestBefore[version.Series]
		highest := before[len(before)-1]
		switch {
		case version.Series == "" || highest.Series == "":
			reasons[Unordered] = words("Versions %s and %s cannot be put in order.", highest, version)
		case knownSeries && highestAfter[version.Series].Compare(sameSeries) < 0:
			reasons[Downgrade] = words("Downgrade from %s to %s.", sameSeries, version)
		case knownSeries:
		case after[len(after)-1].Compare(highest) < 0:
			reasons[Downgrade] = words("Downgrade from %s to %s.", highest, version)
		default:
			if from, ok := highestBelow(gone, version); ok {
				reasons[Major] = words("Major upgrade from %s to %s.", from, version)
			} else if len(gone) > 0 {
				reasons[Downgrade] = words("Downgrade from %s to %s.", gone[0], version)
			} else if from, ok := highestBelow(before, version); ok {
				reasons[Major] = words("Beside %s, it gains the major version %s.", from, version)
			}
		}
	}
	return reasons
}

func indexVersions(versions []lockfile.Version) (texts map[string]bool, highestOfSeries map[string]lockfile.Version) {
	texts, highestOfSeries = map[string]bool{}, map[string]lockfile.Version{}
	for _, version := range versions {
		texts[version.Text], highestOfSeries[version.Series] = true, version
	}
	return texts, highestOfSeries
}

func highestBelow(versions []lockfile.Version, limit lockfile.Version) (lockfile.Version, bool) {
	at, _ := slices.BinarySearchFunc(versions, limit, lockfile.Version.Compare)
	if at == 0 {
		return lockfile.Version{}, false
	}
	return versions[at-1], true
}

func words(format string, from, to lockfile.Version) string {
	return fmt.Sprintf(format, fit(from.Text), fit(to.Text))
}

// findLeftModules serves Go, where a new major version has a new path, such as example.com/shop/v2.
func (c *comparison) findLeftModules() map[string]lockfile.Version {
	if c.format.Versions != lockfile.GoVersions {
		return nil
	}
	left := map[string]lockfile.Version{}
	for _, entry := range c.before.Entries {
		family, version := moduleFamily(entry.Name), lockfile.GoVersions.Parse(entry.Version)
		if c.after.byName[entry.Name] == nil && version.Compare(left[family]) > 0 {
			left[family] = version
		}
	}
	return left
}

func moduleFamily(path string) string {
	family, _, _ := module.SplitPathVersion(path)
	return family
}
