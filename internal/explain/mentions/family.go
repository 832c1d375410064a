// Package mentions finds where source code mentions a name, without parsing it. That is quick enough to search a
// repository's unchanged files while a change is packed.
package mentions

import (
	"go/token"
	"path"
	"slices"
	"strings"
)

// A Family is languages whose files can use each other's names.
type Family struct {
	name string
	// hashComments says that "#" starts a comment. Otherwise "//" and "/*" do.
	hashComments bool
	// longQuotes open and close strings that may span lines, and hold no code.
	longQuotes []string
	// interpolates says that a string in plain quotes may hold code in braces.
	interpolates bool
	// typeFirst says that a declaration starts with a type, and not with a keyword or the name.
	typeFirst bool
	// BareMethods says that a method can be called without a receiver.
	BareMethods bool
}

// These families have rules of their own.
var (
	Go   = &Family{name: "go", longQuotes: []string{"`"}}
	Ruby = &Family{name: "ruby", hashComments: true, interpolates: true, BareMethods: true}

	python = &Family{name: "python", hashComments: true, interpolates: true, longQuotes: []string{`"""`, "'''"}}
)

var families = byExtension(map[string]*Family{
	".go":                                   Go,
	".rb .rake .gemspec":                    Ruby,
	".js .jsx .mjs .cjs .ts .tsx .mts .cts": {name: "javascript"},
	".py .pyi .pyw":                         python,
	".rs":                                   {name: "rust", interpolates: true},
	".java": {
		name:        "java",
		typeFirst:   true,
		BareMethods: true,
		longQuotes:  []string{`"""`},
	},
	".cs":                               {name: "csharp", interpolates: true, typeFirst: true, BareMethods: true},
	".c .h .cc .cpp .cxx .hh .hpp .hxx": {name: "c", typeFirst: true, BareMethods: true},
})

func byExtension(groups map[string]*Family) map[string]*Family {
	all := map[string]*Family{}
	for extensions, family := range groups {
		for extension := range strings.FieldsSeq(extensions) {
			all[extension] = family
		}
	}
	return all
}

// FamilyOf returns nil for a file in none of the languages that have an outline.
func FamilyOf(file string) *Family { return families[path.Ext(file)] }

// Key tells a name that a file declares from the same word in another family. An unexported Go name is also apart
// from those of other packages.
func Key(file, name string) string {
	family := FamilyOf(file)
	if family == Go && !token.IsExported(name) {
		return "go:" + path.Dir(file) + ":" + name
	}
	return family.name + ":" + name
}

var testFolders = []string{"test", "tests", "__tests__", "spec", "specs", "testing", "e2e"}

// Stem returns a file's name without its extension and without what marks it as a test, and whether it is one.
func Stem(file string) (stem string, isTest bool) {
	stem = strings.TrimSuffix(path.Base(file), path.Ext(file))
	if rest, ok := strings.CutPrefix(stem, "test_"); ok {
		return rest, true
	}
	for _, mark := range []string{"_test", ".test", "-test", ".test-d", "_spec", ".spec", "_unittest", "Test", "Tests"} {
		if rest, ok := strings.CutSuffix(stem, mark); ok {
			return rest, true
		}
	}
	if FamilyOf(file) == Go {
		return stem, false
	}
	inTests := slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return slices.Contains(testFolders, folder) || strings.HasSuffix(folder, ".Tests")
	})
	return stem, inTests || stem == "test" || stem == "tests"
}
