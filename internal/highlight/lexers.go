package highlight

import (
	"archive/zip"
	_ "embed"
	"encoding/xml"
	"fmt"
	"io/fs"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

//go:generate go run ../tools/lexers lexers.zip

// Importing chroma's own package of lexers would parse all their configs at the start of every command.
//
//go:embed lexers.zip
var gathered string

// allLexers reads only the configs. A lexer's rules are read when it first runs.
func allLexers() chroma.Lexers {
	files, err := zip.NewReader(strings.NewReader(gathered), int64(len(gathered)))
	if err != nil {
		panic(err)
	}
	index := mustDecode[struct {
		Configs []*chroma.Config `xml:"config"`
	}](files, "index.xml")
	registry := chroma.NewLexerRegistry()
	for i, config := range index.Configs {
		registry.Register(chroma.MustNewLexer(config, func() chroma.Rules {
			return guarded(mustDecode[chroma.Rules](files, fmt.Sprintf("%d.xml", i)))
		}))
	}
	return registry.Lexers
}

// maxEmptyMatches is how many rules in a row may match nothing.
const maxEmptyMatches = 1000

// guarded makes rules panic where they go round in a circle. That gives no token, so no deadline would end it.
// Each rule also picks those to try after it.
func guarded(rules chroma.Rules) chroma.Rules {
	candidates := new(shortlist)
	for _, state := range rules {
		for i := range state {
			state[i].Type = guard{state[i].Type, candidates}
		}
	}
	return rules
}

type guard struct {
	emitter    chroma.Emitter
	candidates *shortlist
}

// A standstill counts the empty matches at one position.
type standstill struct{ at, matches int }

func (g guard) Emit(groups []string, state *chroma.LexerState) chroma.Iterator {
	if groups[0] == "" {
		still, _ := state.Get(standstill{}).(standstill)
		if still.at != state.Pos {
			still = standstill{at: state.Pos}
		}
		still.matches++
		if still.matches > maxEmptyMatches {
			panic("the lexer does not advance")
		}
		state.Set(standstill{}, still)
	}
	g.candidates.narrow(state)
	if g.emitter == nil {
		return chroma.Literator()
	}
	return g.emitter.Emit(groups, state)
}

func mustDecode[T any](files fs.FS, name string) (value T) {
	text, err := fs.ReadFile(files, name)
	if err == nil {
		err = xml.Unmarshal(text, &value)
	}
	if err != nil {
		panic(err)
	}
	return value
}
