package packages

import (
	"cmp"
	"maps"
	"slices"

	"github.com/quire-review/quire/internal/explain/packages/lockfile"
)

// unversioned stands for the version of a package that has none, such as a link to a folder.
const unversioned = "unversioned"

// copies are entries of one package.
type copies []*lockfile.Entry

// A side is a lockfile before or after the change.
type side struct {
	lockfile.File
	byName map[string]copies
	// askedAs has each name that is asked for, with the packages that it leads to.
	askedAs map[string]map[string]bool
}

func newSide(file lockfile.File) side {
	s := side{File: file, byName: map[string]copies{}, askedAs: map[string]map[string]bool{}}
	for i := range file.Entries {
		entry := &file.Entries[i]
		entry.Version = cmp.Or(entry.Version, unversioned)
		s.byName[entry.Name] = append(s.byName[entry.Name], entry)
		for _, name := range entry.Names() {
			if s.askedAs[name] == nil {
				s.askedAs[name] = map[string]bool{}
			}
			s.askedAs[name][entry.Name] = true
		}
	}
	return s
}

// A comparison is of the two sides of one lockfile.
type comparison struct {
	format        *lockfile.Format
	before, after side
	// usualSources has the sources that a new package may have without raising a concern.
	usualSources map[lockfile.Source]bool
	// leftModules has the highest version of each Go module that has gone, by its path without the major version.
	leftModules map[string]lockfile.Version
	other       otherChanges
}

// compare returns the changed packages in the order of their names, and fills in the result.
func compare(format *lockfile.Format, before, after lockfile.File, result *Lockfile) (changed []Package) {
	c := comparison{format: format, before: newSide(before), after: newSide(after), other: otherChanges{}}
	c.usualSources, c.leftModules = c.findUsualSources(), c.findLeftModules()
	unknown := 0
	for _, name := range keysOfBoth(c.before.byName, c.after.byName) {
		row, hasChanged := c.comparePackage(name)
		if !hasChanged {
			continue
		}
		row.Path, row.File = result.Path, result.File
		changed = append(changed, row)
		result.count(row)
		if row.Direct == nil {
			unknown++
		}
	}
	c.other.addRest(before, after)
	result.OtherChanges, result.Other = c.other.list()
	result.Summary = result.summary()
	result.Notes = c.notes(result, unknown)
	return changed
}

func keysOfBoth[V any](first, second map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(first)), maps.Keys(second))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (c *Counts) count(row Package) {
	switch row.Change {
	case Added:
		c.Added++
	case Removed:
		c.Removed++
	default:
		c.Changed++
	}
	if len(row.Concerns) > 0 {
		c.Concerns++
	}
}

func (c *comparison) notes(result *Lockfile, unknown int) []string {
	notes := []string{}
	if result.Other > 0 {
		notes = append(notes, otherNote(result.OtherChanges))
	}
	if unknown > 0 {
		notes = append(notes, "Where the table says unknown, the manifest was not at hand, or it has workspaces.")
	}
	if c.format.ScriptsExist && !c.after.KnowsScripts && result.Added+result.Changed > 0 {
		notes = append(notes, "This lockfile does not record install scripts, so new ones cannot be seen.")
	}
	return notes
}

// comparePackage reports whether a package gets a row: if its versions differ, or it has a concern.
func (c *comparison) comparePackage(name string) (row Package, hasChanged bool) {
	old, now := c.before.byName[name], c.after.byName[name]
	before, after := c.versionsOf(old, isUsed), c.versionsOf(now, isUsed)
	row = Package{Name: fit(name), Change: Changed, Before: textsOf(before), After: textsOf(after)}
	row.Concerns = c.concernsOf(name, old, now)
	c.other.addCopies(name, old, now, row.Concerns)
	sameVersions := slices.EqualFunc(before, after, func(a, b lockfile.Version) bool { return a.Text == b.Text })
	if sameVersions && len(row.Concerns) == 1 && row.Concerns[0].Kind == Major {
		c.other.add(directField, name) // nothing new is installed
		return row, false
	}
	if sameVersions && len(row.Concerns) == 0 {
		return row, false
	}
	row.Direct, row.Details = isDirect(now, c.after.KnowsDirect), detailsOf(name, now)
	switch {
	case sameVersions:
	case len(before) == 0:
		row.Change = Added
	case len(after) == 0:
		row.Change, row.Direct = Removed, isDirect(old, c.before.KnowsDirect)
	}
	return row, true
}

func isUsed(entry *lockfile.Entry) bool { return !entry.Unused }

// versionsOf returns the versions of some copies, each once, from the lowest up.
func (c *comparison) versionsOf(all copies, keep func(*lockfile.Entry) bool) (versions []lockfile.Version) {
	seen := map[string]bool{}
	for _, entry := range all {
		if keep(entry) && !seen[entry.Version] {
			seen[entry.Version] = true
			versions = append(versions, c.format.Versions.Parse(entry.Version))
		}
	}
	slices.SortFunc(
		versions,
		func(a, b lockfile.Version) int { return cmp.Or(a.Compare(b), cmp.Compare(a.Text, b.Text)) },
	)
	return versions
}

func textsOf(versions []lockfile.Version) []string {
	texts := make([]string, len(versions))
	for i, version := range versions {
		texts[i] = fit(version.Text)
	}
	return texts
}

func isDirect(all copies, known bool) *bool {
	direct := slices.ContainsFunc(all, func(entry *lockfile.Entry) bool { return entry.Direct })
	if !direct && !known {
		return nil
	}
	return &direct
}

func detailsOf(name string, all copies) []string {
	details := []string{}
	if aliases := all.aliases(name); len(aliases) > 0 {
		details = append(details, "Installed as "+some(aliases)+".")
	}
	if sources := all.sources(); len(sources) > 1 || len(sources) == 1 && !sources[lockfile.Source{}] {
		details = append(details, "From "+wordsFor(sources)+".")
	}
	if all.haveScript() {
		details = append(details, "Has an install script.")
	}
	return details
}

func (all copies) aliases(name string) (aliases []string) {
	for _, entry := range all {
		for _, asked := range entry.AskedAs {
			if asked != name {
				aliases = append(aliases, fit(asked))
			}
		}
	}
	slices.Sort(aliases)
	return slices.Compact(aliases)
}

func (all copies) haveScript() bool {
	return slices.ContainsFunc(all, func(entry *lockfile.Entry) bool { return entry.Script })
}

func (all copies) byVersion() map[string]copies {
	grouped := map[string]copies{}
	for _, entry := range all {
		grouped[entry.Version] = append(grouped[entry.Version], entry)
	}
	return grouped
}
