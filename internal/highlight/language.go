package highlight

import (
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// Language names the language of a file, or returns "" for one that stays plain.
func Language(path string) string {
	if lexer := lexerFor(path); lexer != nil {
		return lexer.Config().Name
	}
	return ""
}

// An index answers what chroma's Match does, without trying every pattern of every lexer on each name.
type index struct {
	literal map[string]chroma.Lexer // by whole name, or by "*" and an ending that starts with a dot
	globs   []glob
}

type glob struct {
	pattern string
	lexer   chroma.Lexer
}

var languages = sync.OnceValue(func() index {
	x := index{literal: map[string]chroma.Lexer{}}
	for _, lexer := range allLexers() {
		for _, pattern := range lexer.Config().Filenames {
			if strings.ContainsAny(strings.TrimPrefix(pattern, "*."), `*?[\`) {
				x.globs = append(x.globs, glob{pattern, lexer})
			} else if rival := x.literal[pattern]; rival == nil || (chroma.PrioritisedLexers{lexer, rival}).Less(0, 1) {
				x.literal[pattern] = lexer
			}
		}
	}
	return x
})

func lexerFor(file string) chroma.Lexer {
	lexer := languages().find(path.Base(file))
	if lexer == nil || lexer.Config().Name == "plaintext" {
		return nil
	}
	return lexer
}

// find prefers the whole name, and then the longest ending.
func (x index) find(name string) chroma.Lexer {
	if lexer := x.literal[name]; lexer != nil {
		return lexer
	}
	for i := range len(name) {
		if name[i] == '.' && x.literal["*"+name[i:]] != nil {
			return x.literal["*"+name[i:]]
		}
	}
	for _, g := range x.globs {
		if matches, _ := path.Match(g.pattern, name); matches {
			return g.lexer
		}
	}
	return nil
}
