package store

import (
	"database/sql"
	"errors"
)

// pools is a backend's connections: a few for reading, and one for which this process's writers queue.
type pools struct{ readers, writer *sql.DB }

func newPools(readers, writer *sql.DB, maxReaders int) pools {
	readers.SetMaxOpenConns(maxReaders)
	readers.SetMaxIdleConns(maxReaders)
	writer.SetMaxOpenConns(1)
	return pools{readers, writer}
}

func (p pools) DB() *sql.DB { return p.readers }

func (p pools) Close() error { return errors.Join(p.readers.Close(), p.writer.Close()) }
