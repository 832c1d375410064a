package reduce

import (
	"path"
	"strings"
)

// language says where whitespace has meaning in a file.
type language uint8

const (
	indentMatters   language = 1 << iota
	blanksMatter             // between tokens, as in a command line
	trailingMatters          // at the end of a line
	longBackticks            // a string in backticks may span lines
	tripleQuotes
)

const makefile = indentMatters | blanksMatter | trailingMatters

func languageOf(file string) language {
	name := strings.ToLower(path.Base(file))
	for _, template := range []string{".in", ".j2", ".tmpl", ".tpl", ".example"} {
		name = strings.TrimSuffix(name, template)
	}
	switch path.Ext(name) {
	case ".go", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte", ".templ":
		return longBackticks
	case ".java", ".kt", ".kts", ".swift", ".cs", ".dart", ".groovy", ".toml", ".ex", ".exs", ".jl":
		return tripleQuotes
	case ".py", ".pyi", ".pyw", ".pyx", ".bzl", ".bazel", ".star", ".gd", ".nim", ".scala", ".fs", ".coffee", ".elm":
		return indentMatters | tripleQuotes
	case ".hs", ".pug", ".haml", ".slim", ".sass", ".md", ".rst":
		return indentMatters
	case ".yaml", ".yml", ".diff", ".patch":
		return indentMatters | blanksMatter
	case ".mk", ".mak", ".make", ".am":
		return makefile
	case ".sh", ".bash", ".zsh", ".fish", ".bat", ".cmd", ".ps1", ".env", ".csv", ".tsv":
		return blanksMatter
	}
	switch stem, _, _ := strings.Cut(name, "."); stem {
	case "makefile", "gnumakefile", "bsdmakefile", "make", "kbuild", "justfile":
		return makefile
	case "dockerfile", "containerfile":
		return blanksMatter
	}
	if path.Ext(name) == "" { // may be a script in any language
		return indentMatters | blanksMatter
	}
	return 0
}

// IndentationMatters reports whether a file's indentation can change its meaning.
func IndentationMatters(file string) bool { return languageOf(file)&indentMatters != 0 }
