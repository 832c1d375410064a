package lockfile

import (
	"cmp"
	"fmt"
	"strings"
)

// parseCargo reads versions 1 to 4. Crates without a source are the project's own, and what they depend on is direct.
func parseCargo(text []byte) (File, error) {
	root, err := decodeTOML(text)
	if err != nil {
		return File{}, err
	}
	if err := checkVersion(cmp.Or(root.text("version"), "1"), "1", "2", "3", "4"); err != nil {
		return File{}, err
	}
	packages, err := root.takePackages()
	if err != nil {
		return File{}, err
	}
	// A dependency is "name", "name version" or "name version (source)": as much as tells it from the others.
	direct := map[string]bool{}
	for _, fields := range append(packages, root.table("root")) {
		if fields["source"] == nil {
			for _, dependency := range fields.list("dependencies") {
				direct[textOf(dependency)] = true
			}
		}
	}
	file := File{Rest: root, KnowsDirect: true}
	for _, fields := range packages {
		name, version, source := fields.text("name"), fields.text("version"), fields.text("source")
		whole := fmt.Sprintf("%s %s (%s)", name, version, source)
		entry := Entry{
			Name:    name,
			Version: version,
			Place:   source,
			Sources: []Source{cargoSource(source)},
			Fields:  fields,
		}
		entry.Direct = direct[name] || direct[name+" "+version] || direct[whole]
		// Version 1 keeps its checksums apart.
		if metadata := root.table("metadata"); metadata["checksum "+whole] != nil && fields["checksum"] == nil {
			fields["checksum"] = metadata["checksum "+whole]
			delete(metadata, "checksum "+whole)
		}
		if hash := fields.text("checksum"); hash != "" && hash != "<none>" {
			entry.Checksums = []Checksum{{Algorithm: "sha256", Hash: hash}}
		}
		file.Entries = append(file.Entries, entry)
	}
	return file, nil
}

func cargoSource(source string) Source {
	switch source {
	case "":
		return Source{Folder, "of a local crate"}
	case "registry+https://github.com/rust-lang/crates.io-index", "sparse+https://index.crates.io/":
		return Source{}
	}
	kind, where, _ := strings.Cut(source, "+")
	switch kind {
	case "registry", "sparse":
		return Source{Registry, where}
	case "git":
		return Source{Git, where}
	}
	return Source{URL, source}
}
