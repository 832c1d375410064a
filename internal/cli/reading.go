package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/comments/carry"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/ingest/pack"
	"github.com/quire-review/quire/shared/archive"
)

const inputHelp = `INPUT is a patch, a .quire or letagents archive, - for standard input, a commit, A..B or A...B,
or two files or two folders. With no INPUT, Quire reads a patch piped to it, or else compares
the working tree, untracked files included, with HEAD. Paths after -- are as for --path.`

// inputCommand is the part of every command that takes an INPUT.
type inputCommand struct {
	env             *process.Env
	cmd             *cobra.Command
	staged          bool
	base            *string
	paths           []string
	maxUntrackedMiB uint32
	view            string
	noContents      bool
	noCommits       bool
	// wordsTaken counts the arguments before -- that the command has used itself.
	wordsTaken int
}

// register adds the flags that all such commands have.
func (c *inputCommand) register(env *process.Env, cmd *cobra.Command) {
	c.env, c.cmd = env, cmd
	cmd.Flags().BoolVar(&c.staged, "staged", false, "compare the index with HEAD")
	cmd.Flags().BoolVar(&c.staged, "cached", false, "the same as --staged")
	cmd.Flags().Lookup("cached").Hidden = true
	cmd.Flags().Var(optionalFlag{&c.base}, "base",
		"show all since the merge base with this `revision`, committed or not")
	c.addPathFlag(cmd)
	addMaxUntrackedFlag(cmd, &c.maxUntrackedMiB)
}

func (c *inputCommand) addPathFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&c.paths, "path", nil, "keep only the files that this `pathspec` matches; may repeat")
}

func (c *inputCommand) addViewFlag(cmd *cobra.Command) {
	const help = "the `view` of an archive to read: contribution (the default) or workspace"
	cmd.Flags().StringVar(&c.view, "view", "", help)
	completeWith(cmd, "view", archive.Contribution, archive.Workspace)
}

// open opens the input that args names, if it names one.
func (c *inputCommand) open(ctx context.Context, args []string) (*input.Input, error) {
	request, err := c.request(ctx, args)
	if err != nil {
		return nil, err
	}
	in, err := input.Open(ctx, request)
	if errors.Is(err, input.ErrNoPair) {
		return nil, usageError{err}
	}
	return in, err
}

// read runs use on the input's view, which must have a patch.
func (c *inputCommand) read(
	ctx context.Context, args []string, options input.Options, use func(context.Context, input.Opened) error,
) error {
	in, err := c.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	return c.readInput(ctx, in, options, use)
}

// readInput is read for an input that is open.
func (c *inputCommand) readInput(
	ctx context.Context, in *input.Input, options input.Options, use func(context.Context, input.Opened) error,
) error {
	opened, err := load(ctx, c.env, in, options, c.view)
	if err != nil {
		return err
	}
	if view := opened.View; view.State != archive.StateReady {
		return fmt.Errorf("the %s view has no patch: %s", view.Name, cmp.Or(view.Reason, view.State))
	}
	return use(ctx, opened)
}

// outgoing returns the input as an archive for others.
func (c *inputCommand) outgoing(ctx context.Context, in *input.Input, label string) (input.Opened, error) {
	progress := c.env.StartProgress(label, in.Size)
	defer progress.Stop()
	source, err := in.Outgoing(ctx, nativeDriver(), c.forOthers(progress))
	if err != nil {
		return input.Opened{}, err
	}
	return input.Describe(ctx, nativeDriver(), source, c.view)
}

// patchOnly is for commands that read no whole files.
var patchOnly = input.Options{NoContents: true}

// index returns an input as an archive, after packing it if it is none.
func index(ctx context.Context, env *process.Env, in *input.Input, options input.Options) (driver.Source, error) {
	progress := env.StartProgress("Indexing", in.Size)
	defer progress.Stop()
	options.Progress = progress
	return in.Source(ctx, nativeDriver(), options)
}

// load opens a view of an input.
func load(
	ctx context.Context, env *process.Env, in *input.Input, options input.Options, view string,
) (input.Opened, error) {
	source, err := index(ctx, env, in, options)
	if err != nil {
		return input.Opened{}, err
	}
	return input.Describe(ctx, nativeDriver(), source, view)
}

// analyse returns the archive with a fresh analysis of the opened view.
func analyse(ctx context.Context, env *process.Env, opened input.Opened) (driver.Source, error) {
	tell, stop := startAnalysing(env, opened)
	defer stop()
	return pack.AnalyseOnly(ctx, nativeDriver(), opened.Source, tell, opened.View.Name)
}

// analyseAndExplain returns the archive with a fresh analysis and explanation of the named views, or of all.
func analyseAndExplain(
	ctx context.Context, env *process.Env, opened input.Opened, views ...string,
) (driver.Source, error) {
	tell, stop := startAnalysing(env, opened)
	defer stop()
	return pack.Analyse(ctx, nativeDriver(), opened.Source, tell, views...)
}

func startAnalysing(env *process.Env, opened input.Opened) (tell driver.Progress, stop func()) {
	size := opened.View.Totals.Bytes
	progress := env.StartProgress("Analysing", size)
	tell = func(rows, total int64) { progress.Set(int64(float64(size) * float64(rows) / float64(max(total, 1)))) }
	return tell, progress.Stop
}

// warningsOf returns all that makes a view less than the whole, clean change.
func warningsOf(view driver.ViewSummary) []string {
	all := append([]string{}, view.Totals.Warnings...)
	if n := view.Totals.Omitted; n > 0 {
		all = append(all, "the patch leaves out "+count(n, "changed file")+"; the file list says why")
	}
	if n := view.HiddenFiles; n > 0 {
		all = append(all, "the source of this review did not list "+count(n, "changed file"))
	}
	if view.Truncated || view.PreviewOnly {
		all = append(all, "the source of this review cut its patch short")
	}
	return all
}

func printWarnings(env *process.Env, opened input.Opened) {
	for _, note := range opened.Description.Notes {
		env.Note(note)
	}
	for _, warning := range warningsOf(opened.View) {
		env.Warn("%s", warning)
	}
}

// mentionComments is for commands that take an archive in without its comments.
func mentionComments(env *process.Env, opened input.Opened) {
	if carry.Carries(opened.Description) {
		env.Note(carry.Notice)
	}
}

// nativeDriver returns a driver of the native engine, which starts at once.
func nativeDriver() *driver.Driver { return driver.New(driver.Native()) }
