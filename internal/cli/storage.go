package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/hub/datadir"
)

// storage says where a command finds the data and the owner's key.
type storage struct {
	folder string
	datadir.Stores
	key, keyFile string
	// serving is set for the command that decides where the folder's data is kept.
	serving bool
}

func (place *storage) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&place.Database, "database", "", "keep rooms and comments in PostgreSQL at this `URL`, instead of QUIRE_DATABASE or the data folder")
	flags.StringVar(&place.Blobs, "blobs", "", "keep reviews at this s3:// `URL` or in this folder, instead of QUIRE_BLOBS or the data folder")
	flags.StringVar(&place.keyFile, "key-file", "", "read the owner's key from this `file`, instead of QUIRE_KEY or the data folder")
}

// withEnvironment fills in what no flag has said.
func (place storage) withEnvironment() storage {
	place.Database, place.Blobs = cmp.Or(place.Database, os.Getenv("QUIRE_DATABASE")), cmp.Or(place.Blobs, os.Getenv("QUIRE_BLOBS"))
	place.key = os.Getenv("QUIRE_KEY")
	return place
}

// withServersKey takes the key file of the folder's server, unless a flag names another or it can no longer be read.
func (place storage) withServersKey() storage {
	if dir, err := datadir.Find(place.folder); err == nil && place.keyFile == "" {
		at, _ := dir.Server()
		if key, err := datadir.ReadKey(at.KeyFile); err == nil && keyForm.MatchString(key) {
			place.keyFile = at.KeyFile
		}
	}
	return place
}

// lastingKeyFile returns a path at which other processes find the key file, or "" for none or a pipe.
func (place storage) lastingKeyFile() string {
	if info, err := os.Stat(place.keyFile); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	path, _ := filepath.EvalSymlinks(place.keyFile) // /dev/stdin is another file in each process
	path, _ = filepath.Abs(path)
	return path
}

func (place storage) givesKey() bool { return place.key != "" || place.keyFile != "" }

// check refuses what would leave servers on one database with files or keys of their own.
func (place storage) check(dir datadir.Dir) error {
	switch {
	case place.Database != "" && place.Blobs == "":
		return errors.New("servers on one database also share their reviews; say where with --blobs or QUIRE_BLOBS")
	case place.Database != "" && !place.givesKey():
		return errors.New("servers on one database also share the owner's key; give it with --key-file or QUIRE_KEY")
	}
	return dir.CheckStores(place.Stores, place.serving)
}

// A key stands in links as it is.
var keyForm = regexp.MustCompile(`^[\w.~-]{16,}$`)

func (place storage) ownerKey(dir datadir.Dir) (string, error) {
	source, key := "QUIRE_KEY", place.key
	if place.keyFile != "" {
		var err error
		if key, err = datadir.ReadKey(place.keyFile); err != nil {
			return "", fmt.Errorf("--key-file: %w", err)
		}
		source = place.keyFile
	} else if key == "" {
		return dir.Key()
	}
	if key = strings.TrimSpace(key); !keyForm.MatchString(key) {
		return "", fmt.Errorf("the key in %s must be at least 16 letters, digits, - _ . or ~; openssl rand -hex 24 makes one", source)
	}
	return key, nil
}
