package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/model"
)

// exitSignalled plus a signal's number is the status that shells give a command which it ended.
const exitSignalled = 128

func newRunCommand() *cobra.Command {
	var f captureFlags
	cmd := &cobra.Command{
		Use:   "run [flags] -- COMMAND [ARGUMENT…]",
		Short: "Run a command and publish what it changed",
		Long:  "Captures one turn around a command, and exits with the command's status.",
		Example: `  quire run --room shop -- gofmt -w .
  quire run --room shop --agent ci --summary "Regenerate" -- make generate`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usagef("name the command to run after --")
			}
			if f.start.AnyAgent = !cmd.Flags().Changed("agent"); f.start.AnyAgent {
				f.start.Agent = agentNamed(args[0])
			}
			status, err := f.around(cmd.Context(), args)
			if err == nil && status != exitDone {
				os.Exit(status)
			}
			return err
		},
	}
	cmd.Flags().SetInterspersed(false)
	f.register(cmd)
	f.registerStart(cmd)
	f.registerFinish(cmd)
	cmd.Flags().Lookup("agent").DefValue = "the command's name"
	return cmd
}

func agentNamed(program string) string {
	if name := model.FitName(filepath.Base(program)); name != "" {
		return name
	}
	return model.DefaultAgent
}

// around returns the command's status. Once the command has run, a failure to publish is only a warning.
func (f *captureFlags) around(ctx context.Context, args []string) (status int, err error) {
	if _, err := exec.LookPath(args[0]); err != nil {
		return 0, fmt.Errorf("cannot run the command: %w", err)
	}
	if err := model.CheckText("the summary", f.finish.Summary, model.MaxSummaryBytes); err != nil {
		return 0, err
	}
	f.start.Session = rand.Text() // each run has its own baseline
	begun, err := f.begin(ctx)
	if err != nil {
		return 0, err
	}
	if f.finish.Summary == "" { // the arguments may hold secrets
		f.finish.Summary = "Ran " + agentNamed(args[0]) + "."
	}
	status, f.finish.Interrupted = runInForeground(args)
	if status != exitDone && !f.finish.Interrupted {
		f.finish.Summary = model.Fit(fmt.Sprintf("%s\n\nThe command exited with status %d.", f.finish.Summary, status), model.MaxSummaryBytes)
	}
	if f.json {
		fmt.Println() // the command's last line may have no end
	}
	if err := f.publish(context.WithoutCancel(ctx), begun.ID); err != nil {
		warn(fmt.Sprintf("capture %s is not published: %v", begun.ID, err))
	}
	return status, nil
}

// runInForeground lets the command decide what a signal means. The terminal sends Ctrl-C to it directly;
// signals for this process alone are passed on.
func runInForeground(args []string) (status int, signalled bool) {
	handled := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
	signals := make(chan os.Signal, 1)
	signal.Reset(handled...)
	signal.Notify(signals, handled...)
	defer signal.Stop(signals)

	process := exec.Command(args[0], args[1:]...)
	process.Stdin, process.Stdout, process.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := process.Start(); err != nil {
		say("quire: cannot run the command: %v", err)
		return exitFailed, false
	}
	ended := make(chan struct{})
	go func() {
		_ = process.Wait() // ProcessState says how it ended
		close(ended)
	}()
	for {
		select {
		case received := <-signals:
			if received != os.Interrupt {
				_ = process.Process.Signal(received)
			}
		case <-ended:
			if wait, ok := process.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
				return exitSignalled + int(wait.Signal()), true
			}
			return process.ProcessState.ExitCode(), false
		}
	}
}
