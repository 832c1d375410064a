package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
)

type pageCommand struct {
	input  inputFlags
	place  driver.Place
	byFile bool
	json   bool
}

func newPageCommand() *cobra.Command {
	var c pageCommand
	cmd := &cobra.Command{
		Use:   "page [INPUT] PATH",
		Short: "Print one page of a file's change",
		Long:  "Prints up to 500 rows of one file, and up to 4,096 characters of each row.\n\n" + inputHelp,
		Example: `  quire page work.quire src/main.go
  quire page work.quire src/main.go --offset 500 --json
  quire page big.patch app.min.js --offset 2 --single-line --text-offset 4096
  quire page history.quire --file 12`,
		Args: atMost(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			c.byFile = cmd.Flags().Changed("file")
			return c.run(cmd.Context(), args)
		},
	}
	c.input.register(cmd)
	addViewFlag(cmd, &c.place.View)
	cmd.Flags().IntVar(&c.place.File, "file", 0, "pick the file by its `position` in the list, from 0, instead of by PATH")
	cmd.Flags().Int64Var(&c.place.Offset, "offset", 0, "the first `row`, from 0")
	cmd.Flags().Int64Var(&c.place.TextOffset, "text-offset", 0, "skip this many UTF-16 `units` of each row")
	cmd.Flags().BoolVar(&c.place.SingleLine, "single-line", false, "print only the row at --offset")
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *pageCommand) run(ctx context.Context, args []string) error {
	switch {
	case c.place.File < 0 || c.place.Offset < 0 || c.place.TextOffset < 0:
		return usagef("--file, --offset and --text-offset cannot be negative")
	case !c.byFile && (len(args) == 0 || len(args) == 1 && namesInput(args[0])):
		return usagef("name the file to show, by its PATH or with --file")
	case !c.byFile:
		args, c.place.Path = args[:len(args)-1], args[len(args)-1]
	}
	document, err := c.read(ctx, args)
	if err != nil {
		return err
	}
	if c.json {
		_, err = os.Stdout.Write(append(terminal.JSON(document), '\n'))
		return err
	}
	return printPage(document, c.place.Offset)
}

// read asks the engine for the page alone: describing the review first would double the time of the process.
func (c *pageCommand) read(ctx context.Context, args []string) ([]byte, error) {
	in, err := c.input.open(ctx, args)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	d := driver.New(driver.Native())
	source, err := sourceOf(ctx, d, in, input.Options{NoContents: true})
	if err != nil {
		return nil, err
	}
	return d.Open(source).Page(ctx, c.place)
}

// namesInput reports whether a lone argument is more likely an INPUT that lacks its PATH than a changed file.
func namesInput(arg string) bool {
	return arg == "-" || slices.Contains([]string{".quire", ".patch", ".diff"}, filepath.Ext(arg))
}

// pageLine is a row of the page JSON.
type pageLine struct {
	Text, Kind     string
	Before, After  *int64
	TextLength     int64
	NextTextOffset *int64
}

func printPage(document []byte, offset int64) error {
	var page struct {
		Lines      []pageLine
		NextOffset *int64
		Included   bool
	}
	if err := json.Unmarshal(document, &page); err != nil {
		return fmt.Errorf("read the page: %w", err)
	}
	width := 0
	for _, line := range page.Lines {
		width = max(width, len(lineNumber(line.Before)), len(lineNumber(line.After)))
	}
	markers := map[string]string{"added": "+", "deleted": "-", "context": " "}
	var out strings.Builder
	for i, line := range page.Lines {
		fmt.Fprintf(&out, "%*s %*s %s%s", width, lineNumber(line.Before), width, lineNumber(line.After), markers[line.Kind], terminal.Code(line.Text))
		if next := line.NextTextOffset; next != nil {
			fmt.Fprintf(&out, " [%d more: --offset %d --single-line --text-offset %d]", line.TextLength-*next, offset+int64(i), *next)
		}
		out.WriteByte('\n')
	}
	if _, err := os.Stdout.WriteString(out.String()); err != nil {
		return err
	}
	switch {
	case !page.Included:
		warn("the patch leaves out this file's change; quire files says why")
	case page.NextOffset != nil:
		say("More rows follow: --offset %d", *page.NextOffset)
	case len(page.Lines) == 0:
		say("The file has no rows from offset %d on.", offset)
	}
	return nil
}

func lineNumber(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}
