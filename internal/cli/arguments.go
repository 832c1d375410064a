package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
)

// inputArgs accepts an INPUT of up to two words, some further words, and any number of paths after --.
func inputArgs(further int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		limit := 2 + further
		if dash := cmd.ArgsLenAtDash(); dash >= 0 && dash <= limit {
			limit = len(args)
		}
		return atMost(limit)(cmd, args)
	}
}

// wordsBeforeDash returns how many of the arguments stand before --.
func (c *inputCommand) wordsBeforeDash(args []string) int {
	if dash := c.cmd.ArgsLenAtDash(); dash >= 0 {
		return min(dash-c.wordsTaken, len(args))
	}
	return len(args)
}

// namesInput reports whether the command line says anything of an input.
func (c *inputCommand) namesInput(args []string) bool { return len(args) > 0 || c.hasInputFlags() }

func (c *inputCommand) hasInputFlags() bool { return c.staged || c.base != nil || len(c.paths) > 0 }

// splitArgs parts the words of the INPUT from the paths. A lone word after -- is the INPUT if it can be one, since --
// also protects a name that starts with a dash.
func (c *inputCommand) splitArgs(ctx context.Context, args []string) (names, paths []string) {
	dash := c.wordsBeforeDash(args)
	if dash == 0 && len(args) == 1 && !c.isPathspec(ctx, args[0]) {
		return args, nil
	}
	return args[:dash], slices.Concat(c.paths, args[dash:])
}

func (c *inputCommand) isPathspec(ctx context.Context, word string) bool {
	if c.hasInputFlags() {
		return true
	}
	return !strings.HasPrefix(word, "-") && !looksLikeInput(word) && input.IsPathspec(ctx, c.env.Dir, word)
}

// takeLastWord takes out the word that follows the INPUT, such as the text to find. It stands before any paths, or else
// last, where -- protects a word that starts with a dash.
func (c *inputCommand) takeLastWord(ctx context.Context, args []string) (word string, rest []string, ok bool) {
	dash := c.wordsBeforeDash(args)
	isProtected := dash == 0 || dash == 1 && len(args) == 2 && !c.isPathspec(ctx, args[0])
	switch {
	case len(args) == 0, len(args) == 1 && looksLikeInput(args[0]), dash == 0 && len(args) > 2:
		return "", nil, false
	case isProtected:
		return args[len(args)-1], args[:len(args)-1], true
	}
	c.wordsTaken = 1
	return args[dash-1], slices.Concat(args[:dash-1], args[dash:]), true
}

func looksLikeInput(word string) bool {
	return word == "-" || slices.Contains([]string{".quire", ".patch", ".diff"}, filepath.Ext(word))
}

// request says which input the command line names.
func (c *inputCommand) request(ctx context.Context, args []string) (request input.Request, err error) {
	request = input.Request{Dir: c.env.Dir, Staged: c.staged, Stdin: c.env.Stdin, Warn: c.env.Warn}
	if request.MaxUntracked, err = untrackedLimit(c.maxUntrackedMiB); err != nil {
		return request, err
	}
	names, paths := c.splitArgs(ctx, args)
	isFlag := func(path string) bool { return strings.HasPrefix(path, "-") }
	switch {
	case slices.ContainsFunc(paths, isFlag):
		return request, usagef("a path starts with a dash; put flags before --, and write such a path as ./-name")
	case slices.Contains(paths, ""):
		return request, usagef("--path is empty")
	case c.base != nil && *c.base == "":
		return request, usagef("--base is empty")
	case len(names) > 0 && c.base != nil:
		const advice = "for committed work alone type %s...%s, and for a path put -- before it"
		return request, usagef("give either --base or %q, not both; "+advice, names[0], *c.base, names[0])
	case len(names) > 0 && c.staged:
		return request, usagef("give either --staged or %q, not both", names[0])
	case len(names) > 2:
		return request, usagef("unexpected argument %q after %q", names[2], names[1])
	case len(names) == 2:
		request.Name, request.Second = names[0], names[1]
	case len(names) == 1:
		request.Name = names[0]
	case c.base != nil:
		request.Base = *c.base
	}
	request.Paths = paths
	return request, nil
}
