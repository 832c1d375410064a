package lockfile

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A Manifest has the names that a project depends on directly.
type Manifest struct {
	Names []string `json:"names"`
	// Partial says that the project has workspaces, whose own manifests may name more.
	Partial bool `json:"partial,omitempty"`
}

// ManifestPath returns the manifest that belongs to a lockfile, or "" if it needs none.
func ManifestPath(lockfile string) string {
	format := FormatOf(lockfile)
	if format == nil || format.Manifest == "" || path.Base(lockfile) == "go.work.sum" {
		return ""
	}
	return path.Join(path.Dir(lockfile), format.Manifest)
}

// ParseManifest reads a file that ManifestPath has named.
func ParseManifest(file string, text []byte) (manifest Manifest, err error) {
	text = clean(text)
	if err := checkDensity(text); err != nil {
		return manifest, err
	}
	switch path.Base(file) {
	case "package.json":
		project, err := decodeJSON(text)
		return Manifest{Names: dependencyNames(project), Partial: project.isSet("workspaces")}, err
	case "pyproject.toml":
		project, err := decodeTOML(text)
		return Manifest{Names: pythonDependencies(project)}, err
	case "go.mod":
		parsed, err := parseGoMod(text)
		for _, entry := range parsed.Entries {
			if entry.Direct {
				manifest.Names = append(manifest.Names, entry.Name)
			}
		}
		return manifest, err
	}
	return manifest, errors.New("it is not a manifest")
}

// pythonDependencies reads the standard tables, which list requirements, and Poetry's, whose keys are names.
func pythonDependencies(project Table) []string {
	requirements := project.table("project").list("dependencies")
	for _, groups := range []Table{project.table("project", "optional-dependencies"), project.table("dependency-groups")} {
		for group := range groups {
			requirements = append(requirements, groups.list(group)...)
		}
	}
	names := map[string]bool{}
	endsName := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	for _, requirement := range requirements {
		text, _ := requirement.(string) // a table includes another group
		for name := range strings.FieldsFuncSeq(text, endsName) {
			names[pythonName(name)] = true
			break
		}
	}
	own := project.table("tool", "poetry")
	tables := []Table{own.table("dependencies"), own.table("dev-dependencies")}
	for _, group := range own.table("group").sorted() {
		tables = append(tables, group.table("dependencies"))
	}
	for _, table := range tables {
		for name := range table {
			names[pythonName(name)] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// Apply marks the entries that a manifest names.
func (f *File) Apply(manifest Manifest) {
	named := map[string]bool{}
	for _, name := range manifest.Names {
		named[name] = true
	}
	for i := range f.Entries {
		entry := &f.Entries[i]
		isNamed := slices.ContainsFunc(entry.Names(), func(name string) bool { return named[name] })
		entry.Direct = isNamed && !entry.Nested
	}
	f.KnowsDirect = !manifest.Partial
}

// Names returns the names under which others depend on the entry.
func (e *Entry) Names() []string {
	if len(e.AskedAs) == 0 {
		return []string{e.Name}
	}
	return e.AskedAs
}

// IsManifest reports whether ManifestPath can name a path.
func IsManifest(file string) bool {
	name := path.Base(file)
	return name == npm.Manifest || name == poetry.Manifest || name == goSum.Manifest
}
