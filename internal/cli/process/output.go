package process

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"text/tabwriter"

	"github.com/quire-review/quire/internal/atomicfile"
	"github.com/quire-review/quire/internal/terminal"
)

// Say prints one line on standard error.
func (e *Env) Say(format string, args ...any) {
	fmt.Fprintln(e.Stderr, terminal.Line(fmt.Sprintf(format, args...)))
}

// Warn says what went wrong without failing the command.
func (e *Env) Warn(format string, args ...any) { e.Say("quire: warning: "+format, args...) }

// Note says what a reader of the change should know.
func (e *Env) Note(note string) { e.Say("quire: note: %s", note) }

// Printf prints on standard output. The caller escapes what others wrote.
func (e *Env) Printf(format string, args ...any) error {
	_, err := fmt.Fprintf(e.Stdout, format, args...)
	return err
}

// PrintJSON prints a value on one line.
func (e *Env) PrintJSON(value any) error {
	document, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return e.Printf("%s\n", terminal.JSON(document))
}

// PrintTable aligns rows below a header, or says on standard error that there are none.
func (e *Env) PrintTable(noun string, header []string, rows [][]string) error {
	if len(rows) == 0 {
		e.Say("No %s.", noun)
		return nil
	}
	table := tabwriter.NewWriter(e.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(header, "\t")) // Flush reports a failure
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = terminal.Line(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// StartProgress draws a bar on standard error, if that can show one. A total of 0 means that it is unknown.
func (e *Env) StartProgress(label string, total int64) *terminal.Progress {
	if e.Getenv("TERM") == "dumb" {
		return terminal.StartProgress(io.Discard, label, total)
	}
	return terminal.StartProgress(e.Stderr, label, total)
}

// WriteOutput fills the named file, or standard output for "" and "-". It stops when ctx ends.
func (e *Env) WriteOutput(ctx context.Context, name string, fill func(io.Writer) error) error {
	fillUntilDone := func(w io.Writer) error {
		if err := fill(WriterUntil(ctx, w)); err != nil {
			return err
		}
		return ctx.Err() // Ctrl-C also ends the program that pipes to us, which looks like a complete input
	}
	if IsStdout(name) {
		return fillUntilDone(e.Stdout)
	}
	return atomicfile.Write(e.Path(name), fillUntilDone)
}

// IsStdout reports whether the name of an output means standard output.
func IsStdout(name string) bool { return name == "" || name == "-" || name == "/dev/stdout" }

// IsTerminal reports whether the name of an output leads to a terminal.
func (e *Env) IsTerminal(name string) bool {
	return name == "/dev/tty" || IsStdout(name) && terminal.Is(e.Stdout)
}

// IsClosedOutput reports whether the reader of standard output has gone, as head does once it has enough.
func (e *Env) IsClosedOutput(err error) bool {
	const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)
	stdout, isFile := e.Stdout.(*os.File)
	failed, isOfFile := errors.AsType[*os.PathError](err)
	if !isFile || !isOfFile || failed.Path != stdout.Name() {
		return false
	}
	if runtime.GOOS == "windows" {
		return errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)
	}
	return errors.Is(err, syscall.EPIPE)
}

// WriterUntil returns a writer that fails once ctx has ended.
func WriterUntil(ctx context.Context, w io.Writer) io.Writer { return contextWriter{ctx: ctx, to: w} }

type contextWriter struct {
	ctx context.Context
	to  io.Writer
}

func (w contextWriter) Write(data []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.to.Write(data)
}
