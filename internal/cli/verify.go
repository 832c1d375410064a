package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/terminal"
)

func newVerifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "verify ARCHIVE",
		Short:   "Check an archive",
		Long:    "Checks every checksum of an archive, and that its index and its analysis, if it has one, are those that its patch gives.",
		Example: "  quire verify work.quire",
		Args:    atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name the archive to check")
			}
			return verify(cmd.Context(), args[0])
		},
	}
}

func verify(ctx context.Context, name string) error {
	in, err := input.Open(ctx, input.Request{Name: name, Stdin: os.Stdin})
	if err != nil {
		return err
	}
	defer in.Close()
	if !in.IsArchive() {
		return fmt.Errorf("%s is not a .quire archive, or its start is damaged", name)
	}
	d := driver.New(driver.Native())
	r, err := load(ctx, d, in, input.Options{})
	if err != nil {
		return err
	}
	progress := terminal.StartProgress("Verifying", 0)
	r.source.Bytes = countedReads{r.source.Bytes, progress}
	var unchecked []string
	if err = pack.Verify(ctx, d, r.source); err == nil {
		unchecked, err = pack.CheckAnalysis(ctx, d, r.source)
	}
	progress.Stop()
	if err != nil {
		return err
	}
	r.printWarnings()
	for _, view := range unchecked {
		warn("the analysis of the " + view + " view was not checked, since it says that another version of Quire made it; " +
			"quire pack --patterns makes it anew")
	}
	_, err = fmt.Printf("%s: ok, %s\n", terminal.Line(name), totalsLine(r.view.Totals))
	return err
}

// countedReads shows what is read from an archive as progress.
type countedReads struct {
	from     io.ReaderAt
	progress *terminal.Progress
}

func (c countedReads) ReadAt(buffer []byte, offset int64) (int, error) {
	n, err := c.from.ReadAt(buffer, offset)
	_, _ = c.progress.Write(buffer[:n])
	return n, err
}
