package cli

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
)

// usageError is a mistake in the command line itself.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func isUsageError(err error) bool { return errors.As(err, new(usageError)) }

// atMost accepts up to limit arguments, none of them empty.
func atMost(limit int) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		for i, arg := range args {
			switch {
			case limit == 0:
				return usagef("unexpected argument %q", arg)
			case i >= limit:
				return usagef("unexpected argument %q after %q", arg, args[i-1])
			case arg == "": // an unset shell variable must not mean the working tree
				return usagef("an argument is empty")
			}
		}
		return nil
	}
}

// exactly accepts one argument for each name.
func exactly(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return usagef("%s is missing", names[len(args)])
		}
		return atMost(len(names))(cmd, args)
	}
}

// suggestCommands offers a command for a first argument that turns out to be no input.
func suggestCommands(root *cobra.Command) {
	checkArgs, view := root.Args, root.RunE
	root.Args = func(cmd *cobra.Command, args []string) error {
		if err := checkArgs(cmd, args); err != nil {
			return usageOrTypo(cmd, args, err)
		}
		return nil
	}
	root.RunE = func(cmd *cobra.Command, args []string) error {
		err := view(cmd, args)
		if errors.Is(err, input.ErrNoPair) {
			return usageOrTypo(cmd, args, err)
		}
		if name := meantCommand(cmd, args); name != "" && errors.Is(err, input.ErrNotFound) {
			return usagef("%q is no command, file or revision; did you mean %q?", args[0], name)
		}
		return err
	}
}

// usageOrTypo blames a mistyped command, if there is one, for flags or arguments that do not fit.
func usageOrTypo(cmd *cobra.Command, args []string, err error) error {
	if name := meantCommand(cmd, args); name != "" {
		return usagef("unknown command %q; did you mean %q?", args[0], name)
	}
	return usageError{adviseOnGitFlag(cmd, err)}
}

// meantCommand returns the command that the first argument resembles, or "". Only a lower-case word can:
// HEAD is close to help.
func meantCommand(cmd *cobra.Command, args []string) string {
	if len(args) == 0 || args[0] == "" || strings.TrimFunc(args[0], unicode.IsLower) != "" {
		return ""
	}
	if names := cmd.SuggestionsFor(args[0]); len(names) > 0 {
		return names[0]
	}
	return ""
}

// needRoom refuses a missing room, unless a token may supply it.
func needRoom(to *connection, room string) error {
	if room == "" && to.Local != nil {
		return usagef("name the room with --room")
	}
	return nil
}
