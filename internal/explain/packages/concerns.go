package packages

import (
	"fmt"
	"maps"
	"slices"

	"github.com/quire-review/quire/internal/explain/packages/lockfile"
)

// concernsOf returns at most one concern of each kind, the most pressing first.
func (c *comparison) concernsOf(name string, old, now copies) []Concern {
	reasons := c.versionReasons(name, old, now)
	reasons[Checksum] = checksumReason(old, now)
	reasons[InstallScript] = c.scriptReason(old, now)
	if reasons[Source] = c.aliasReason(name, now); reasons[Source] == "" {
		reasons[Source] = c.sourceReason(old, now)
	}
	concerns := []Concern{}
	for _, kind := range concernOrder {
		if reasons[kind] != "" {
			concerns = append(concerns, Concern{Kind: kind, Reason: reasons[kind]})
		}
	}
	return concerns
}

func (c *comparison) scriptReason(old, now copies) string {
	oldVersions, hadScript := old.byVersion(), old.haveScript()
	withScript := map[string]bool{}
	for _, entry := range old {
		withScript[entry.Version] = withScript[entry.Version] || entry.Script
	}
	for _, entry := range now {
		sameVersion := oldVersions[entry.Version] != nil
		switch {
		case !entry.Script || withScript[entry.Version]:
		case len(old) == 0:
			return "It is new, and has an install script."
		case sameVersion && c.before.KnowsScripts:
			return fmt.Sprintf("Version %s now has an install script.", fit(entry.Version))
		case !sameVersion && !c.before.KnowsScripts:
			return "It has an install script. The old lockfile does not record whether it had one."
		case !sameVersion && !hadScript:
			return "It has an install script, and had none."
		}
	}
	return ""
}

// aliasReason finds a package that is installed under a name which used to lead only to others.
func (c *comparison) aliasReason(name string, now copies) string {
	for _, entry := range now {
		for _, asked := range entry.Names() {
			earlier := c.before.askedAs[asked]
			if len(earlier) > 0 && !earlier[name] {
				return fmt.Sprintf("It is now installed as %s, which was another package.", fit(asked))
			}
		}
	}
	return ""
}

// sourceReason holds a version that stays to its own sources, a new version to those of its package, and a new
// package to those of the lockfile.
func (c *comparison) sourceReason(old, now copies) string {
	oldVersions, newVersions, oldSources := old.byVersion(), now.byVersion(), old.sources()
	for _, version := range slices.Sorted(maps.Keys(newVersions)) {
		known := oldVersions[version].sources()
		if len(known) == 0 {
			known = oldSources
		}
		fresh := newVersions[version].sources()
		maps.DeleteFunc(fresh, func(source lockfile.Source, _ bool) bool {
			return known[source] || len(known) == 0 && (c.usualSources[source] || source.IsOwn())
		})
		switch {
		case len(fresh) == 0:
		case len(known) == 0:
			return fmt.Sprintf("It comes from a new source: %s.", wordsFor(fresh))
		default:
			return fmt.Sprintf("Its source changed from %s to %s.", wordsFor(known), wordsFor(fresh))
		}
	}
	return ""
}

// findUsualSources returns the registries of the old side, or for a new lockfile the one that most packages have.
// Where all came from a private registry, the public one is not usual: a name there may be anybody's.
func (c *comparison) findUsualSources() map[lockfile.Source]bool {
	usual := map[lockfile.Source]bool{}
	for _, entry := range c.before.Entries {
		for _, source := range entry.Sources {
			if source.IsShared() {
				usual[source] = true
			}
		}
	}
	if len(usual) > 0 {
		return usual
	}
	counts := map[lockfile.Source]int{}
	var commonest lockfile.Source
	for _, entry := range c.after.Entries {
		for _, source := range entry.Sources[:min(len(entry.Sources), 1)] {
			counts[source]++
			if source.IsShared() && counts[source] > counts[commonest] {
				commonest = source
			}
		}
	}
	usual[lockfile.Source{}] = true
	if len(c.before.Entries) == 0 {
		usual[commonest] = true
	}
	return usual
}

func (all copies) sources() map[lockfile.Source]bool {
	sources := map[lockfile.Source]bool{}
	for _, entry := range all {
		for _, source := range entry.Sources {
			sources[source] = true
		}
	}
	return sources
}

func wordsFor(sources map[lockfile.Source]bool) string {
	var words []string
	for source := range sources {
		words = append(words, fit(source.String()))
	}
	slices.Sort(words)
	return some(words)
}
