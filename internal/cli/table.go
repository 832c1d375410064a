package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

// printTable prints a row for each item, or says on standard error that there are none.
func printTable[T any](noun string, items []T, header []string, row func(T) []string) error {
	if len(items) == 0 {
		say("No %s.", noun)
		return nil
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, strings.Join(header, "\t")) // Flush reports a failure
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			cells[i] = terminal.Line(cell)
		}
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	return w.Flush()
}

// printList prints {"name": [...]}, also for no items.
func printList[T any](name string, items []T) error {
	return printJSONLine(map[string][]T{name: append([]T{}, items...)})
}

func timeText(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func changeText(totals model.Totals) string {
	return fmt.Sprintf("%s, +%d -%d", count(totals.Files, "file"), totals.Additions, totals.Deletions)
}

// headline returns the first line of a turn's summary, or else its title. A cut ends in "…".
func headline(review model.Review, limit int) string {
	text := strings.TrimSpace(review.Summary)
	if text == "" {
		text = review.Title
	}
	line, _, more := strings.Cut(text, "\n")
	if line = strings.TrimSpace(line); more {
		line += " …"
	}
	return model.Fit(line, limit)
}
