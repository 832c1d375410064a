package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/archive"
	"github.com/quire-review/quire/static"
	"github.com/quire-review/quire/wasm"
)

// inputFlags are the flags of every command that takes an INPUT.
type inputFlags struct {
	staged          bool
	maxUntrackedMiB uint32
	// withContents makes read keep whole files, whose headers say which are generated.
	withContents bool
}

func (f *inputFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.staged, "staged", false, "compare the index with HEAD")
	cmd.Flags().BoolVar(&f.staged, "cached", false, "the same as --staged")
	cmd.Flags().Lookup("cached").Hidden = true
	addMaxUntrackedFlag(cmd, &f.maxUntrackedMiB)
}

// open opens the input that args names, if it names one.
func (f *inputFlags) open(ctx context.Context, args []string) (*input.Input, error) {
	limit, err := untrackedLimit(f.maxUntrackedMiB)
	if err != nil {
		return nil, err
	}
	request := input.Request{Staged: f.staged, MaxUntracked: limit, Stdin: os.Stdin, Warn: warn}
	if len(args) > 0 {
		request.Name = args[0]
	}
	if f.staged && request.Name != "" {
		return nil, usagef("give either --staged or %q, not both", request.Name)
	}
	return input.Open(ctx, request)
}

// review is one view of an input, ready to be read.
type review struct {
	source      driver.Source
	reader      *driver.Review
	description driver.Description
	view        driver.View
}

// read runs use on a view of the input, with the native engine, which starts at once.
func (f *inputFlags) read(ctx context.Context, args []string, view string, use func(review) error) error {
	in, err := f.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	r, err := load(ctx, driver.New(driver.Native()), in, input.Options{NoContents: !f.withContents})
	if err != nil {
		return err
	}
	if r.view, err = r.description.View(view); err != nil {
		return err
	}
	if r.view.State != archive.StateReady {
		return fmt.Errorf("the %s view has no patch: %s", r.view.Name, cmp.Or(r.view.Reason, r.view.State))
	}
	return use(r)
}

// sourceOf returns an input as an archive, after packing it if it is none.
func sourceOf(ctx context.Context, d *driver.Driver, in *input.Input, options input.Options) (driver.Source, error) {
	progress := terminal.StartProgress("Indexing", in.Size)
	defer progress.Stop()
	options.Progress = progress
	return in.Source(ctx, d, options)
}

// load opens the default view of an input.
func load(ctx context.Context, d *driver.Driver, in *input.Input, options input.Options) (review, error) {
	source, err := sourceOf(ctx, d, in, options)
	if err != nil {
		return review{}, err
	}
	return describe(ctx, d, source)
}

// describe opens the default view of an archive.
func describe(ctx context.Context, d *driver.Driver, source driver.Source) (r review, err error) {
	r = review{source: source, reader: d.Open(source)}
	if r.description, err = r.reader.Describe(ctx); err != nil {
		return r, err
	}
	r.view, err = r.description.View("")
	return r, err
}

func addViewFlag(cmd *cobra.Command, view *string) {
	cmd.Flags().StringVar(view, "view", "", "the `view` of an archive to read: contribution (the default) or workspace")
	completeWith(cmd, "view", archive.Contribution, archive.Workspace)
}

const noContentsHelp = "leave out the whole contents of changed files"

func addNoContentsFlag(cmd *cobra.Command, options *input.Options) {
	cmd.Flags().BoolVar(&options.NoContents, "no-contents", false, noContentsHelp)
}

// startEngine starts compiling the WebAssembly engine in the background.
func startEngine() *wasm.Pool {
	return wasm.NewPool(wasm.Config{Module: static.Engine(), CacheDir: wasm.UserCacheDir()})
}
