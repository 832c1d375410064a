package lockfile

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

const modules = "node_modules/"

// dependencyKinds are the keys under which a JavaScript project lists what it depends on.
var dependencyKinds = []string{"dependencies", "devDependencies", "optionalDependencies", "peerDependencies"}

// parseNPM reads "packages", which versions 2 and 3 have, and the tree of "dependencies", which 1 and 2 have.
func parseNPM(text []byte) (File, error) {
	root, err := decodeJSON(text)
	if err != nil {
		return File{}, err
	}
	if err := checkVersion(cmp.Or(root.text("lockfileVersion"), "1"), "1", "2", "3"); err != nil {
		return File{}, err
	}
	packages, err := root.takeEntries("packages")
	if err != nil {
		return File{}, err
	}
	tree, err := npmTree(root, "", nil)
	if err != nil {
		return File{}, err
	}
	file := File{Rest: root, KnowsDirect: packages[""] != nil, KnowsScripts: packages != nil}
	direct := npmDirectPlaces(packages)
	for place, fields := range packages.sorted() {
		if place == "" {
			root["the project's own entry"] = fields
			continue
		}
		entry := npmEntry(packages, place, fields)
		entry.Direct = direct[place]
		file.Entries = append(file.Entries, entry)
	}
	file.Entries = withNPMTree(file.Entries, tree)
	return file, nil
}

func npmEntry(packages Table, place string, fields Table) Entry {
	entry := Entry{Place: place, Fields: fields, Script: fields.isSet("hasInstallScript")}
	resolved, name, version := fields.text("resolved"), fields.text("name"), fields.text("version")
	if fields.isSet("link") { // the folder has an entry of its own
		name, _ = packages.table(resolved)["name"].(string)
		version, _ = packages.table(resolved)["version"].(string)
	}
	installedAs, isInstalled := npmInstalledName(place)
	entry.Name, entry.Version = cmp.Or(name, installedAs), version
	if isInstalled && installedAs != entry.Name {
		entry.AskedAs = []string{installedAs}
	}
	entry.Checksums = integrity(fields.text("integrity"))
	switch {
	case fields.isSet("link"):
		entry.Sources = []Source{folder(resolved)}
	case !isInstalled && resolved == "":
		entry.Sources = []Source{folder(place)}
	case resolved != "" || !fields.isSet("inBundle") || strings.Count(place, modules) < 2:
		entry.Sources = []Source{npmSource(entry.Name, entry.Version, resolved)}
	}
	return entry
}

// npmInstalledName returns the name that a folder gives a package, which is all that a workspace may have.
func npmInstalledName(place string) (name string, isInstalled bool) {
	if at := strings.LastIndex("/"+place, "/"+modules); at >= 0 {
		return place[at+len(modules):], true
	}
	if scope := path.Base(path.Dir(place)); strings.HasPrefix(scope, "@") {
		return scope + "/" + path.Base(place), false
	}
	return path.Base(place), false
}

// npmDirectPlaces finds what the project and its workspaces depend on, as Node would: in the nearest node_modules.
func npmDirectPlaces(packages Table) map[string]bool {
	installed := map[string]map[string]string{} // by the folder that has the node_modules, and then by name
	var projects []string
	for place := range packages {
		name, isInstalled := npmInstalledName(place)
		if !isInstalled {
			projects = append(projects, place)
			continue
		}
		parent := strings.TrimSuffix(place, modules+name)
		if installed[parent] == nil {
			installed[parent] = map[string]string{}
		}
		installed[parent][name] = place
	}
	direct := map[string]bool{}
	for _, project := range projects {
		var nearestFirst []map[string]string
		for from := project; from != "" && len(nearestFirst) < maxWorkspaceDepth; {
			nearestFirst = append(nearestFirst, installed[from+"/"])
			from = from[:max(strings.LastIndex(from, "/"), 0)]
		}
		nearestFirst = append(nearestFirst, installed[""])
		for _, name := range dependencyNames(packages.table(project)) {
			for _, places := range nearestFirst {
				if place, ok := places[name]; ok {
					direct[place] = true
					break
				}
			}
		}
	}
	return direct
}

func dependencyNames(project Table) (names []string) {
	for _, kind := range dependencyKinds {
		for name := range project.table(kind).sorted() {
			names = append(names, name)
		}
	}
	return names
}

// npmTree takes the nested "dependencies" out of a table, and appends their entries.
func npmTree(parent Table, prefix string, entries []Entry) ([]Entry, error) {
	children, err := parent.takeEntries("dependencies")
	if err != nil {
		return nil, err
	}
	for name, fields := range children.sorted() {
		place := prefix + modules + name
		if len(place) > maxPlaceBytes {
			return nil, fmt.Errorf("the path of a package is longer than %d bytes", maxPlaceBytes)
		}
		entry := npmTreeEntry(name, fields, prefix != "")
		entry.Place = place
		if entries, err = npmTree(fields, place+"/", append(entries, entry)); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// npmTreeEntry reads the old form, whose "version" may also be an alias or an address.
func npmTreeEntry(name string, fields Table, nested bool) Entry {
	entry := Entry{Name: name, Version: fields.text("version"), Nested: nested, Fields: fields}
	entry.Checksums = integrity(fields.text("integrity"))
	if target, isAlias := strings.CutPrefix(entry.Version, "npm:"); isAlias {
		entry.Name, entry.Version = cutName(target)
		entry.AskedAs = []string{name}
	}
	if strings.Contains(entry.Version, ":") {
		entry.Sources = []Source{npmSource(entry.Name, "", entry.Version)}
		entry.Version = ""
	}
	isBundled := nested && fields.isSet("bundled")
	if resolved := fields.text("resolved"); resolved != "" || entry.Sources == nil && !isBundled {
		entry.Sources = append(entry.Sources, npmSource(entry.Name, entry.Version, resolved))
	}
	return entry
}

// withNPMTree adds the entries of the tree that do not repeat one in "packages". Older releases of npm install from
// the tree, so a change that is made only there must show.
func withNPMTree(entries, tree []Entry) []Entry {
	byPlace := map[string]*Entry{}
	folders := map[string]string{} // where each link leads
	for i, entry := range entries {
		byPlace[entry.Place] = &entries[i]
		if target := entry.Fields.text("resolved"); entry.Fields.isSet("link") && len(target) <= maxPlaceBytes {
			folders[entry.Place] = target
		}
	}
	var differing []Entry
	for _, old := range tree {
		// The tree has what a workspace installs below the link to that workspace.
		if link, rest, ok := strings.Cut(old.Place, "/"+modules); ok && folders[link] != "" {
			old.Place = path.Join(folders[link], modules, rest)
		}
		if current := byPlace[old.Place]; current != nil && repeats(old, *current) {
			current.Fields["its copy for npm 6"] = old.Fields
			continue
		}
		differing = append(differing, old)
	}
	return append(entries, differing...)
}

func repeats(old, current Entry) bool {
	sources := slices.Compact(slices.Clone(old.Sources))
	if !slices.Equal(old.Checksums, current.Checksums) {
		return false
	}
	if old.Version == "" && len(sources) == 1 && sources[0] != (Source{}) { // it has an address for a version
		return slices.Equal(sources, current.Sources) || old.Fields.text("version") == current.Fields.text("resolved")
	}
	return old.Name == current.Name && old.Version == current.Version && slices.Equal(sources, current.Sources)
}
