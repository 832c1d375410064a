package lockfile

import (
	"cmp"
	"errors"
	"path"
	"strings"
)

var pnpmDependencyKinds = []string{
	"dependencies", "devDependencies", "optionalDependencies", "configDependencies", "packageManagerDependencies",
}

// parsePNPM reads versions 5, 6 and 9. Newer releases put a document for pnpm's own packages before the project's.
func parsePNPM(text []byte) (File, error) {
	documents, err := decodeYAML(text)
	if err != nil {
		return File{}, err
	}
	if len(documents) > 2 {
		return File{}, errors.New("it has more than two YAML documents")
	}
	file := File{KnowsDirect: true}
	for _, root := range documents {
		version := root.text("lockfileVersion")
		if err := checkVersion(version, "5", "6", "9"); err != nil {
			return File{}, err
		}
		document := pnpmDocument{root: root, major: releaseNumbers(version)[0], byKey: map[string]*Entry{}}
		entries, err := document.read(maxGrowth * len(text))
		if err != nil {
			return File{}, err
		}
		if file.Rest != nil {
			root["the first document"] = file.Rest
		}
		file.Entries, file.Rest, file.KnowsScripts = append(file.Entries, entries...), root, document.major != "9"
	}
	return file, nil
}

type pnpmDocument struct {
	root  Table
	major string
	byKey map[string]*Entry
}

// takeCopies removes the packages from the document. Version 9 has a snapshot for each copy of a package, over which
// pnpm lays that package's fields. room bounds the text of those.
func (d *pnpmDocument) takeCopies(room int) (Table, error) {
	packages, err := d.root.takeEntries("packages")
	if err != nil {
		return nil, err
	}
	snapshots, err := d.root.takeEntries("snapshots")
	if err != nil {
		return nil, err
	}
	copies := Table{}
	hasSnapshot := map[string]bool{}
	for key, fields := range snapshots.sorted() {
		bare, _, _ := strings.Cut(key, "(")
		if hasSnapshot[bare] {
			room -= len(textOf(packages[bare]))
		}
		if room < 0 {
			return nil, errRepetitive
		}
		for name, value := range packages.table(bare) {
			if fields.add(name, value) != nil {
				return nil, errors.New("a package and its snapshot have the same field")
			}
		}
		copies[key], hasSnapshot[bare] = fields, true
	}
	for key, fields := range packages {
		if hasSnapshot[key] {
			continue
		}
		if copies.add(key, fields) != nil {
			return nil, errors.New("a package has the key of another's snapshot")
		}
	}
	return copies, nil
}

func (d *pnpmDocument) read(room int) ([]Entry, error) {
	copies, err := d.takeCopies(room)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, len(copies))
	for key, fields := range copies.sorted() {
		entries = append(entries, d.entry(key, fields))
		d.byKey[key] = &entries[len(entries)-1]
	}
	var links []Entry
	for _, entry := range entries {
		links = append(links, d.follow(entry.Fields, ".", false)...)
	}
	links = append(links, d.follow(d.root, ".", true)...) // before version 9, a lone project has no importers
	for place, importer := range d.root.table("importers").sorted() {
		links = append(links, d.follow(importer, place, true)...)
	}
	return append(entries, links...), nil
}

func (d *pnpmDocument) entry(key string, fields Table) Entry {
	keyName, keyVersion := d.splitKey(key)
	entry := Entry{
		Name: cmp.Or(fields.text("name"), keyName), Version: cmp.Or(fields.text("version"), keyVersion),
		Place: key, Fields: fields, Script: fields.isSet("requiresBuild"),
	}
	if strings.Contains(entry.Version, ":") {
		entry.Version = ""
	}
	resolution := fields.table("resolution")
	entry.Checksums = integrity(resolution.text("integrity"))
	source := npmSource(entry.Name, entry.Version, resolution.text("tarball"))
	switch kind := resolution.text("type"); {
	case kind == "git":
		source = Source{Git, resolution.text("repo") + "#" + resolution.text("commit")}
	case kind == "directory":
		source = folder(resolution.text("directory"))
	case kind != "": // such as a runtime, with an address for each system
		source = Source{"resolution of type", kind}
	case source == Source{} && resolution.text("registry") != "":
		source = Source{Registry, resolution.text("registry")}
	}
	entry.Sources = []Source{source}
	return entry
}

// splitKey reads /name/1.0.0_peers in version 5, /name@1.0.0(peers) in 6, and name@1.0.0(peers) in 9.
func (d *pnpmDocument) splitKey(key string) (name, version string) {
	key, _, _ = strings.Cut(strings.TrimPrefix(key, "/"), "(")
	if d.major != "5" {
		return cutName(key)
	}
	name, version = path.Split(key)
	version, _, _ = strings.Cut(version, "_")
	return cmp.Or(strings.TrimSuffix(name, "/"), key), version
}

// follow notes how a project or a package asks for each of its dependencies. It returns an entry for each that is a
// link to a folder, since those have none.
func (d *pnpmDocument) follow(asker Table, place string, direct bool) (links []Entry) {
	for _, kind := range pnpmDependencyKinds {
		dependencies := asker.table(kind)
		for name, detailed := range dependencies.sorted() {
			reference := detailed.text("version")
			if detailed == nil {
				reference = dependencies.text(name)
			}
			if target, isLink := strings.CutPrefix(reference, "link:"); isLink {
				if len(place) <= maxPlaceBytes {
					target = path.Join(place, target)
				}
				links = append(
					links,
					Entry{Name: name, Place: target, Direct: direct, Sources: []Source{folder(target)}},
				)
			} else if entry := d.find(name, reference); entry != nil {
				entry.Direct = entry.Direct || direct
				entry.AskedAs = append(entry.AskedAs, name)
			}
		}
	}
	return links
}

// find resolves a reference, which is a version or else a whole key.
func (d *pnpmDocument) find(name, reference string) *Entry {
	return cmp.Or(d.byKey[name+"@"+reference], d.byKey["/"+name+"@"+reference], d.byKey["/"+name+"/"+reference],
		d.byKey[reference])
}
