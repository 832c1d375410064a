package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/check"
	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/explain"
)

const exitFindings = 3

var checkFormats = []string{"text", "json", "github", "sarif", "markdown"}

type checkCommand struct {
	inputCommand
	failOn     []string
	format     string
	json       bool
	exceptions *string
}

func newCheckCommand(env *process.Env) *cobra.Command {
	c := checkCommand{format: "text"}
	cmd := &cobra.Command{
		Use:   "check [INPUT]",
		Short: "List risky changes, and fail on those that you name",
		Long: "Lists what fixed rules find in a change, such as a weakened test, a stub or a secret. Exits with 3 if a\n" +
			"finding is of a rule in --fail-on, or if that is given and a part of the change could not be checked.\n" +
			"Exceptions come from .quire-exceptions as it was at the base of the change.\n\n" + inputHelp,
		Example: `  quire check
  quire check --base main --fail-on secret,weakened_test,stub
  quire check origin/main...HEAD --format sarif > quire.sarif`,
		Args: inputArgs(0),
		RunE: withContext(c.run),
	}
	c.register(env, cmd)
	c.addViewFlag(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&c.failOn, "fail-on", nil,
		"exit with 3 on a finding of these `rules`, separated by commas: "+strings.Join(check.Rules(), ", "))
	flags.Var(wordFlag{&c.format, checkFormats}, "format", "the `format`: "+strings.Join(checkFormats, ", "))
	flags.BoolVar(&c.json, "json", false, "print JSON")
	flags.Var(optionalFlag{&c.exceptions}, "exceptions", "take the exceptions from this `file`, and not from the base")
	completeWith(cmd, "fail-on", check.Rules()...)
	completeWith(cmd, "format", checkFormats...)
	return cmd
}

func (c *checkCommand) run(ctx context.Context, args []string) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	in, err := c.open(ctx, args)
	if err != nil {
		return err
	}
	defer in.Close()
	if in.IsArchive() && options.Exceptions == nil { // whoever made the archive could have put any in it
		options.Exceptions = &check.Exceptions{}
	}
	return c.readInput(ctx, in, input.Options{}, func(ctx context.Context, opened input.Opened) error {
		return c.check(ctx, opened, options)
	})
}

func (c *checkCommand) options() (options check.Options, err error) {
	if c.json && c.cmd.Flags().Changed("format") && c.format != "json" {
		return options, usagef("give --json or --format, not both")
	}
	if options.FailOn, err = check.ParseRules(c.failOn...); err != nil {
		return options, usagef("--fail-on: %v", err)
	}
	if c.exceptions == nil {
		return options, nil
	}
	file, err := os.Open(process.PathFrom(c.env.Dir, *c.exceptions))
	if err != nil {
		return options, fmt.Errorf("--exceptions: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, explain.MaxExceptionsBytes+1))
	if err != nil {
		return options, fmt.Errorf("--exceptions: %w", err)
	}
	list, err := check.ParseExceptions(*c.exceptions, text)
	options.Exceptions = &list
	return options, err
}

func (c *checkCommand) check(ctx context.Context, opened input.Opened, options check.Options) error {
	options.View = opened.View.Name
	analysed, err := analyse(ctx, c.env, opened)
	if err != nil {
		return err
	}
	report, err := check.Run(ctx, nativeDriver(), analysed, options)
	if err != nil {
		return err
	}
	for _, note := range opened.Description.Notes {
		c.env.Note(note)
	}
	// A reader that stops early, as head does, must not make the check pass.
	if err := c.print(report); err != nil && !c.env.IsClosedOutput(err) {
		return err
	}
	switch {
	case report.ExceptionsError != "":
		return errors.New(report.ExceptionsError)
	case report.Totals.Failing > 0:
		return exitStatus(exitFindings)
	}
	return nil
}

func (c *checkCommand) print(report *check.Report) error {
	out := c.env.Stdout
	switch {
	case c.json, c.format == "json":
		return c.env.PrintJSON(report)
	case c.format == "github":
		return report.WriteGitHub(out)
	case c.format == "sarif":
		return report.WriteSARIF(out, c.env.Version)
	case c.format == "markdown":
		return report.WriteMarkdown(out)
	}
	return report.WriteText(out)
}
