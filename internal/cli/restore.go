package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/atomicfile"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/terminal"
)

func newRestoreCommand() *cobra.Command {
	var place storage
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill an empty installation from a backup",
		Long: `Verifies a backup, or standard input for -, and fills an empty installation with all of it
or nothing. A --key-file that does not exist is made, with the backup's key.`,
		Example: `  quire restore quire.tar
  quire restore quire.tar --database postgres://db/quire --blobs s3://reviews --key-file quire.key`,
		Args: exactly("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return restore(cmd.Context(), place.withEnvironment(), args[0])
		},
	}
	addDataFlag(cmd, &place.folder)
	place.addFlags(cmd)
	return cmd
}

func restore(ctx context.Context, place storage, name string) error {
	source, size, err := openBackup(name)
	if err != nil {
		return err
	}
	defer source.Close()
	var keyFile string // where the backup's key goes, unless the user has chosen a key
	if _, err := os.Stat(place.keyFile); place.keyFile != "" && errors.Is(err, fs.ErrNotExist) {
		keyFile, place.keyFile, place.key = place.keyFile, "", rand.Text() // nothing is served with this one
	}
	s, err := place.open(ctx, hub.Config{})
	if err != nil {
		return err
	}
	defer s.close()
	if place.key == "" && place.keyFile == "" {
		keyFile = filepath.Join(string(s.dir), "key")
	}

	var otherKey bool
	progress := terminal.StartProgress("Restoring", size)
	manifest, err := s.hub.Restore(ctx, io.TeeReader(source, contextWriter{ctx, progress}), func(key string) error {
		if otherKey = key != s.key; !otherKey || keyFile == "" {
			return nil
		}
		return atomicfile.WritePrivate(keyFile, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, key)
			return err
		})
	})
	progress.Stop()
	switch {
	case errors.Is(err, hub.ErrNotEmpty):
		return fmt.Errorf("%w; restore into another data folder or database", err)
	case err != nil:
		return fmt.Errorf("restore %s: %w", source.Name(), err)
	}
	say("Restored the database and %s as of %s.", count(manifest.Blobs, "blob"), manifest.CreatedAt.Format(time.RFC3339))
	switch _, running := s.dir.Server(); {
	case otherKey && keyFile == "":
		warn("the key that you gave is not the backup's, so the owner's old links do not work; tar -xOf FILE key prints the old one")
	case otherKey && running:
		warn("the running server keeps its own owner's key until it is restarted; the backup's is in " + keyFile)
	case otherKey:
		say("The owner's key is in %s.", keyFile)
	}
	return nil
}

// openBackup returns a size of 0 where it is unknown.
func openBackup(name string) (file *os.File, size int64, err error) {
	if name == "-" && terminal.Is(os.Stdin) {
		return nil, 0, usagef("standard input is a terminal; name the backup's file")
	}
	if file = os.Stdin; name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, 0, err
		}
	}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	return file, size, nil
}
