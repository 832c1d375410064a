package lockfile

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// parseYarn tells Yarn 1's own syntax from the YAML of later releases, which are called Berry.
func parseYarn(text []byte) (File, error) {
	if bytes.HasPrefix(text, []byte("__metadata:")) || bytes.Contains(text, []byte("\n__metadata:")) {
		return parseBerry(text)
	}
	root, err := decodeYarnClassic(text)
	if err != nil {
		return File{}, err
	}
	var file File
	err = eachYarnEntry(root, func(entry Entry, patterns []string) {
		entry.Name = yarnClassicName(patterns[0])
		resolved := entry.Fields.text("resolved")
		source := npmSource(entry.Name, entry.Version, resolved)
		if _, wanted := cutName(patterns[0]); resolved == "" {
			if protocol, where, _ := strings.Cut(wanted, ":"); protocol == "file" || protocol == "link" {
				source = folder(where)
			}
		}
		entry.Sources = []Source{source}
		entry.Checksums = integrity(entry.Fields.text("integrity"))
		// A registry's address ends in the SHA-1 of its file, which Yarn uses where it has no other.
		_, fragment, _ := strings.Cut(resolved, "#")
		if hash, err := hex.DecodeString(fragment); err == nil && len(hash) > 0 && source.Kind != Git {
			entry.Checksums = append(entry.Checksums, integrity("sha1-"+base64.StdEncoding.EncodeToString(hash))...)
		}
		file.Entries = append(file.Entries, entry)
	})
	return file, err
}

// yarnClassicName returns the package that a pattern asks for, which for "a@npm:b@^1" is b.
func yarnClassicName(pattern string) string {
	name, wanted := cutName(pattern)
	if target, isAlias := strings.CutPrefix(wanted, "npm:"); isAlias && target != "" {
		name, _ = cutName(target)
	}
	return name
}

// eachYarnEntry visits entries, whose keys are lists of patterns such as "a@^1, a@^1.2".
func eachYarnEntry(root Table, visit func(entry Entry, patterns []string)) error {
	if err := root.checkEntries(); err != nil {
		return err
	}
	seen := map[string]bool{}
	for key, fields := range root.sorted() {
		entry := Entry{Version: fields.text("version"), Place: key, Fields: fields}
		patterns := strings.Split(key, ",")
		for i := range patterns {
			pattern := strings.TrimSpace(patterns[i])
			if seen[pattern] {
				return fmt.Errorf("the key %q appears twice", pattern)
			}
			patterns[i], seen[pattern] = pattern, true
			name, _ := cutName(pattern)
			entry.AskedAs = append(entry.AskedAs, name)
		}
		visit(entry, patterns)
	}
	return nil
}

func parseBerry(text []byte) (File, error) {
	documents, err := decodeYAML(text)
	if err != nil {
		return File{}, err
	}
	if len(documents) != 1 {
		return File{}, errors.New("it has more than one YAML document")
	}
	root := documents[0]
	file := File{Rest: Table{"__metadata": root["__metadata"]}, KnowsDirect: true}
	// Checksums are of Yarn's own zip files, which differ with the key of its cache.
	algorithm := "zip " + root.table("__metadata").text("cacheKey")
	delete(root, "__metadata")
	byPattern := map[string]int{}
	byName := map[string][]int{}
	err = eachYarnEntry(root, func(entry Entry, patterns []string) {
		variant := entry.readBerryResolution()
		if checksum := entry.Fields.text("checksum"); checksum != "" {
			hash := checksum[strings.Index(checksum, "/")+1:]
			entry.Checksums = []Checksum{{File: variant, Algorithm: algorithm, Hash: hash}}
		}
		for i, pattern := range patterns {
			byPattern[pattern] = len(file.Entries)
			byName[entry.AskedAs[i]] = append(byName[entry.AskedAs[i]], len(file.Entries))
		}
		file.Entries = append(file.Entries, entry)
	})
	file.markBerryDirect(byPattern, byName)
	return file, err
}

// readBerryResolution takes the name and source from "name@protocol:where::parameters". A package that Yarn itself
// patches has a second entry, for which it returns a name.
func (e *Entry) readBerryResolution() (variant string) {
	var reference string
	e.Name, reference = cutName(e.Fields.text("resolution"))
	if e.Name == "" {
		e.Name = e.AskedAs[0]
	}
	located, query, _ := strings.Cut(reference, "::")
	parameters, _ := url.ParseQuery(query) // Fields keeps what is malformed
	protocol, where, _ := strings.Cut(located, ":")
	source := npmSource(e.Name, e.Version, located)
	switch protocol {
	case "npm":
		e.Version = where // which is what is fetched, whatever "version" says
		source = npmSource(e.Name, where, strings.Join(parameters["__archiveUrl"], " "))
	case "workspace", "link", "portal":
		source = folder(where)
	case "patch":
		patched, patch, _ := strings.Cut(where, "#")
		patch = strings.TrimPrefix(strings.TrimPrefix(patch, "optional!"), "~")
		source, variant = Source{Patch, patch}, "its patched copy "+parameters.Get("hash")
		if patched != e.Name+"@npm%3A"+e.Version {
			source.Where += " on " + patched
		} else if patch == "builtin<compat/"+e.Name+">" {
			source = Source{}
		}
	}
	e.Sources = []Source{source}
	return variant
}

// markBerryDirect goes by the name alone where "resolutions" in package.json has replaced a workspace's pattern.
func (f *File) markBerryDirect(byPattern map[string]int, byName map[string][]int) {
	for _, workspace := range f.Entries {
		if _, reference := cutName(workspace.Fields.text("resolution")); !strings.HasPrefix(reference, "workspace:") {
			continue
		}
		dependencies := workspace.Fields.table("dependencies")
		for name := range dependencies {
			wanted := dependencies.text(name)
			at, found := byPattern[name+"@"+wanted]
			if !found {
				at, found = byPattern[name+"@npm:"+wanted]
			}
			if found {
				f.Entries[at].Direct = true
				continue
			}
			for _, at := range byName[name] {
				f.Entries[at].Direct = true
			}
			delete(byName, name)
		}
	}
}
