package datadir

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/quire-review/quire/internal/atomicfile"
	"github.com/quire-review/quire/internal/blob"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/store"
)

// storesFile says, without secrets, where the folder's server keeps its data if that is not in the folder.
const storesFile = "stores"

// Stores says where data is kept. An empty field means in the data folder.
type Stores struct {
	// Database is a postgres:// URL, and Blobs an s3:// URL or a folder.
	Database, Blobs string
}

// OpenHub opens a hub on the stores, or in the data folder for any that is not set. The caller closes it.
func (d Dir) OpenHub(ctx context.Context, stores Stores, config hub.Config) (*hub.Hub, error) {
	backend, err := d.OpenDatabase(ctx, stores)
	if err != nil {
		return nil, err
	}
	config, err = d.AddBlobs(ctx, stores, config)
	if err != nil {
		return nil, errors.Join(err, backend.Close())
	}
	database, err := store.Open(ctx, backend)
	if err != nil {
		return nil, err
	}
	return hub.New(database, config), nil
}

// OpenDatabase opens the database of stores. The caller closes it.
func (d Dir) OpenDatabase(ctx context.Context, stores Stores) (store.Backend, error) {
	if stores.Database != "" {
		return store.Postgres(ctx, stores.Database)
	}
	folder, err := d.Folder("database")
	if err != nil {
		return nil, err
	}
	return store.SQLite(ctx, filepath.Join(folder, "quire.db"))
}

// AddBlobs fills in config's blob store and scratch folder.
func (d Dir) AddBlobs(ctx context.Context, stores Stores, config hub.Config) (_ hub.Config, err error) {
	if config.Scratch, err = d.Folder("scratch"); err != nil {
		return config, err
	}
	if stores.Blobs != "" {
		config.Blobs, err = blob.OpenURL(ctx, stores.Blobs)
		return config, err
	}
	folder, err := d.Folder("blobs")
	config.Blobs = blob.Files{Folder: folder}
	return config, err
}

// CheckStores refuses stores that are not those of the folder's server, which would never show what is written to
// them. While no server runs, one that starts may name others.
func (d Dir) CheckStores(stores Stores, starting bool) error {
	recorded, err := os.ReadFile(d.path(storesFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if string(recorded) == stores.places() {
		return nil
	}
	if _, running := d.Server(); !running && stores != (Stores{}) && (starting || len(recorded) == 0) {
		return nil
	}
	if len(recorded) == 0 {
		return fmt.Errorf("the server that runs on %s keeps its data in that folder; "+
			"do without QUIRE_DATABASE and QUIRE_BLOBS, or use another data folder", d)
	}
	return fmt.Errorf("the server of this data folder keeps its data elsewhere; "+
		"set QUIRE_DATABASE, QUIRE_BLOBS and QUIRE_KEY as it has them, or, except to serve, back up or restore, "+
		"QUIRE_URL and QUIRE_TOKEN; if it is gone for good, remove %s", d.path(storesFile))
}

// RecordStores is for a server whose stores have passed CheckStores.
func (d Dir) RecordStores(stores Stores) error {
	if stores == (Stores{}) {
		return nil
	}
	return atomicfile.Write(d.path(storesFile), func(w io.Writer) error {
		_, err := io.WriteString(w, stores.places())
		return err
	})
}

func (s Stores) places() string {
	if s == (Stores{}) {
		return ""
	}
	return "database " + placeOf(s.Database) + "\nblobs " + placeOf(s.Blobs) + "\n"
}

// placeOf keeps of an address what says where, and nothing that says who.
func placeOf(address string) string {
	if address == "" {
		return "in this folder"
	}
	if !strings.Contains(address, "://") {
		folder, _ := filepath.Abs(address)
		return folder
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return "unknown"
	}
	query := url.Values{}
	for _, name := range []string{"host", "port", "dbname", "search_path", "endpoint"} {
		if value := parsed.Query().Get(name); value != "" {
			query.Set(name, value)
		}
	}
	place := url.URL{Host: parsed.Host, Path: strings.TrimSuffix(parsed.Path, "/"), RawQuery: query.Encode()}
	return place.String()
}
