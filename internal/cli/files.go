package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/diff"
)

type filesCommand struct {
	inputCommand
	json bool
}

func newFilesCommand(env *process.Env) *cobra.Command {
	var c filesCommand
	cmd := &cobra.Command{
		Use:   "files [INPUT]",
		Short: "List the files of a review",
		Long:  "Lists every changed file in patch order, with its status and line counts.\n\n" + inputHelp,
		Example: `  quire files
  quire files HEAD~5..
  quire files --base main -- src/
  quire files work.quire --json`,
		Args: inputArgs(0),
		RunE: func(cmd *cobra.Command, args []string) error { return c.read(cmd.Context(), args, patchOnly, c.print) },
	}
	c.register(env, cmd)
	c.addViewFlag(cmd)
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *filesCommand) print(ctx context.Context, opened input.Opened) error {
	list := listFiles
	if c.json {
		list = listFilesAsJSON
	}
	out := bufio.NewWriterSize(c.env.Stdout, 64<<10) // keeps its first error for later writes and Flush
	if err := list(ctx, out, opened); err != nil {
		return err
	}
	defer printWarnings(c.env, opened)
	return out.Flush()
}

func listFiles(ctx context.Context, out *bufio.Writer, opened input.Opened) error {
	totals := opened.Totals()
	width := 1 + len(fmt.Sprint(max(totals.Additions, totals.Deletions)))
	err := opened.EachFile(ctx, func(file diff.File) error {
		if commit := file.Commit; commit != nil {
			fmt.Fprintln(out, terminal.Line(fmt.Sprintf("commit %.12s %s", commit.ID, commit.Subject)))
		}
		status, label := terminal.Line(string(file.Status)), terminal.Line(fileLabel(file))
		added, deleted := fmt.Sprint("+", file.Additions), fmt.Sprint("-", file.Deletions)
		_, err := fmt.Fprintf(out, "%-10s %*s %*s  %s\n", status, width, added, width, deleted, label)
		return err
	})
	fmt.Fprintln(out, totalsText(totals))
	return err
}

func fileLabel(file diff.File) string {
	label := file.Path
	if file.PreviousPath != "" {
		label = file.PreviousPath + " -> " + label
	}
	if file.Binary {
		label += " (binary)"
	}
	if file.OldMode != "" && file.NewMode != "" && file.OldMode != file.NewMode {
		label += " (mode " + file.OldMode + " -> " + file.NewMode + ")"
	}
	if file.Omitted != "" {
		label += " (not shown: " + file.Omitted + ")"
	}
	if file.Warning != "" {
		label += " (warning: " + file.Warning + ")"
	}
	return label
}

// listFilesAsJSON writes the list a file at a time, so that memory does not grow with the review.
func listFilesAsJSON(ctx context.Context, out *bufio.Writer, opened input.Opened) error {
	fmt.Fprint(out, `{"files":[`)
	files := jsonItems{out: out}
	err := opened.EachFile(ctx, func(file diff.File) error { return files.add(driver.Listed(file)) })
	if err != nil {
		return err
	}
	warnings, err := json.Marshal(warningsOf(opened.View))
	if err != nil {
		return err
	}
	totals := opened.Totals()
	fmt.Fprintf(out, `],"additions":%d,"deletions":%d,`, totals.Additions, totals.Deletions)
	fmt.Fprintf(out, `"warnings":%s`, terminal.JSON(warnings))
	notes, err := json.Marshal(opened.Description.Notes)
	if len(opened.Description.Notes) > 0 {
		fmt.Fprintf(out, `,"notes":%s`, terminal.JSON(notes))
	}
	fmt.Fprintln(out, "}")
	return err
}
