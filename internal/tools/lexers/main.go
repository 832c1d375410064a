// Command lexers writes chroma's lexers to a zip file: index.xml with each one's config, and NUMBER.xml with its rules.
package main

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/quire-review/quire/internal/tools/shell"
)

// mostlyHTML are the files of lexers that exist only as Go code around that of HTML.
var mostlyHTML = []string{"*.svelte", "*.phtml"}

type definition struct {
	Config chroma.Config `xml:"config"`
	Rules  chroma.Rules  `xml:"rules"`
}

func main() {
	if err := gather(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func gather(output string) error {
	module, err := shell.Shell{}.Run("go", "list", "-m", "-f", "{{.Dir}}", "github.com/alecthomas/chroma/v2")
	if err != nil {
		return err
	}
	all, err := definitions(module)
	if err != nil {
		return err
	}
	files := map[string][]byte{}
	var index struct {
		XMLName xml.Name        `xml:"index"`
		Configs []chroma.Config `xml:"config"`
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		rules, err := marshalRules(all[name].Rules)
		if err != nil {
			continue // it runs Go code of its own
		}
		config := all[name].Config
		config.Analyse, config.MimeTypes = nil, nil
		if name == "HTML" {
			config.Filenames = append(config.Filenames, mostlyHTML...)
		}
		files[fmt.Sprintf("%d.xml", len(index.Configs))] = rules
		index.Configs = append(index.Configs, config)
	}
	if files["index.xml"], err = xml.Marshal(index); err != nil {
		return err
	}
	if files["COPYING"], err = os.ReadFile(filepath.Join(module, "COPYING")); err != nil {
		return err
	}
	return writeZip(output, files)
}

// definitions returns, by name, the lexers that chroma has as XML and those that it has as rules in Go.
func definitions(module string) (map[string]definition, error) {
	all := map[string]definition{}
	for _, lexer := range lexers.GlobalLexerRegistry.Lexers {
		if wrapped := reflect.Indirect(reflect.ValueOf(lexer)).FieldByName("Lexer"); wrapped.IsValid() {
			lexer, _ = reflect.TypeAssert[chroma.Lexer](wrapped)
		}
		if plain, ok := lexer.(*chroma.RegexLexer); ok {
			all[plain.Config().Name] = definition{Config: *plain.Config(), Rules: plain.MustRules()}
		}
	}
	for i, rule := range all["Go"].Rules["root"] {
		if _, err := xml.Marshal(rule); err != nil { // a raw string, which chroma lexes as a template
			all["Go"].Rules["root"][i].Type = chroma.LiteralString
		}
	}
	paths, err := filepath.Glob(filepath.Join(module, "lexers", "embedded", "*.xml"))
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var d definition
		if err := xml.Unmarshal(text, &d); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all[d.Config.Name] = d
	}
	return all, nil
}

// marshalRules sorts the states, so that the file is the same each time.
func marshalRules(rules chroma.Rules) ([]byte, error) {
	type state struct {
		Name  string        `xml:"name,attr"`
		Rules []chroma.Rule `xml:"rule"`
	}
	var sorted struct {
		XMLName xml.Name `xml:"rules"`
		States  []state  `xml:"state"`
	}
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		sorted.States = append(sorted.States, state{Name: name, Rules: rules[name]})
	}
	return xml.Marshal(sorted)
}

func writeZip(path string, files map[string][]byte) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.Create(name)
		if err != nil {
			return err
		}
		if _, err := w.Write(files[name]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}
