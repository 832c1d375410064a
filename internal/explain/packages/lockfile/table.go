package lockfile

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
)

// A Table is an object of JSON, YAML or TOML. Its values are tables, []any, booleans, nil, and strings for all else.
// Numbers stay as they are written, since version 1.10 is not 1.1.
type Table map[string]any

// add refuses a key that the table has, since two programs may not agree on which of its values counts.
func (t Table) add(key string, value any) error {
	if _, taken := t[key]; taken {
		return fmt.Errorf("the key %q appears twice", key)
	}
	t[key] = value
	return nil
}

func (t Table) text(key string) string { return textOf(t[key]) }

// textOf spells out a value that is no string, which must not pass for an absent one.
func textOf(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	}
	return fmt.Sprint(value)
}

func (t Table) isSet(key string) bool { return t[key] != nil && t[key] != false }

// table follows keys, and returns nil unless they lead to a table.
func (t Table) table(keys ...string) Table {
	for _, key := range keys {
		t, _ = t[key].(Table)
	}
	return t
}

func (t Table) list(key string) []any {
	list, _ := t[key].([]any)
	return list
}

// tables returns the tables in a list.
func (t Table) tables(key string) (tables []Table) {
	for _, item := range t.list(key) {
		if table, ok := item.(Table); ok {
			tables = append(tables, table)
		}
	}
	return tables
}

// sorted yields each key with its value, which is nil unless it is a table.
func (t Table) sorted() iter.Seq2[string, Table] {
	return func(yield func(string, Table) bool) {
		for _, key := range slices.Sorted(maps.Keys(t)) {
			if !yield(key, t.table(key)) {
				return
			}
		}
	}
}

// takeEntries removes a table of tables, and returns it.
func (t Table) takeEntries(key string) (Table, error) {
	entries := t.table(key)
	if entries == nil && t[key] != nil {
		return nil, fmt.Errorf("%q is not a table of packages", key)
	}
	delete(t, key)
	return entries, entries.checkEntries()
}

func (t Table) checkEntries() error {
	for key, entry := range t.sorted() {
		if entry == nil {
			return fmt.Errorf("the entry %q is not a table", key)
		}
	}
	return nil
}

// takePackages removes the [[package]] tables of a TOML document, and returns them.
func (t Table) takePackages() ([]Table, error) {
	packages := t.tables("package")
	if _, isList := t["package"].([]any); t["package"] != nil && !isList || len(packages) != len(t.list("package")) {
		return nil, errors.New(`"package" is not a list of tables`)
	}
	delete(t, "package")
	if slices.ContainsFunc(packages, func(each Table) bool { return each.text("name") == "" }) {
		return nil, errors.New("a package has no name")
	}
	return packages, nil
}

// checkVersion refuses a format that came after this code, in which the same keys may mean something else.
func checkVersion(version string, known ...string) error {
	if slices.Contains(known, releaseNumbers(version)[0]) {
		return nil
	}
	return fmt.Errorf("version %q of its format is not one that Quire knows", version)
}
