package store

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A table is dumped as lines of JSON: the names of its columns, and then an array for each row.
type table struct {
	name    string
	columns []column
}

type column struct{ name, kind string }

// text is a string in JSON or, where that would change bytes that are not UTF-8, {"base64": …}.
type text string

type rawText struct {
	Base64 []byte `json:"base64"`
}

func (t text) MarshalJSON() ([]byte, error) {
	if utf8.ValidString(string(t)) {
		return json.Marshal(string(t))
	}
	return json.Marshal(rawText{[]byte(t)})
}

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(t))
	}
	var raw rawText
	err := json.Unmarshal(data, &raw)
	*t = text(raw.Base64)
	return err
}

func (t table) columnNames() []string {
	names := make([]string, len(t.columns))
	for i, c := range t.columns {
		names[i] = c.name
	}
	return names
}

// newRow returns a pointer to a nullable value for each column. The type comes from the schema, since SQLite
// returns a BOOLEAN as a number.
func (t table) newRow() ([]any, error) {
	row := make([]any, len(t.columns))
	for i, c := range t.columns {
		switch c.kind {
		case "TEXT":
			row[i] = new(*text)
		case "BIGINT":
			row[i] = new(*int64)
		case "BOOLEAN":
			row[i] = new(*bool)
		default:
			return nil, fmt.Errorf("a backup cannot hold %s.%s, which has the type %s", t.name, c.name, c.kind)
		}
	}
	return row, nil
}

func (t table) write(ctx context.Context, from querier, to io.Writer) error {
	row, err := t.newRow()
	if err != nil {
		return err
	}
	rows, err := from.QueryContext(ctx, `SELECT `+strings.Join(t.columnNames(), ", ")+` FROM `+t.name)
	if err != nil {
		return err
	}
	defer rows.Close()
	buffered := bufio.NewWriter(to)
	lines := json.NewEncoder(buffered)
	for err = lines.Encode(t.columnNames()); err == nil && rows.Next(); {
		if err = rows.Scan(row...); err == nil {
			err = lines.Encode(row)
		}
	}
	if err := errors.Join(err, rows.Err()); err != nil {
		return err
	}
	return buffered.Flush()
}

// load inserts the rows that write wrote.
func (t table) load(w *writer, from io.Reader) error {
	const rowsPerInsert = 32 // saves round trips
	lines := json.NewDecoder(from)
	var names []string
	if err := lines.Decode(&names); err != nil || !slices.Equal(names, t.columnNames()) {
		return fmt.Errorf("the table %s has the columns %q, where its schema has %q", t.name, names, t.columnNames())
	}
	for lines.More() && w.err == nil {
		var values []any
		for len(values) < rowsPerInsert*len(names) && lines.More() {
			row, err := t.readRow(lines)
			if err != nil {
				return fmt.Errorf("read a row of the table %s: %w", t.name, err)
			}
			values = append(values, row...)
		}
		w.exec(t.insert(len(values)), values...)
	}
	if w.err != nil {
		w.err = fmt.Errorf("fill the table %s: %w", t.name, w.err)
		return w.err
	}
	if _, err := lines.Token(); !errors.Is(err, io.EOF) {
		return errors.Join(fmt.Errorf("the table %s cannot be read to its end", t.name), err)
	}
	return nil
}

func (t table) readRow(lines *json.Decoder) ([]any, error) {
	row, err := t.newRow()
	if err != nil {
		return nil, err
	}
	if err := lines.Decode(&row); err != nil {
		return nil, err
	}
	if len(row) != len(t.columns) {
		return nil, fmt.Errorf("it has %d values for %d columns", len(row), len(t.columns))
	}
	for i, value := range row {
		switch value := value.(type) {
		case **text:
			row[i] = (*string)(*value)
		case **int64:
			row[i] = *value
		case **bool:
			row[i] = *value
		}
	}
	return row, nil
}

func (t table) insert(values int) string {
	rows := make([]string, values/len(t.columns))
	places := make([]string, len(t.columns))
	for i := range rows {
		for j := range places {
			places[j] = "$" + strconv.Itoa(i*len(places)+j+1)
		}
		rows[i] = "(" + strings.Join(places, ", ") + ")"
	}
	return `INSERT INTO ` + t.name + ` (` + strings.Join(t.columnNames(), ", ") + `) VALUES ` + strings.Join(rows, ", ")
}
