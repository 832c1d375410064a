package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
)

// LatestSchema returns the version that Open brings a database to.
func LatestSchema() int64 {
	folders, _ := fs.ReadDir(schema, "schema") // embedded
	return int64(len(folders))
}

// withScratch calls use with an empty, temporary database of a schema version. It is SQLite whatever the backend,
// so that there is one way to ask what a version consists of.
func withScratch(ctx context.Context, version int64, use func(*writer) error) error {
	db, err := sql.Open("sqlite", "file:?_pragma=foreign_keys(ON)")
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	scratch := &writer{Tx: tx, ctx: ctx}
	scratch.exec(`CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL)`)
	if err := scratch.upgrade(0, version); err != nil {
		return err
	}
	return use(scratch)
}

func (w *writer) upgrade(from, to int64) error {
	for version := from + 1; version <= to; version++ {
		if err := w.runFolder(new(sqliteBackend), version); err != nil {
			return err
		}
	}
	return w.err
}

func tablesOf(ctx context.Context, version int64) (tables []table, err error) {
	err = withScratch(ctx, version, func(scratch *writer) error {
		tables, err = scratch.tables()
		return err
	})
	return tables, err
}

// tables lists the tables of a scratch database, each after those that it refers to.
func (w *writer) tables() (tables []table, err error) {
	names, err := all(w.ctx, w, scanOne[string], `WITH RECURSIVE depths (name, depth) AS (
		SELECT name, 0 FROM sqlite_schema WHERE type = 'table'
		UNION SELECT t.name, depth + 1 FROM depths d, sqlite_schema t, pragma_foreign_key_list(t.name) k
			WHERE k."table" = d.name AND t.name <> d.name AND depth < 100)
		SELECT name FROM depths GROUP BY name ORDER BY max(depth), name`)
	if err != nil {
		return nil, fmt.Errorf("list the tables: %w", err)
	}
	for _, name := range names {
		columns, err := all(w.ctx, w, func(rows *sql.Rows, c *column) error { return rows.Scan(&c.name, &c.kind) },
			`SELECT name, type FROM pragma_table_info($1) ORDER BY cid`, name)
		if err != nil {
			return nil, err
		}
		tables = append(tables, table{name, columns})
	}
	return tables, nil
}
