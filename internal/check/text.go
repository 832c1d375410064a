package check

import (
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/quire-review/quire/internal/terminal"
)

// WriteText writes a line for each finding, in the form that editors and terminals turn into a link.
func (r *Report) WriteText(w io.Writer) error {
	var out strings.Builder
	write := func(f Finding) {
		fmt.Fprintf(&out, "%s: %s: %s [%s]\n", terminal.Line(f.place()), f.level(), terminal.Line(f.message()), f.Rule)
	}
	for _, f := range r.all() {
		write(f)
	}
	_, err := fmt.Fprintln(w, out.String()+r.summary())
	return err
}

func (r *Report) all() []Finding {
	return append(r.Findings[:len(r.Findings):len(r.Findings)], r.Excepted...)
}

func (r *Report) summary() string {
	t, text := r.Totals, "No findings"
	if t.Findings > 0 {
		text = count(t.Findings, "finding")
	}
	if t.Failing > 0 {
		text += fmt.Sprintf(", of which %d %s the check", t.Failing, english.PluralWord(t.Failing, "fails", "fail"))
	}
	if t.Excepted > 0 {
		text += fmt.Sprintf("; %d excepted", t.Excepted)
	}
	return text + "."
}

func count(n int, noun string) string { return english.Plural(n, noun, "") }

func (f *Finding) place() string {
	switch {
	case f.Path == "":
		return "the whole change"
	case f.Line == nil:
		return f.Path
	}
	return fmt.Sprintf("%s:%d", f.Path, *f.Line)
}

// level is in the words of SARIF.
func (f *Finding) level() string {
	switch {
	case f.Fails:
		return "error"
	case f.Exception != nil:
		return "note"
	}
	return "warning"
}

func (f *Finding) message() string {
	text := f.Reason
	if f.Side == "before" && f.Line != nil {
		text += fmt.Sprintf(", at line %d of the old file", *f.Line)
	}
	if f.Exception != nil {
		text += ". Excepted: " + f.Exception.Reason
	}
	return text
}
