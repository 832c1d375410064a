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

//go:generate go run ./gather lexers.zip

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
			return mustDecode[chroma.Rules](files, fmt.Sprintf("%d.xml", i))
		}))
	}
	return registry.Lexers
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
