package patterns

import (
	"strconv"
	"strings"

	"github.com/quire-review/quire/shared/internal/folding"
)

// counts is what the opening sentence needs beyond the summary.
type counts struct {
	onlyFormatted, importsSorted, generated int64 // files
	formattedLines                          int64 // in the other files
	findings                                int64
}

// sentence sums up an analysis, as in "54 files only change formatting. 12 renames. 5 edits change code."
func (t *tally) sentence() string {
	var parts []string
	say := func(n int64, one, many string) {
		if n == 1 {
			parts = append(parts, "1 "+one+".")
		} else if n > 1 {
			parts = append(parts, withCommas(n)+" "+many+".")
		}
	}
	say(t.counts.onlyFormatted, "file only changes formatting", "files only change formatting")
	if len(parts) == 0 {
		say(t.counts.formattedLines, "line only changes formatting", "lines only change formatting")
	} else {
		say(t.counts.formattedLines, "line elsewhere does too", "lines elsewhere do too")
	}
	say(t.counts.importsSorted, "file reorders its imports", "files reorder their imports")
	say(t.patterns.count(folding.Rename), "rename", "renames")
	say(t.patterns.count(folding.Rewrite), "rewrite", "rewrites")
	say(t.summary.moves, "block moves", "blocks move")
	say(t.counts.generated, "file is generated", "files are generated")
	say(t.counts.findings, "edit changes code", "edits change code")
	switch {
	case len(parts) == 0:
		return "No line changes."
	case t.counts.findings == 0:
		parts = append(parts, "No other line changes.")
	}
	return strings.Join(parts, " ")
}

func withCommas(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return withCommas(n/1000) + "," + strconv.FormatInt(1000+n%1000, 10)[1:]
}
