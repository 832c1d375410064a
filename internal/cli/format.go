package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/quire-review/quire/internal/cli/process"
	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

// count is not english.Plural, which groups digits: scripts read these numbers.
func count(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, english.PluralWord(n, noun, noun+"s"))
}

func timeText(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func totalsText(totals model.Totals) string {
	return fmt.Sprintf("%s, +%d -%d", count(totals.Files, "file"), totals.Additions, totals.Deletions)
}

// headline returns the first line of a turn's summary, or else its title. A cut ends in "…".
func headline(review model.Review, limit int) string {
	text := cmp.Or(strings.TrimSpace(review.Summary), review.Title)
	line, _, more := strings.Cut(text, "\n")
	line = strings.TrimSpace(line)
	if more {
		line += " …"
	}
	return model.Fit(line, limit)
}

// listOf is {"name": [...]} in JSON, also for no items.
func listOf[T any](name string, items []T) any { return map[string][]T{name: append([]T{}, items...)} }

// jsonItems writes the items of a list as they are read.
type jsonItems struct {
	out       io.Writer
	separator string
}

func (l *jsonItems) add(item any) error {
	document, err := json.Marshal(item)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(l.out, "%s%s", l.separator, terminal.JSON(document))
	l.separator = ","
	return err
}

// sayIfDone reports a step that has no result, unless it failed.
func sayIfDone(env *process.Env, err error, format string, args ...any) error {
	if err == nil {
		env.Say(format, args...)
	}
	return err
}
