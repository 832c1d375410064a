package hints

import (
	"bytes"
	"path"
	"strings"
)

// A family is a set of languages.
type family uint16

const (
	golang family = 1 << iota
	javascript
	python
	rust
	java
	csharp
	cFamily
	ruby
	otherCode
	shell // and the settings whose comments start as the shell's do
	json
	prose
	// testCode is set beside a language, for the lines of tests.
	testCode

	anyCode   = shell - 1
	settings  = shell | json
	anySource = anyCode | settings
)

var families = byExtension(map[string]family{
	".go": golang,
	".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte": javascript,
	".py .pyi .pyw":                         python,
	".rs":                                   rust,
	".java .kt .kts .scala .groovy .gradle": java,
	".cs":                                   csharp,
	".c .h .cc .cpp .cxx .hh .hpp .hxx":     cFamily,
	".rb .rake .gemspec Rakefile Gemfile":   ruby,
	".php .swift .dart":                     otherCode,
	".json .jsonc .json5":                   json,
	".sh .bash .zsh .bats .ps1 .yml .yaml .toml .ini .cfg .conf .env .properties .tf .mk .npmrc .gitconfig": shell,
	"Dockerfile Containerfile Makefile Jenkinsfile":                                                         shell,
})

func familyOf(file string) family {
	name := path.Base(file)
	if found := families[path.Ext(name)] | families[name]; found != 0 {
		return found
	}
	if strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, "Dockerfile.") {
		return shell
	}
	return prose
}

// IsSource reports whether a path names code or settings.
func IsSource(file string) bool { return familyOf(file) != prose }

func (f family) hasHashComments() bool { return f&(python|ruby|shell) != 0 }

// A region is a set of the kinds of place in a line.
type region uint8

const (
	inCode region = 1 << iota
	inString
	startsString
	inComment
	startsComment

	outsideComments = inCode | inString
	anywhere        = outsideComments | inComment
)

// A regionReader tells code from strings and comments. It sees one line alone, so it takes the middle of a long string
// for code.
type regionReader struct {
	line   []byte
	family family
	// These describe the last stretch that was read.
	start, end int
	region     region
}

// of returns the region of a phrase. Phrases must come in order.
func (r *regionReader) of(start, end int) region {
	for r.end <= start {
		r.start = r.end
		r.region, r.end = r.stretch(r.start)
	}
	switch {
	case r.region == inComment && opensComment(r.line[r.start:start]):
		return inComment | startsComment
	case r.region != inString:
		return r.region
	case r.family&settings != 0, start == r.start+1 && end > r.end: // a command, or a quoted key and its value
		return inCode | inString
	case start == r.start+1:
		return inString | startsString
	}
	return inString
}

// opensComment also accepts a second comment within the first, as in "# type: ignore # noqa".
func opensComment(before []byte) bool {
	before = bytes.TrimRight(before, " \t")
	return len(before) > 0 && strings.IndexByte("/#*", before[len(before)-1]) >= 0
}

func (r *regionReader) stretch(start int) (region, int) {
	rest := r.line[start:]
	switch c := rest[0]; {
	case c == '\\':
		return inCode, start + 2
	case c == '"', c == '`', c == '\'' && r.family&rust == 0:
		for i := 1; i < len(rest); i++ {
			switch rest[i] {
			case '\\':
				i++
			case c:
				return inString, start + i + 1
			}
		}
	case r.family.hasHashComments():
		if c == '#' && (r.family&shell == 0 || start == 0 || r.line[start-1] == ' ') {
			return inComment, len(r.line)
		}
	case bytes.HasPrefix(rest, []byte("//")):
		return inComment, len(r.line)
	case bytes.HasPrefix(rest, []byte("/*")), start == 0 && bytes.HasPrefix(rest, []byte("* ")):
		if end := bytes.Index(rest, []byte("*/")); end >= 0 {
			return inComment, start + end + len("*/")
		}
		return inComment, len(r.line)
	}
	return inCode, start + 1
}

// isComment reports whether a line that has no indentation, and is not empty, starts as a comment.
func (f family) isComment(line []byte) bool {
	if f.hasHashComments() {
		return line[0] == '#'
	}
	return line[0] == '/' || line[0] == '*' && (len(line) == 1 || line[1] == ' ' || line[1] == '/')
}
