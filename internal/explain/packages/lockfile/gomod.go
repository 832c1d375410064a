package lockfile

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// parseGoMod gives an entry for each required module, as its replace directive leaves it, and for each other module
// that is replaced.
func parseGoMod(text []byte) (File, error) {
	parsed, err := modfile.Parse("go.mod", text, nil)
	if all, ok := errors.AsType[modfile.ErrorList](err); ok && len(all) > 0 {
		return File{}, fmt.Errorf("line %d: %w", all[0].Pos.Line, all[0].Err)
	} else if err != nil {
		return File{}, err
	}
	replacements := map[module.Version]module.Version{}
	for _, replace := range parsed.Replace {
		if earlier, twice := replacements[replace.Old]; twice && earlier != replace.New {
			return File{}, fmt.Errorf("line %d: %s is replaced twice", replace.Syntax.Start.Line, replace.Old)
		}
		replacements[replace.Old] = replace.New
	}
	file := File{Rest: goDirectives(parsed.Syntax), KnowsDirect: true}
	applied := map[module.Version]bool{}
	for _, require := range parsed.Require {
		replaced := require.Mod
		if _, exactly := replacements[replaced]; !exactly {
			replaced.Version = ""
		}
		applied[replaced] = true
		entry := goEntry(require.Mod, replacements[replaced])
		entry.Direct, entry.Fields["indirect"] = !require.Indirect, require.Indirect
		file.Entries = append(file.Entries, entry)
	}
	for _, replace := range parsed.Replace {
		if !applied[replace.Old] {
			entry := goEntry(replace.Old, replace.New)
			entry.Place = "replace"
			file.Entries = append(file.Entries, entry)
		}
	}
	return file, nil
}

func goEntry(required, replacement module.Version) Entry {
	entry := Entry{Name: required.Path, Version: required.Version, Sources: []Source{{}}}
	entry.Fields = Table{"require": required.Version, "replace": replacement.String()}
	switch {
	case replacement.Path == "":
	case replacement.Version == "":
		entry.Sources[0] = folder(replacement.Path)
	case replacement.Path == required.Path:
		entry.Version = replacement.Version
	default:
		entry.Sources[0] = Source{Module, replacement.String()}
	}
	return entry
}

// goDirectives has a table for each other directive, such as "toolchain", whose keys are that directive's lines.
func goDirectives(syntax *modfile.FileSyntax) Table {
	directives := Table{}
	add := func(verb string, words []string) {
		switch verb {
		case "require", "replace":
		case "module", "go", "toolchain":
			directives[verb] = strings.Join(words, " ")
		default:
			if directives[verb] == nil {
				directives[verb] = Table{}
			}
			directives.table(verb)[strings.Join(words, " ")] = true
		}
	}
	for _, statement := range syntax.Stmt {
		switch statement := statement.(type) {
		case *modfile.Line:
			add(statement.Token[0], statement.Token[1:])
		case *modfile.LineBlock:
			for _, line := range statement.Line {
				add(statement.Token[0], line.Token)
			}
		}
	}
	return directives
}

// parseGoSum reads lines of a module, a version and a hash. Many versions have only a hash of their go.mod, which Go
// reads to choose other versions.
func parseGoSum(text []byte) (file File, err error) {
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		if len(words) != 3 {
			return File{}, fmt.Errorf("line %d: it is not a module, a version and a hash", number)
		}
		entry := Entry{Name: words[0], Sources: []Source{{}}, Fields: Table{"checksum": words[2]}}
		if entry.Version, entry.Unused = strings.CutSuffix(words[1], "/go.mod"); entry.Unused {
			entry.Place = "go.mod"
		}
		algorithm, hash, _ := strings.Cut(words[2], ":")
		entry.Checksums = []Checksum{{File: entry.Place, Algorithm: algorithm, Hash: hash}}
		file.Entries = append(file.Entries, entry)
	}
	return file, nil
}
