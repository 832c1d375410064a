package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/atomicfile"
	"github.com/quire-review/quire/internal/hub"
	"github.com/quire-review/quire/internal/hub/backup"
	"github.com/quire-review/quire/internal/hub/datadir"
	"github.com/quire-review/quire/internal/terminal"
)

type backupCommand struct {
	place  storage
	output string
}

func newBackupCommand() *cobra.Command {
	var c backupCommand
	cmd := &cobra.Command{
		Use:   "backup -o FILE",
		Short: "Save all rooms, reviews, comments and tokens in one file",
		Long: `Saves an installation as it is at one moment, also while it is being served.
The file holds the owner's key, so only you can read it.`,
		Example: `  quire backup -o quire.tar
  quire backup -o - | gzip > quire.tar.gz`,
		Args: exactly(),
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "the `file` to write, or - for standard output")
	addDataFlag(cmd, &c.place.folder)
	c.place.addFlags(cmd)
	return cmd
}

func (c *backupCommand) run(ctx context.Context) error {
	switch {
	case c.output == "":
		return usagef("name the file to write with -o, or -o - for standard output")
	case isTerminal(c.output):
		return usagef("a backup cannot be written to a terminal")
	}
	place := c.place.withEnvironment().withServersKey()
	if err := checkInstalled(place); err != nil {
		return err
	}
	s, err := place.open(ctx, hub.Config{})
	if err != nil {
		return err
	}
	defer s.close()
	if s.hub.IsEmpty(ctx) {
		warn("this installation is empty")
	}
	if at, running := s.dir.Server(); running && at.HasOtherKey(s.key) {
		warn("the backup gets another owner's key than the running server has; give that with QUIRE_KEY or --key-file")
	}

	var manifest backup.Manifest
	progress := terminal.StartProgress("Backing up", 0)
	fill := func(w io.Writer) (err error) {
		manifest, err = s.hub.Backup(ctx, s.key, io.MultiWriter(contextWriter{ctx, w}, progress))
		return err
	}
	if isStdout(c.output) {
		err = fill(os.Stdout)
	} else {
		err = atomicfile.WritePrivate(c.output, fill)
	}
	progress.Stop()
	if isClosedOutput(err) { // which other commands take for success
		return errors.New("the backup is incomplete: its reader stopped early")
	}
	if err == nil {
		say("Backed up the database and %s. The backup holds the owner's key: keep it private.", count(manifest.Blobs, "blob"))
	}
	return err
}

// checkInstalled keeps a mistyped folder from giving an empty backup in place of a good one.
func checkInstalled(place storage) error {
	dir, err := datadir.Find(place.folder)
	if err != nil || place.Database != "" {
		return err
	}
	if err := dir.CheckStores(place.Stores, false); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(string(dir), "database")); err != nil {
		return fmt.Errorf("there is nothing to back up in %s: %w", dir, errors.Unwrap(err))
	}
	return nil
}
