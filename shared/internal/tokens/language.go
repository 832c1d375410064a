package tokens

import (
	"bytes"
	"path"
	"strings"
)

// spacing says how much of the white space in a line has meaning.
type spacing uint8

const (
	// exactSpacing keeps all of it, and blank lines too.
	exactSpacing spacing = iota
	// gapsMatter keeps line breaks and whether two tokens touch.
	gapsMatter
	freeSpacing
)

// breaks says which line breaks end a statement, where spacing is free.
type breaks uint8

const (
	noBreaks breaks = iota
	goBreaks
	scriptBreaks
	pythonBreaks
)

// Language says how to read a file without a grammar. Its zero value keeps every byte.
type Language struct {
	// Grammar says that a host can parse the file, and ByLayout that indentation alone says where a block ends.
	Grammar, ByLayout bool

	spacing spacing
	breaks  breaks
	words   Class
	// looseEnds says that a CR at the end of a line means nothing.
	looseEnds bool

	// A language whose lineComment is "//" has block comments too.
	lineComment string
	// quotes open strings. Those of longQuotes may span lines.
	quotes, longQuotes string
	// freeQuotes says that both kinds of quotes mean the same, and charQuotes that ' holds one character.
	freeQuotes, charQuotes, tripleQuotes bool
	joinsStrings                         bool
	trailingCommas                       bool
	directives                           bool
}

var (
	golang = Language{
		spacing: freeSpacing, breaks: goBreaks, lineComment: "//", quotes: "\"'`", longQuotes: "`",
		trailingCommas: true,
	}
	script = Language{
		spacing: freeSpacing, breaks: scriptBreaks, lineComment: "//", quotes: "\"'`", longQuotes: "`",
		freeQuotes: true, trailingCommas: true,
	}
	python = Language{
		spacing: freeSpacing, breaks: pythonBreaks, lineComment: "#", quotes: `"'`, freeQuotes: true,
		tripleQuotes: true, joinsStrings: true, trailingCommas: true, ByLayout: true,
	}
	rust = Language{
		spacing: freeSpacing, lineComment: "//", quotes: `"'`, longQuotes: `"`, charQuotes: true, trailingCommas: true,
	}
	java  = Language{spacing: freeSpacing, lineComment: "//", quotes: `"'`, tripleQuotes: true}
	cLike = Language{
		spacing: freeSpacing, lineComment: "//", quotes: `"'`, longQuotes: `"`, joinsStrings: true, directives: true,
	}
	cSharp = Language{
		spacing: freeSpacing, lineComment: "//", quotes: `"'`, longQuotes: `"`, tripleQuotes: true, directives: true,
	}
	json = Language{spacing: freeSpacing, lineComment: "//", quotes: `"`}
	// braced is any other code in which indentation means nothing.
	braced = Language{spacing: gapsMatter, quotes: `"'`}
)

// LanguageOf goes by a file's name.
func LanguageOf(file string) Language {
	language, grammar := languageOf(strings.ToLower(path.Base(file)))
	language.Grammar = grammar
	language.looseEnds = language.looseEnds || language.spacing != exactSpacing
	return language
}

func languageOf(name string) (_ Language, grammar bool) {
	switch path.Ext(name) {
	case ".go":
		return golang, true
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		return script, true
	case ".py", ".pyi", ".pyw":
		return python, true
	case ".rs":
		return rust, true
	case ".java":
		return java, true
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx":
		return cLike, true
	case ".cs":
		return cSharp, true
	case ".json":
		return json, true
	case ".rb", ".rake", ".gemspec":
		return braced, true
	case ".kt", ".kts", ".swift", ".dart", ".groovy", ".gradle", ".php", ".lua", ".zig", ".proto",
		".css", ".scss", ".less", ".m", ".mm", ".tf":
		return braced, false
	case ".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt":
		return Language{words: ProseWord, looseEnds: true}, false
	case ".yaml", ".yml":
		return Language{words: ValueWord, looseEnds: true, ByLayout: true}, false
	case ".toml", ".ini", ".cfg", ".conf", ".properties", ".xml", ".csv", ".tsv", ".jsonc", ".json5":
		return Language{words: ValueWord, looseEnds: true}, false
	case ".html", ".htm", ".vue", ".svelte", ".sql", ".scala", ".hs", ".ex", ".exs":
		return Language{quotes: `"'`, looseEnds: true}, false
	case ".env", "":
		return Language{words: ValueWord}, false
	}
	return Language{quotes: `"'`}, false
}

// Doubts reports whether a line shows that the white space around it may lie in a string, or in markup. known says
// that the file is read from its first line.
func (l *Language) Doubts(line []byte, known bool) bool {
	has := func(text string) bool { return bytes.Contains(line, []byte(text)) }
	odd := func(text string) bool { return bytes.Count(line, []byte(text))%2 == 1 }
	switch {
	case l.spacing == exactSpacing:
		return false
	case l.spacing == gapsMatter:
		return odd("`") || odd(`"`) || has("'''") || has("<<") || has("[[") || has("]]") ||
			has("%q") || has("%Q") || has("%(") || has("?>")
	case l.breaks == scriptBreaks && (has("</") || has("/>")):
		return true
	case known:
		return false
	}
	return l.longQuotes != "" && odd(l.longQuotes) || l.tripleQuotes && (odd(`"""`) || odd("'''"))
}
