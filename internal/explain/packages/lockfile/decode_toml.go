package lockfile

import (
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

// decodeTOML uses only the library's parser, since its decoder takes quadratic time in the keys of a table.
func decodeTOML(text []byte) (Table, error) {
	var parser unstable.Parser
	parser.Reset(text)
	root := tomlCursor{table: Table{}}
	current := root
	for parser.NextExpression() {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = current.set(expression)
		} else {
			current, err = root.open(expression)
		}
		if err != nil {
			return nil, err
		}
	}
	if failure, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		offset := int(parser.Range(failure.Highlight).Offset)
		return nil, fmt.Errorf("line %d: %w", lineAt(text, offset), failure)
	}
	return root.table, parser.Error()
}

// A tomlCursor is a table, and how deep it lies.
type tomlCursor struct {
	table Table
	depth int
}

// enter goes into a table, which it makes if need be, or into the last of a list of tables.
func (c tomlCursor) enter(key string) (tomlCursor, error) {
	if c.depth >= maxDepth {
		return c, errTooDeep
	}
	if c.table[key] == nil {
		c.table[key] = Table{}
	}
	value := c.table[key]
	if list := c.table.list(key); len(list) > 0 {
		value = list[len(list)-1]
	}
	table, ok := value.(Table)
	if !ok {
		return c, fmt.Errorf("the key %q appears twice", key)
	}
	return tomlCursor{table, c.depth + 1}, nil
}

// follow enters all parts of a dotted key but the last, which it returns.
func (c tomlCursor) follow(node *unstable.Node) (parent tomlCursor, key string, err error) {
	for parts := node.Key(); err == nil && parts.Next(); {
		key = string(parts.Node().Data)
		if !parts.IsLast() {
			c, err = c.enter(key)
		}
	}
	return c, key, err
}

// open goes to the table that a [header] or a [[header]] names.
func (c tomlCursor) open(header *unstable.Node) (tomlCursor, error) {
	parent, key, err := c.follow(header)
	if err != nil {
		return c, err
	}
	list, isList := parent.table[key].([]any)
	wantsList := header.Kind == unstable.ArrayTable
	if parent.table[key] != nil && isList != wantsList {
		return c, fmt.Errorf("the key %q appears twice", key)
	}
	if wantsList {
		parent.table[key] = append(list, Table{})
	}
	return parent.enter(key)
}

func (c tomlCursor) set(pair *unstable.Node) error {
	parent, key, err := c.follow(pair)
	if err != nil {
		return err
	}
	value, err := fromTOML(pair.Value(), parent.depth+1)
	if err != nil {
		return err
	}
	return parent.table.add(key, value)
}

func fromTOML(node *unstable.Node, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	switch node.Kind {
	case unstable.Bool:
		return string(node.Data) == "true", nil
	case unstable.Array:
		list := []any{}
		for items := node.Children(); items.Next(); {
			item, err := fromTOML(items.Node(), depth+1)
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		return list, nil
	case unstable.InlineTable:
		inner := tomlCursor{Table{}, depth}
		for pairs := node.Children(); pairs.Next(); {
			if err := inner.set(pairs.Node()); err != nil {
				return nil, err
			}
		}
		return inner.table, nil
	}
	return string(node.Data), nil
}
