package lockfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

var errNoTable = errors.New("it is not a table of keys and values")

// decodeJSON goes through a syntax tree, since encoding/json would pass over a key that appears twice.
func decodeJSON(text []byte) (Table, error) {
	if !json.Valid(text) { // which also bounds the nesting
		err := json.Unmarshal(text, new(any))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", lineAt(text, int(syntax.Offset)), err)
		}
		return nil, err
	}
	tree, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	return asTable(fromJSON(tree.Value, 0))
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

func asTable(value any, err error) (Table, error) {
	table, ok := value.(Table)
	if err == nil && !ok {
		return nil, errNoTable
	}
	return table, err
}

func fromJSON(node hujson.ValueTrimmed, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	switch node := node.(type) {
	case *hujson.Object:
		table := make(Table, len(node.Members))
		for _, member := range node.Members {
			value, err := fromJSON(member.Value.Value, depth+1)
			if err == nil {
				err = table.add(jsonText(member.Name.Value.(hujson.Literal)), value)
			}
			if err != nil {
				return nil, err
			}
		}
		return table, nil
	case *hujson.Array:
		list := make([]any, len(node.Elements))
		for i, element := range node.Elements {
			var err error
			if list[i], err = fromJSON(element.Value, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	}
	switch node.Kind() {
	case 'n':
		return nil, nil
	case 't', 'f':
		return node.Kind() == 't', nil
	}
	return jsonText(node.(hujson.Literal)), nil
}

// jsonText spares most strings the decoder, which would take most of the time.
func jsonText(literal hujson.Literal) string {
	if literal.Kind() == '"' && bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1])
	}
	return literal.String()
}

// decodeYAML returns every document of a stream. It goes through nodes, since the library's own search for keys that
// appear twice takes quadratic time.
func decodeYAML(text []byte) (documents []Table, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
		}
		table, err := asTable(fromYAML(document.Content[0], 0))
		if err != nil {
			return nil, err
		}
		documents = append(documents, table)
	}
}

func fromYAML(node *yaml.Node, depth int) (any, error) {
	switch {
	case depth > maxDepth:
		return nil, errTooDeep
	case node.Kind == yaml.AliasNode || node.Tag == "!!merge" || node.Style&yaml.TaggedStyle != 0:
		return nil, fmt.Errorf("line %d: it has an alias, a merge key or a tag, which no lockfile needs", node.Line)
	case node.Tag == "!!null":
		return nil, nil
	case node.Tag == "!!bool":
		return strings.EqualFold(node.Value, "true"), nil
	case node.Kind == yaml.ScalarNode:
		return node.Value, nil
	}
	items := make([]any, len(node.Content))
	for i, child := range node.Content {
		var err error
		if items[i], err = fromYAML(child, depth+1); err != nil {
			return nil, err
		}
	}
	if node.Kind == yaml.SequenceNode {
		return items, nil
	}
	table := make(Table, len(items)/2)
	for i := 0; i < len(items); i += 2 {
		key := node.Content[i]
		if key.Kind != yaml.ScalarNode {
			return nil, fmt.Errorf("line %d: a key is not text", key.Line)
		}
		if err := table.add(key.Value, items[i+1]); err != nil {
			return nil, fmt.Errorf("line %d: %w", key.Line, err)
		}
	}
	return table, nil
}
