package hook

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/quire-review/quire/internal/model"
	"github.com/quire-review/quire/internal/terminal"
)

const (
	maxLogBytes   = 128 << 10
	maxEntryBytes = 1 << 10
)

// Log is the path of the file that hooks write their errors to. A full one is set aside, over the one before.
type Log string

// Add writes one line.
func (l Log) Add(failure error) error {
	if info, err := os.Stat(string(l)); err == nil && info.Size() > maxLogBytes {
		_ = os.Rename(string(l), string(l)+".old") // another hook may just have done so
	}
	file, err := os.OpenFile(string(l), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	text := terminal.Line(strings.ReplaceAll(failure.Error(), "\n", "; "))
	_, err = fmt.Fprintln(file, time.Now().UTC().Format(time.RFC3339), model.Fit(text, maxEntryBytes))
	return errors.Join(err, file.Close())
}

// Since returns the lines written after a time, oldest first.
func (l Log) Since(since time.Time) (lines []string) {
	text, _ := os.ReadFile(string(l))
	for line := range strings.Lines(string(text)) {
		stamp, _, _ := strings.Cut(line, " ")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && at.After(since) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}
