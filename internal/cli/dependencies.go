package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/explain/packages"
	"github.com/quire-review/quire/internal/sides"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/archive"
)

type dependenciesCommand struct {
	inputCommand
	json bool
}

func newDependenciesCommand(env *process.Env) *cobra.Command {
	var c dependenciesCommand
	cmd := &cobra.Command{
		Use:   "dependencies [INPUT]",
		Short: "List the packages that changed in lockfiles",
		Long: "Prints the packages that were added, removed or changed in the lockfiles of npm, pnpm, Yarn, Go, Cargo,\n" +
			"uv and Poetry. Those to check first come first, each with the reason. It uses no network.\n\n" + inputHelp,
		Example: `  quire dependencies main...HEAD
  quire dependencies --json | jq '.packages[] | select(.direct) | .name'`,
		Args: inputArgs(0),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.read(cmd.Context(), args, input.Options{}, c.print)
		},
	}
	c.register(env, cmd)
	c.addViewFlag(cmd)
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *dependenciesCommand) print(ctx context.Context, opened input.Opened) error {
	report, err := derivePackages(ctx, opened)
	if err != nil {
		return driver.Classify(err)
	}
	defer printWarnings(c.env, opened)
	if c.json {
		return c.env.PrintJSON(report)
	}
	if len(report.Lockfiles) == 0 {
		c.env.Say("No lockfile changed.")
		return nil
	}
	if err := c.env.Printf("%s", lockfilesText(report)); err != nil || len(report.Packages) == 0 {
		return err
	}
	rows := make([][]string, len(report.Packages))
	for i, each := range report.Packages {
		rows[i] = []string{each.Name, versionsText(each.Before), versionsText(each.After), each.DirectWord(), each.Path}
	}
	return c.env.PrintTable("packages", []string{"PACKAGE", "BEFORE", "AFTER", "DEPENDENCY", "LOCKFILE"}, rows)
}

// derivePackages makes only this part of the explanation, which needs nothing from the analysis.
func derivePackages(ctx context.Context, opened input.Opened) (packages.Report, error) {
	a, err := archive.Open(opened.Source.Bytes, opened.Source.Size)
	if err != nil {
		return packages.Report{}, err
	}
	view, err := sides.Open(a, opened.View.Name)
	if err != nil {
		return packages.Report{}, err
	}
	return packages.Derive(ctx, view, explain.GatheredName(view.Info.Patch, packages.Gathered))
}

// lockfilesText is all that stands above the table.
func lockfilesText(report packages.Report) string {
	var lines []string
	for _, lockfile := range report.Lockfiles {
		lines = append(lines, lockfile.Path+": "+lockfile.Summary)
		for _, note := range lockfile.Notes {
			lines = append(lines, "  "+note)
		}
	}
	lines = append(lines, report.Limits...)
	if report.Totals.Concerns > 0 {
		lines = append(lines, "", "Check these first:")
	}
	for _, each := range report.Packages {
		for _, concern := range each.Concerns {
			lines = append(lines, "  "+each.Name+" in "+each.Path+": "+concern.Reason)
		}
	}
	if len(report.Packages) > 0 {
		lines = append(lines, "")
	}
	for i, line := range lines {
		lines[i] = terminal.Line(line)
	}
	return strings.Join(lines, "\n") + "\n"
}

func versionsText(versions []string) string { return cmp.Or(strings.Join(versions, ", "), "-") }
