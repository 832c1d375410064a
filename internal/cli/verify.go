package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/internal/terminal"
)

func newVerifyCommand(env *process.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "verify ARCHIVE",
		Short: "Check an archive",
		Long: "Checks every checksum of an archive, and that its index, and any analysis and search filter, " +
			"are those that its patch gives.",
		Example: "  quire verify work.quire",
		Args:    atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name the archive to check")
			}
			return verify(cmd.Context(), env, args[0])
		},
	}
}

func verify(ctx context.Context, env *process.Env, name string) error {
	in, err := input.Open(ctx, input.Request{Dir: env.Dir, Name: name, Stdin: env.Stdin})
	if err != nil {
		return err
	}
	defer in.Close()
	if !in.IsArchive() {
		return fmt.Errorf("%s is not a .quire archive, or its start is damaged", name)
	}
	opened, err := load(ctx, env, in, input.Options{}, "")
	if err != nil {
		return err
	}
	unchecked, err := checkArchive(ctx, env, opened.Source)
	if err != nil {
		return err
	}
	printWarnings(env, opened)
	for _, view := range unchecked {
		env.Warn("the analysis of the %s view was not checked, since it says that another version of Quire made it; "+
			"quire pack --patterns makes it anew", view)
	}
	return env.Printf("%s: ok, %s\n", terminal.Line(name), totalsText(opened.Totals()))
}

// checkArchive returns the views whose analysis it cannot check.
func checkArchive(ctx context.Context, env *process.Env, source driver.Source) (unchecked []string, err error) {
	progress := env.StartProgress("Verifying", 0)
	defer progress.Stop()
	source.Bytes = countedReads{from: source.Bytes, progress: progress}
	d := nativeDriver()
	if err := pack.Verify(ctx, d, source); err != nil {
		return nil, err
	}
	if err := pack.VerifyCommits(ctx, d, source); err != nil {
		return nil, err
	}
	return pack.CheckAnalysis(ctx, d, source)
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
