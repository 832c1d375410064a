package lockfile

import (
	"cmp"
	"net/url"
	"path"
	"strings"
)

// pythonName gives the one spelling of a name, in which case and the kind of separator do not count.
func pythonName(name string) string {
	isSeparator := func(r rune) bool { return r == '-' || r == '_' || r == '.' }
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "-")
}

func pythonRegistry(address string) Source {
	if address = strings.TrimSuffix(address, "/"); address == "https://pypi.org/simple" {
		return Source{}
	}
	return Source{Registry, address}
}

// addPythonChecksum also notes a file that has no hash.
func (e *Entry) addPythonChecksum(file, written string) {
	algorithm, hash, _ := strings.Cut(written, ":")
	e.Checksums = append(e.Checksums, Checksum{File: file, Algorithm: algorithm, Hash: hash})
}

func parseUV(text []byte) (File, error) {
	root, err := decodeTOML(text)
	if err != nil {
		return File{}, err
	}
	if err := checkVersion(root.text("version"), "1"); err != nil {
		return File{}, err
	}
	packages, err := root.takePackages()
	if err != nil {
		return File{}, err
	}
	direct := uvDirect(root, packages)
	file := File{Rest: root, KnowsDirect: true}
	for _, fields := range packages {
		entry := Entry{Name: pythonName(fields.text("name")), Version: fields.text("version"), Fields: fields}
		entry.Direct = direct[entry.Name+" "] || direct[entry.Name+" "+entry.Version]
		entry.Sources = uvSources(fields.table("source"))
		entry.Place = textOf(fields["source"])
		stem := uvFileStem(entry.Name, entry.Version)
		artifacts := fields.tables("wheels")
		if sdist := fields.table("sdist"); sdist != nil {
			artifacts = append(artifacts, sdist)
		}
		for _, artifact := range artifacts {
			address := artifact.text("url")
			name := path.Base(cmp.Or(address, artifact.text("path"), artifact.text("filename")))
			if unescaped, err := url.PathUnescape(name); err == nil {
				name = unescaped
			}
			entry.addPythonChecksum(name, artifact.text("hash"))
			if address != "" {
				entry.Sources = append(entry.Sources, uvFileSource(entry.Sources[0], address, name, stem))
			}
		}
		file.Entries = append(file.Entries, entry)
	}
	return file, nil
}

func uvSources(source Table) (sources []Source) {
	for kind := range source.sorted() {
		where := source.text(kind)
		switch kind {
		case "registry":
			sources = append(sources, pythonRegistry(where))
		case "git":
			sources = append(sources, Source{Git, where})
		case "editable", "virtual", "directory":
			sources = append(sources, folder(where))
		case "path":
			sources = append(sources, Source{Archive, where})
		case "url":
			sources = append(sources, Source{URL, where})
		default:
			sources = append(sources, Source{kind, where})
		}
	}
	if sources == nil {
		return []Source{{}}
	}
	return sources
}

// uvFileStem is how the names of a release's files start. They may spell 1.0 as 1 or 1.0.0.
func uvFileStem(name, version string) string {
	stem := pythonName(name + "-" + version)
	for strings.HasSuffix(stem, "-0") && len(stem) > len(name+"-0") {
		stem = strings.TrimSuffix(stem, "-0")
	}
	return stem + "-"
}

// uvFileSource checks a file's address, since uv fetches from that and not from the package's registry.
func uvFileSource(registry Source, address, file, stem string) Source {
	parsed, err := url.Parse(address)
	if err != nil || parsed.RawQuery != "" || parsed.Fragment != "" || !strings.HasPrefix(pythonName(file), stem) {
		return Source{URL, address}
	}
	origin := parsed.Scheme + "://" + parsed.Host
	isPublic := registry == Source{} && origin == "https://files.pythonhosted.org"
	if isPublic || strings.HasPrefix(registry.Where, origin+"/") || registry.Where == origin {
		return registry
	}
	return Source{Server, origin}
}

// uvDirect has "name version" of what the members of the workspace depend on. The version is empty if it is the only one.
func uvDirect(root Table, packages []Table) map[string]bool {
	manifest := root.table("manifest")
	members := map[string]bool{}
	for _, name := range manifest.list("members") {
		members[textOf(name)] = true
	}
	askers := []Table{manifest}
	for _, fields := range packages {
		source := fields.table("source")
		if members[fields.text("name")] || source.text("editable") == "." || source.text("virtual") == "." {
			askers = append(askers, fields)
		}
	}
	direct := map[string]bool{}
	for _, asker := range askers {
		wanted := append(asker.tables("dependencies"), asker.tables("requirements")...)
		for _, kind := range []string{"optional-dependencies", "dev-dependencies", "dependency-groups"} {
			for group := range asker.table(kind) {
				wanted = append(wanted, asker.table(kind).tables(group)...)
			}
		}
		for _, each := range wanted {
			direct[pythonName(each.text("name"))+" "+each.text("version")] = true
		}
	}
	return direct
}

func parsePoetry(text []byte) (File, error) {
	root, err := decodeTOML(text)
	if err != nil {
		return File{}, err
	}
	if err := checkVersion(cmp.Or(root.table("metadata").text("lock-version"), "1"), "1", "2"); err != nil {
		return File{}, err
	}
	packages, err := root.takePackages()
	if err != nil {
		return File{}, err
	}
	// Version 1 keeps the files of all versions of a package apart, under its name in any spelling.
	apart := root.table("metadata", "files")
	keys := map[string]string{}
	for key := range apart.sorted() {
		keys[pythonName(key)] = key
	}
	file := File{Rest: root}
	for _, fields := range packages {
		entry := Entry{Name: pythonName(fields.text("name")), Version: fields.text("version"), Fields: fields}
		entry.Sources = []Source{poetrySource(fields.table("source"))}
		if key := keys[entry.Name]; apart[key] != nil && fields["files"] == nil {
			fields["files"] = apart[key]
			delete(apart, key)
		}
		for _, each := range fields.tables("files") {
			entry.addPythonChecksum(each.text("file"), each.text("hash"))
		}
		file.Entries = append(file.Entries, entry)
	}
	return file, nil
}

func poetrySource(source Table) Source {
	where := source.text("url")
	switch source.text("type") {
	case "git":
		return Source{Git, where + "#" + cmp.Or(source.text("resolved_reference"), source.text("reference"))}
	case "directory":
		return folder(where)
	case "file":
		return Source{Archive, where}
	case "url":
		return Source{URL, where}
	}
	if where == "" {
		return Source{}
	}
	return pythonRegistry(where)
}
