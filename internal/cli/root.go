package cli

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/cli/installation"
	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/client"
)

// Help lists the commands in the order in which they are added.
func init() { cobra.EnableCommandSorting = false }

// newRootCommand returns the view command under the program's name, with all commands below it.
func newRootCommand(env *process.Env) *cobra.Command {
	root := newViewCommand(env)
	root.Use = "quire [INPUT]"
	root.Long = "Quire opens a change of any size in your browser.\n\n" + inputHelp
	root.Example = `  quire                        what you have not committed
  quire HEAD~5..               the last five commits
  quire main...feature         a branch since it left main
  quire --base main            the same, with what you have not committed
  quire -- src/                only one folder
  quire old/ new/              two folders, or two files
  quire pr 510                 a pull request
  git diff -w | quire          any patch
  quire pack -o work.quire     save a review as one file
  quire push --room shop       publish a change to a room
  quire open                   the inbox of all rooms
  quire --demo                 a built-in example`
	root.Version = env.Version
	root.SetVersionTemplate("quire {{.Version}}\n")
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SuggestionsMinimumDistance = 2
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return usageOrTypo(cmd, cmd.Flags().Args(), err)
	})
	addGroup := func(title string, constructors ...func(*process.Env) *cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, newCommand := range constructors {
			command := newCommand(env)
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	addGroup("Read a change:", newViewCommand, newPRCommand, newPackCommand, newFilesCommand, newPageCommand,
		newSearchCommand, newPatternsCommand, newOutlineCommand, newDependenciesCommand, newCheckCommand,
		newExportCommand, newVerifyCommand)
	addGroup("Follow agents in rooms:", newServeCommand, newPushCommand, newOpenCommand, newListCommand,
		newDigestCommand, newFeedbackCommand, newCompositeCommand)
	addGroup("Capture turns:", newSetupCommand, newDoctorCommand, newRunCommand, newCaptureCommand, newMCPCommand,
		newHookCommand)
	addGroup("Share and tidy:", newLinkCommand, newTokenCommand, newRoomCommand, newPurgeCommand, newDeleteCommand,
		newCollectCommand, newBackupCommand, newRestoreCommand)
	suggestCommands(root)
	checkShellName(root)
	return root
}

// newParentCommand returns a command that only holds others, and refuses a word that is none of them.
func newParentCommand(name, short, example string, commands ...*cobra.Command) *cobra.Command {
	names := make([]string, len(commands))
	for i, command := range commands {
		names[i] = command.Name()
	}
	parent := &cobra.Command{
		Use: name, Short: short, Example: example, Args: cobra.ArbitraryArgs,
		RunE: refuse("name one of: " + strings.Join(names, ", ")),
	}
	parent.AddCommand(commands...)
	return parent
}

// checkShellName makes an unknown shell an error, where cobra would print help into the user's completion file.
func checkShellName(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if command.Name() == "completion" {
			command.Args = cobra.ArbitraryArgs
			command.RunE = refuse("name a shell: bash, zsh, fish or powershell")
		}
	}
}

type runFunc = func(cmd *cobra.Command, args []string) error

func refuse(message string) runFunc {
	return func(*cobra.Command, []string) error { return usagef("%s", message) }
}

// withContext adapts the work of a command that needs no more of cobra than its context.
func withContext(run func(ctx context.Context, args []string) error) runFunc {
	return func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args) }
}

type connection = installation.Connection

// An action is the work of a command that calls the API.
type action func(ctx context.Context, to *connection, args []string) error

// connected gives a command the --data flag, and makes it run an action on a connection.
func connected(env *process.Env, cmd *cobra.Command, act action) *cobra.Command {
	destination := installation.Destination{Env: env}
	addDataFlag(cmd, &destination.Folder)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		to, err := destination.Connect(cmd.Context())
		if err != nil {
			return err
		}
		defer to.Close()
		return explainToken(act(cmd.Context(), to, args))
	}
	return cmd
}

// explainToken says in the terms of the command line why a server does not know the caller.
func explainToken(err error) error {
	if client.StatusOf(err) == http.StatusUnauthorized {
		return errors.New("the server does not accept QUIRE_TOKEN: it is wrong, expired or revoked")
	}
	return err
}
