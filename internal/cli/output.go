package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/quire-review/quire/internal/atomicfile"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/diff"
)

// writeOutput fills the file at path, or standard output for "" and "-". It stops when ctx ends.
func writeOutput(ctx context.Context, path string, fill func(io.Writer) error) error {
	guarded := func(w io.Writer) error {
		if err := fill(contextWriter{ctx, w}); err != nil {
			return err
		}
		return ctx.Err() // Ctrl-C also ends the program that pipes to us, which looks like a complete input
	}
	if isStdout(path) {
		return guarded(os.Stdout)
	}
	return atomicfile.Write(path, guarded)
}

func isStdout(path string) bool { return path == "" || path == "-" || path == "/dev/stdout" }

func isTerminal(path string) bool {
	return path == "/dev/tty" || isStdout(path) && terminal.Is(os.Stdout)
}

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

// writeJSON writes value with no line break after it.
func writeJSON(w io.Writer, value any) error {
	document, err := json.Marshal(value)
	if err == nil {
		_, err = w.Write(terminal.JSON(document))
	}
	return err
}

func totalsLine(totals diff.Summary) string {
	return fmt.Sprintf("%s, +%d -%d", count(totals.Files, "file"), totals.Additions, totals.Deletions)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// warnings returns all that makes a view less than the whole, clean change.
func (r review) warnings() []string {
	all := append([]string{}, r.view.Totals.Warnings...)
	if n := r.view.Totals.Omitted; n > 0 {
		all = append(all, "the patch leaves out "+count(n, "changed file")+"; the file list says why")
	}
	if n := r.view.HiddenFiles; n > 0 {
		all = append(all, "the source of this review did not list "+count(n, "changed file"))
	}
	if r.view.Truncated || r.view.PreviewOnly {
		all = append(all, "the source of this review cut its patch short")
	}
	return all
}

func (r review) printWarnings() {
	for _, note := range r.description.Notes {
		say("quire: note: %s", note)
	}
	for _, warning := range r.warnings() {
		warn(warning)
	}
}

func printJSONLine(value any) error {
	var line bytes.Buffer
	if err := writeJSON(&line, value); err != nil {
		return err
	}
	_, err := fmt.Println(line.String())
	return err
}
