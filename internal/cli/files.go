package cli

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/quire-review/quire/internal/driver"
	"github.com/quire-review/quire/internal/terminal"
	"github.com/quire-review/quire/shared/diff"
)

func newFilesCommand() *cobra.Command {
	var (
		flags  inputFlags
		view   string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "files [INPUT]",
		Short: "List the files of a review",
		Long:  "Lists every changed file in patch order, with its status and line counts.\n\n" + inputHelp,
		Example: `  quire files
  quire files HEAD~5..
  quire files work.quire --json`,
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			list := listFiles
			if asJSON {
				list = listFilesAsJSON
			}
			return flags.read(cmd.Context(), args, view, func(r review) error {
				out := bufio.NewWriterSize(os.Stdout, 64<<10)
				if err := list(cmd.Context(), out, r); err != nil {
					return err
				}
				defer r.printWarnings()
				return out.Flush()
			})
		},
	}
	flags.register(cmd)
	addViewFlag(cmd, &view)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func listFiles(ctx context.Context, w io.Writer, r review) error {
	totals := r.view.Totals
	width := 1 + len(fmt.Sprint(max(totals.Additions, totals.Deletions)))
	err := r.eachFile(ctx, func(file diff.File) error {
		if file.Commit != nil {
			if _, err := fmt.Fprintln(w, terminal.Line(fmt.Sprintf("commit %.12s %s", file.Commit.ID, file.Commit.Subject))); err != nil {
				return err
			}
		}
		_, err := fmt.Fprintf(w, "%-10s %*s %*s  %s\n", terminal.Line(string(file.Status)),
			width, fmt.Sprint("+", file.Additions), width, fmt.Sprint("-", file.Deletions), terminal.Line(fileLabel(file)))
		return err
	})
	if err == nil {
		_, err = fmt.Fprintln(w, totalsLine(totals))
	}
	return err
}

func fileLabel(file diff.File) string {
	label := file.Path
	if file.PreviousPath != "" {
		label = file.PreviousPath + " -> " + label
	}
	if file.Binary {
		label += " (binary)"
	}
	if file.OldMode != "" && file.NewMode != "" && file.OldMode != file.NewMode {
		label += " (mode " + file.OldMode + " -> " + file.NewMode + ")"
	}
	if file.Omitted != "" {
		label += " (not shown: " + file.Omitted + ")"
	}
	if file.Warning != "" {
		label += " (warning: " + file.Warning + ")"
	}
	return label
}

// listFilesAsJSON writes the list a file at a time, so that memory does not grow with the review.
func listFilesAsJSON(ctx context.Context, w io.Writer, r review) error {
	pending := bytes.NewBufferString(`{"files":[`)
	separator := ""
	err := r.eachFile(ctx, func(file diff.File) error {
		pending.WriteString(separator)
		separator = ","
		if err := writeJSON(pending, driver.Listed(file)); err != nil {
			return err
		}
		_, err := pending.WriteTo(w)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(pending, `],"additions":%d,"deletions":%d,"warnings":`, r.view.Totals.Additions, r.view.Totals.Deletions)
	if err := writeJSON(pending, r.warnings()); err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, pending.String()+"}")
	return err
}

// eachFile visits the files in order, holding few of them at a time.
func (r review) eachFile(ctx context.Context, visit func(diff.File) error) error {
	const batch = 1000
	for from := 0; ; from += batch {
		list, err := r.reader.Files(ctx, r.view.Name, from, batch)
		if err != nil {
			return err
		}
		for _, file := range list.Files {
			if err := visit(file); err != nil {
				return err
			}
		}
		if from+batch >= list.Total {
			return nil
		}
	}
}
