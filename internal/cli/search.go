package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/search"
)

type searchCommand struct {
	inputCommand
	query       search.Query
	count, json bool
}

func newSearchCommand(env *process.Env) *cobra.Command {
	var c searchCommand
	cmd := &cobra.Command{
		Use:   "search [INPUT] TEXT",
		Short: "Find lines of code in a review",
		Long:  "Prints the added, deleted and context lines that hold TEXT, in patch order.\n\n" + inputHelp,
		Example: `  quire search work.quire TODO --added
  quire search HEAD~5.. 'func \w+Handler' --regexp
  quire search big.patch password -i --count
  quire search work.quire -- --force`,
		Args: inputArgs(1),
		RunE: withContext(c.run),
	}
	c.register(env, cmd)
	c.addViewFlag(cmd)
	cmd.Flags().BoolVar(&c.query.Regexp, "regexp", false, "read TEXT as a regular expression, in Go's syntax")
	cmd.Flags().BoolVarP(&c.query.IgnoreCase, "ignore-case", "i", false, "match letters in either case")
	cmd.Flags().BoolVar(&c.query.Added, "added", false, "search only added lines")
	cmd.Flags().BoolVar(&c.query.Deleted, "deleted", false, "search only deleted lines; with --added, both")
	cmd.Flags().BoolVar(&c.count, "count", false, "print only the number of lines")
	cmd.Flags().BoolVar(&c.json, "json", false, "print JSON")
	return cmd
}

func (c *searchCommand) run(ctx context.Context, args []string) error {
	var ok bool
	if c.query.Text, args, ok = c.takeLastWord(ctx, args); !ok {
		return usagef("name the TEXT to find")
	}
	if _, err := search.Compile(c.query); err != nil {
		return usageError{err}
	}
	return c.read(ctx, args, patchOnly, func(ctx context.Context, opened input.Opened) error {
		defer printWarnings(c.env, opened)
		if c.count {
			return c.printCount(ctx, opened)
		}
		return c.printMatches(ctx, opened)
	})
}

func (c *searchCommand) printCount(ctx context.Context, opened input.Opened) error {
	var total int64
	err := opened.Reader.TrustingFilter().SearchAll(ctx, opened.View, c.query, false, func(found driver.Found) error {
		total += found.Count
		return nil
	})
	if err != nil {
		return err
	}
	return c.env.Printf("%d\n", total)
}

func (c *searchCommand) printMatches(ctx context.Context, opened input.Opened) error {
	out := bufio.NewWriterSize(c.env.Stdout, 64<<10) // keeps its first error for Flush
	if c.json {
		fmt.Fprint(out, `{"matches":[`)
	}
	matches := jsonItems{out: out}
	err := opened.Reader.TrustingFilter().SearchAll(ctx, opened.View, c.query, true, func(found driver.Found) error {
		for _, match := range found.Matches {
			if !c.json {
				fmt.Fprintln(out, matchLine(match))
			} else if err := matches.add(match); err != nil {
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
