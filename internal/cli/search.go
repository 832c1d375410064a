package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/search"
)

type searchCommand struct {
	input       inputFlags
	view        string
	query       search.Query
	count, json bool
}

func newSearchCommand() *cobra.Command {
	var c searchCommand
	cmd := &cobra.Command{
		Use:   "search [INPUT] TEXT",
		Short: "Find lines of code in a review",
		Long:  "Prints the added, deleted and context lines that hold TEXT, in patch order.\n\n" + inputHelp,
		Example: `  quire search work.quire TODO --added
  quire search HEAD~5.. 'func \w+Handler' --regexp
  quire search big.patch password -i --count
  quire search work.quire -- --force`,
		Args: atMost(2),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.input.register(cmd)
	addViewFlag(cmd, &c.view)
	cmd.Flags().BoolVar(&c.query.Regexp, "regexp", false, "read TEXT as a regular expression, in Go's syntax")
	cmd.Flags().BoolVarP(&c.query.IgnoreCase, "ignore-case", "i", false, "match letters in either case")
	cmd.Flags().BoolVar(&c.query.Added, "added", false, "search only added lines")
	cmd.Flags().BoolVar(&c.query.Deleted, "deleted", false, "search only deleted lines; with --added, both")
	cmd.Flags().BoolVar(&c.count, "count", false, "print only the number of lines")
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *searchCommand) run(ctx context.Context, args []string) error {
	if len(args) == 0 || len(args) == 1 && namesInput(args[0]) {
		return usagef("name the TEXT to find")
	}
	args, c.query.Text = args[:len(args)-1], args[len(args)-1]
	if _, err := search.Compile(c.query); err != nil {
		return usagef("%v", err)
	}
	return c.input.read(ctx, args, c.view, func(r review) error {
		defer r.printWarnings()
		if c.count {
			return c.printCount(ctx, r)
		}
		return c.printMatches(ctx, r)
	})
}

func (c *searchCommand) printCount(ctx context.Context, r review) error {
	var total int64
	err := r.reader.SearchAll(ctx, r.view, c.query, false, func(found driver.Found) error {
		total += found.Count
		return nil
	})
	if err == nil {
		_, err = fmt.Println(total)
	}
	return err
}

func (c *searchCommand) printMatches(ctx context.Context, r review) error {
	out := bufio.NewWriterSize(os.Stdout, 64<<10) // keeps its first error for Flush
	if c.json {
		fmt.Fprint(out, `{"matches":[`)
	}
	separator := ""
	err := r.reader.SearchAll(ctx, r.view, c.query, true, func(found driver.Found) error {
		for _, match := range found.Matches {
			if !c.json {
				fmt.Fprintln(out, matchLine(match))
				continue
			}
			fmt.Fprint(out, separator)
			separator = ","
			if err := writeJSON(out, match); err != nil {
				return err
			}
		}
		return out.Flush()
	})
	if err != nil {
		return err
	}
	if c.json {
		fmt.Fprintln(out, "]}")
	}
	return out.Flush()
}

func matchLine(m driver.Match) string {
	text, marker := terminal.Code(m.Text), " "
	before, after := m.Cut()
	if before {
		text = "…" + text
	}
	if after {
		text += "…"
	}
	switch {
	case m.Before == nil:
		marker = "+"
	case m.After == nil:
		marker = "-"
	}
	return terminal.Line(m.Path) + ":" + lineNumber(cmp.Or(m.After, m.Before)) + ":" + marker + text
}
