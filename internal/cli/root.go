package cli

import (
	"errors"
	"runtime/debug"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/input"
)

// version is empty except in a release build.
var version string

const inputHelp = `INPUT is a patch, a .quire or letagents archive, - for standard input, a commit, A..B or A...B.
With no INPUT, Quire reads a patch piped to it, or else compares the working
tree, untracked files included, with HEAD.`

// newRootCommand returns the view command under the program's name, with all commands below it.
func newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := newViewCommand()
	root.Use = "quire [INPUT]"
	root.Long = "Quire opens a change of any size in your browser.\n\n" + inputHelp
	root.Example = `  quire                        what you have not committed
  quire HEAD~5..               the last five commits
  quire main...feature         a branch since it left main
  git diff -w | quire          any patch
  quire pack -o work.quire     save a review as one file
  quire push --room shop       publish a change to a room
  quire open                   the inbox of all rooms
  quire --demo                 a built-in example`
	root.Version = buildVersion()
	root.SetVersionTemplate("quire {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SuggestionsMinimumDistance = 2
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageOrTypo(cmd, cmd.Flags().Args(), err) })
	addGroup(root, "Read a change:", newViewCommand(), newPackCommand(), newFilesCommand(), newPageCommand(), newSearchCommand(), newPatternsCommand(),
		newExportCommand(), newVerifyCommand())
	addGroup(root, "Follow agents in rooms:", newServeCommand(), newPushCommand(), newOpenCommand(), newListCommand(), newDigestCommand(), newFeedbackCommand(), newCompositeCommand())
	addGroup(root, "Capture turns:", newSetupCommand(), newDoctorCommand(), newRunCommand(), newCaptureCommand(), newMCPCommand(), newHookCommand())
	addGroup(root, "Share and tidy:", newLinkCommand(), newTokenCommand(), newRoomCommand(), newPurgeCommand(), newDeleteCommand(), newCollectCommand(),
		newBackupCommand(), newRestoreCommand())
	suggestCommands(root)
	checkShellName(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// newParentCommand returns a command that only holds others, and refuses a word that is none of them.
func newParentCommand(name, short, example string, commands ...*cobra.Command) *cobra.Command {
	names := make([]string, len(commands))
	for i, command := range commands {
		names[i] = command.Name()
	}
	parent := &cobra.Command{
		Use: name, Short: short, Example: example, Args: cobra.ArbitraryArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("name one of: %s", strings.Join(names, ", ")) },
	}
	parent.AddCommand(commands...)
	return parent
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
	return usageError{err}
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

// checkShellName makes an unknown shell an error, where cobra would print help into the user's completion file.
func checkShellName(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Args = cobra.ArbitraryArgs
			command.RunE = func(*cobra.Command, []string) error { return usagef("name a shell: bash, zsh, fish or powershell") }
		}
	}
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "v0.0.0-dev"
}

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

// completeWith offers fixed values for a flag.
func completeWith(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
