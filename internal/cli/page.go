package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/explain"
	"github.com/quire-review/quire/internal/terminal"
)

type pageCommand struct {
	inputCommand
	place    driver.Position
	json     bool
	readable bool
}

func newPageCommand(env *process.Env) *cobra.Command {
	var c pageCommand
	cmd := &cobra.Command{
		Use:   "page [INPUT] PATH",
		Short: "Print one page of a file's change",
		Long:  "Prints up to 500 rows of one file, and up to 4,096 characters of each row.\n\n" + inputHelp,
		Example: `  quire page work.quire src/main.go
  quire page work.quire src/main.go --offset 500 --json
  quire page big.patch app.min.js --offset 2 --single-line --text-offset 4096
  quire page analysis.ipynb --readable
  quire page history.quire --file 12`,
		Args: inputArgs(1),
		RunE: c.run,
	}
	c.register(env, cmd)
	c.addViewFlag(cmd)
	flags := cmd.Flags()
	flags.IntVar(&c.place.File, "file", 0, "pick the file by its `position` in the list, from 0, instead of by PATH")
	flags.Int64Var(&c.place.Offset, "offset", 0, "the first `row`, from 0")
	flags.Int64Var(&c.place.TextOffset, "text-offset", 0, "skip this many UTF-16 `units` of each row")
	flags.BoolVar(&c.place.SingleLine, "single-line", false, "print only the row at --offset")
	flags.BoolVar(&c.readable, "readable", false,
		"print the whole readable form of a notebook, Markdown, very long lines or encoded text")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *pageCommand) run(cmd *cobra.Command, args []string) error {
	if c.place.File < 0 || c.place.Offset < 0 || c.place.TextOffset < 0 {
		return usagef("--file, --offset and --text-offset cannot be negative")
	}
	if c.readable && (c.place.Offset > 0 || c.place.TextOffset > 0 || c.place.SingleLine) {
		return usagef("--readable prints a whole file, so it takes no --offset, --text-offset or --single-line")
	}
	if !cmd.Flags().Changed("file") {
		var ok bool
		if c.place.Path, args, ok = c.takeLastWord(cmd.Context(), args); !ok {
			return usagef("name the file to show, by its PATH or with --file")
		}
	} else if len(args) == 2 && cmd.ArgsLenAtDash() < 0 && !c.areFolders(args) {
		args = args[:1] // --file wins over a PATH
	}
	c.place.View = c.view
	in, err := c.open(cmd.Context(), args)
	if err != nil {
		return err
	}
	defer in.Close()
	source, err := index(cmd.Context(), c.env, in, input.Options{NoContents: !c.readable})
	if err != nil {
		return err
	}
	if c.readable {
		return c.printForm(cmd.Context(), source)
	}
	return c.printPage(cmd.Context(), source)
}

func (c *pageCommand) areFolders(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		info, err := os.Stat(c.env.Path(name))
		return err != nil || !info.IsDir()
	})
}

// printPage asks the engine for the page alone: describing the review first would double the time of the process.
func (c *pageCommand) printPage(ctx context.Context, source driver.Source) error {
	document, err := nativeDriver().Open(source).Page(ctx, c.place)
	if err != nil {
		return err
	}
	if c.json {
		return c.env.Printf("%s\n", terminal.JSON(document))
	}
	return c.print(document)
}

// printForm prints the first page of raw rows for a file that has no readable form.
func (c *pageCommand) printForm(ctx context.Context, source driver.Source) error {
	form, err := explain.Form(ctx, nativeDriver().Open(source), source, c.place)
	switch {
	case err != nil:
		return err
	case c.json:
		return c.env.PrintJSON(form)
	case form.Reason != "":
		c.env.Say("Shown raw, since %s.", form.Reason)
		return c.printPage(ctx, source)
	}
	var lines []pageLine
	for _, row := range form.Rows() {
		lines = append(lines, pageLine{Text: row.Text, Kind: row.Kind, Before: row.Before, After: row.After})
	}
	return c.env.Printf("%s", pageText(lines, 0))
}

// pageLine is a row of the page JSON.
type pageLine struct {
	Text, Kind     string
	Before, After  *int64
	TextLength     int64
	NextTextOffset *int64
}

func (c *pageCommand) print(document []byte) error {
	var page struct {
		Lines      []pageLine
		NextOffset *int64
		Included   bool
	}
	if err := json.Unmarshal(document, &page); err != nil {
		return fmt.Errorf("read the page: %w", err)
	}
	if err := c.env.Printf("%s", pageText(page.Lines, c.place.Offset)); err != nil {
		return err
	}
	switch {
	case !page.Included:
		c.env.Warn("the patch leaves out this file's change; quire files says why")
	case page.NextOffset != nil:
		c.env.Say("More rows follow: --offset %d", *page.NextOffset)
	case len(page.Lines) == 0:
		c.env.Say("The file has no rows from offset %d on.", c.place.Offset)
	}
	return nil
}

func pageText(lines []pageLine, offset int64) string {
	width := 0
	for _, line := range lines {
		width = max(width, len(lineNumber(line.Before)), len(lineNumber(line.After)))
	}
	markers := map[string]string{"added": "+", "deleted": "-", "changed": "~", "context": " "}
	var out strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&out, "%*s %*s ", width, lineNumber(line.Before), width, lineNumber(line.After))
		out.WriteString(markers[line.Kind] + terminal.Code(line.Text))
		if next := line.NextTextOffset; next != nil {
			const more = " [%d more: --offset %d --single-line --text-offset %d]"
			fmt.Fprintf(&out, more, line.TextLength-*next, offset+int64(i), *next)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func lineNumber(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}
