// Package lockfile reads the lockfiles of several package managers into one shape. Reading loses nothing: what has no
// field of its own stays in Entry.Fields or File.Rest, so that a change to it can be counted.
package lockfile

import (
	"bytes"
	"errors"
	"path"
	"unicode/utf8"
)

// A File is one side of a lockfile.
type File struct {
	Entries []Entry
	// Rest is all that belongs to no entry.
	Rest Table
	// Comments has the lines that are only a comment.
	Comments []string
	// KnowsDirect says that an entry which is not Direct is known not to be.
	KnowsDirect bool
	// KnowsScripts says that this version of the format records install scripts.
	KnowsScripts bool
}

// An Entry is one copy of one version of a package.
type Entry struct {
	Name, Version string
	// Place tells the copies of a version apart, such as by the folder that each is installed in.
	Place string
	// AskedAs has the names under which others depend on it. Empty means only Name.
	AskedAs []string
	// Sources has where it comes from. It is empty for a copy that comes inside another package.
	Sources   []Source
	Checksums []Checksum
	Direct    bool
	Script    bool
	// Nested is set for a copy that the project itself cannot reach.
	Nested bool
	// Unused is set for a version that is recorded, but whose code is not fetched.
	Unused bool
	// Fields is the entry as the file has it.
	Fields Table
}

// A Checksum is the hash of a package, or of one File of several that it has.
type Checksum struct{ File, Algorithm, Hash string }

// A Format is one kind of lockfile.
type Format struct {
	Name     string
	Versions Versioning
	// Manifest names the file beside the lockfile that has the direct dependencies, where the lockfile may not.
	Manifest string
	// ScriptsExist says that packages can have install scripts, and that some version of the format records them.
	ScriptsExist bool
	// OnlyChecksums says that the file does not choose the versions that are used.
	OnlyChecksums bool

	parse   func(text []byte) (File, error)
	comment string
}

var (
	npm    = &Format{Name: "npm", Versions: Semver, Manifest: "package.json", ScriptsExist: true, parse: parseNPM}
	pnpm   = &Format{Name: "pnpm", Versions: Semver, ScriptsExist: true, parse: parsePNPM, comment: "#"}
	yarn   = &Format{Name: "yarn", Versions: Semver, Manifest: "package.json", parse: parseYarn, comment: "#"}
	goMod  = &Format{Name: "go.mod", Versions: GoVersions, parse: parseGoMod, comment: "//"}
	goSum  = &Format{Name: "go.sum", Versions: GoVersions, Manifest: "go.mod", OnlyChecksums: true, parse: parseGoSum}
	cargo  = &Format{Name: "cargo", Versions: Semver, parse: parseCargo, comment: "#"}
	uv     = &Format{Name: "uv", Versions: PEP440, parse: parseUV, comment: "#"}
	poetry = &Format{Name: "poetry", Versions: PEP440, Manifest: "pyproject.toml", parse: parsePoetry, comment: "#"}
)

// FormatOf returns the format that a file's name stands for, or nil.
func FormatOf(file string) *Format {
	switch path.Base(file) {
	case "package-lock.json", "npm-shrinkwrap.json":
		return npm
	case "pnpm-lock.yaml":
		return pnpm
	case "yarn.lock":
		return yarn
	case "go.mod":
		return goMod
	case "go.sum", "go.work.sum":
		return goSum
	case "Cargo.lock":
		return cargo
	case "uv.lock":
		return uv
	case "poetry.lock":
		return poetry
	}
	return nil
}

// Parse reads a lockfile. An empty one has no packages.
func (f *Format) Parse(text []byte) (File, error) {
	text = clean(text)
	if len(bytes.TrimSpace(text)) == 0 {
		return File{KnowsDirect: true, KnowsScripts: true}, nil
	}
	if !utf8.Valid(text) {
		return File{}, errors.New("it is not UTF-8")
	}
	if err := checkDensity(text); err != nil {
		return File{}, err
	}
	var comments []string
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("<<<<<<<")) {
			return File{}, errors.New("it has conflict markers")
		}
		if line = bytes.TrimSpace(line); f.comment != "" && bytes.HasPrefix(line, []byte(f.comment)) {
			comments = append(comments, string(line))
		}
	}
	file, err := f.parseSafely(text)
	if err != nil {
		return File{}, err
	}
	file.Comments = comments
	return file, checkEntrySizes(file.Entries, len(text))
}

// parseSafely keeps a fault in a parser from costing more than this one file.
func (f *Format) parseSafely(text []byte) (file File, err error) {
	defer func() {
		if recover() != nil {
			err = errParserFailed
		}
	}()
	return f.parse(text)
}

var errParserFailed = errors.New("its parser failed")

// clean undoes what an editor on Windows may do to a file.
func clean(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}
